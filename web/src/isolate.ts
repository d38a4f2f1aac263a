// Threads need headers that a plain static host does not send, so a service worker adds them.

const script = new URL("./isolating-worker.js", import.meta.url);
const secondsToInstall = 3;

/** On a first visit to such a host this loads the page again, and does not return. */
export async function isolate(): Promise<void> {
  if (crossOriginIsolated || parent !== window) return;
  const installed = await Promise.race([
    install().catch(() => false), // a private window, or plain HTTP
    new Promise((resolve) => setTimeout(resolve, 1000 * secondsToInstall, false)),
  ]);
  if (installed) await new Promise(() => location.reload());
}

async function install(): Promise<boolean> {
  const { serviceWorker } = navigator;
  // Whether it is ours or the site's own, a worker that has this very folder keeps it.
  const known = await serviceWorker.getRegistration(script);
  if (known?.scope === new URL("./", script).href) return false;
  const { installing } = await serviceWorker.register(script);
  return new Promise((resolve) => {
    installing?.addEventListener("statechange", () => {
      if (installing.state === "activated") resolve(true);
    });
  });
}
