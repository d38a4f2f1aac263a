// index.html: the whole app.
import { Canvas } from "./canvas.js";
import { byId, make, setText } from "./dom.js";
import { takeGestures } from "./gestures.js";
import { messageOf } from "./platform.js";
import { entriesOf, readHash, type State, writeHash } from "./state.js";

// Safari refuses more than 100 changes of the address in 30 seconds.
const millisecondsBetweenLinks = 400;

const picker = make("input", { type: "file", multiple: true });
let link = "";
let linkTimer: ReturnType<typeof setTimeout> | undefined;

function show(state: State): void {
  document.documentElement.dataset.theme = state.dark ? "dark" : "light";
  byId("trouble").hidden = true;
  if (state.done || !state.running) {
    const notices = state.notices.map(({ text }) => text);
    setText(byId("spoken"), [state.question, state.summary, state.status, ...notices].join(" "));
  }
  const next = writeHash(entriesOf(state));
  if (next === link) return;
  link = next;
  clearTimeout(linkTimer);
  linkTimer = setTimeout(() => history.replaceState(null, "", link), millisecondsBetweenLinks);
}

function takeFiles(canvas: Canvas): void {
  const open = async (list: FileList | null | undefined) => {
    const files = [];
    for (const file of [...(list ?? [])]) {
      try {
        files.push({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) });
      } catch {
        const text = `'${file.name}' could not be read; it may be a folder, or too large`;
        return canvas.use((program) => program.tell(text, true));
      }
    }
    if (files.length > 0) canvas.program.openFiles(files);
    canvas.wake();
  };
  picker.addEventListener("change", async () => {
    await open(picker.files);
    picker.value = "";
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    open(event.dataTransfer?.files);
  });
  addEventListener("paste", (event) => open(event.clipboardData?.files));
}

try {
  const canvas = await Canvas.start(byId<HTMLCanvasElement>("canvas"), {
    embedded: false,
    show,
    chooseFiles: () => picker.click(),
    // A link names a file, but does not hold it.
    fetch: (name) => Promise.reject(new Error(`'${name}' is not built in; drop that file here`)),
  });
  const follow = () => {
    clearTimeout(linkTimer);
    link = "";
    canvas.use((program) => program.configure(readHash(location.hash)));
  };
  follow();
  addEventListener("hashchange", follow);
  takeGestures(canvas, false);
  takeFiles(canvas);
  canvas.element.focus();
} catch (error) {
  setText(byId("trouble"), messageOf(error));
}
