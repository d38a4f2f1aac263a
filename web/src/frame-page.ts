// How an element's frame gets embed.html.
import { figureFiles, haveMoved, ownFiles } from "./files.js";
import { download } from "./platform.js";

/** The page's address: in the folder `base` if there is one, and else wherever our files are. */
export function pageAddress(base: string | null): URL {
  if (!base) return figureFiles.page;
  return new URL("embed.html", new URL(base.replace(/\/?$/, "/"), document.baseURI));
}

/** A bundler renames our files, so its copy of the page is rewritten to name them as they are now. */
export async function openPage(frame: HTMLIFrameElement, address: URL): Promise<void> {
  if (address !== figureFiles.page || !haveMoved()) {
    frame.src = address.href;
    return;
  }
  const html = new TextDecoder().decode(await download(address));
  const page = new DOMParser().parseFromString(html, "text/html");
  page.documentElement.dataset.files = JSON.stringify(ownFiles);
  page.querySelector("script")?.setAttribute("src", figureFiles.script.href);
  for (const link of page.querySelectorAll("link")) {
    if (link.rel === "stylesheet") link.href = figureFiles.style.href;
    else link.remove();
  }
  frame.srcdoc = `<!doctype html>${page.documentElement.outerHTML}`;
}
