// A service worker that isolates the app, and so gives it threads. It answers for the app's page and
// the scripts of its workers alone: every other request goes its way untouched. It keeps no copies.
const ours = ["./", "index.html", "worker.js", "engine-threads.js"].map(
  (name) => new URL(name, location.href).pathname,
);

async function isolated(request) {
  const response = await fetch(request);
  if (response.status === 0) return response; // a redirection, which cannot be read
  const headers = new Headers(response.headers);
  headers.set("Cross-Origin-Opener-Policy", "same-origin");
  headers.set("Cross-Origin-Embedder-Policy", "require-corp");
  return new Response(response.body, { status: response.status, headers });
}

addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (origin === location.origin && ours.includes(pathname))
    event.respondWith(isolated(event.request));
});
