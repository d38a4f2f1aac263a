// Someone else's site: a plain page in a sub-folder, on another origin than our files.
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after } from "node:test";
import { serve } from "../../web/serve.mjs";

const folder = mkdtempSync(`${tmpdir()}/lowdim-`);
mkdirSync(`${folder}/blog`);
cpSync("assets/photos/camera.png", `${folder}/blog/my photo.png`);
const server = await serve(folder, {});
after(() => {
  server.close();
  rmSync(folder, { recursive: true });
});

let pages = 0;

/** The address of a page with our script and this body. It notes its figures' events in `events`. */
export function hostPage(ours, body, name = ++pages) {
  const path = `blog/${name}.html`;
  const script = ours ? `<script type="module" src="${ours.origin}/lowdim.js"></script>` : "";
  writeFileSync(
    `${folder}/${path}`,
    `<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">
    <link rel="icon" href="data:,"><script>
      var events = [];
      for (const type of ["ready", "progress", "done", "error"]) {
        addEventListener(type, ({ target, detail }) => {
          if (detail) events.push({ type, id: target.id, time: performance.now(), ...detail });
        }, true);
      }
    </script>${script}${body}`,
  );
  return `${server.origin}/${path}`;
}
