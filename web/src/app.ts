// index.html: the whole app.
import { Canvas } from "./canvas.js";
import { byId, make, setText } from "./dom.js";
import { takeGestures } from "./gestures.js";
import { isolate } from "./isolate.js";
import { messageOf } from "./platform.js";
import { Speech } from "./speech.js";
import { entriesOf, readHash, type State, writeHash } from "./state.js";

// Safari refuses more than 100 changes of the address in 30 seconds.
const millisecondsBetweenLinks = 400;

const picker = make("input", { type: "file", multiple: true });
const speech = new Speech(byId("spoken"));
let shown: { page: string; link: string } | undefined;
let linkTimer: ReturnType<typeof setTimeout> | undefined;

// Each page is an entry of the history, so that Back returns to the one before, as it was left.
function keepAddress(state: State): void {
  const link = writeHash(entriesOf(state));
  if (link === shown?.link) return;
  clearTimeout(linkTimer);
  if (shown && shown.page !== state.page) {
    history.replaceState(null, "", shown.link);
    history.pushState(null, "", link);
  } else {
    linkTimer = setTimeout(() => history.replaceState(null, "", link), millisecondsBetweenLinks);
  }
  shown = { page: state.page, link };
}

function show(state: State): void {
  document.documentElement.dataset.theme = state.dark ? "dark" : "light";
  byId("trouble").hidden = true;
  speech.show(state);
  setText(byId("notices"), state.notices.map(({ text }) => text).join(" "));
  keepAddress(state);
}

function takeFiles(canvas: Canvas): void {
  const open = (list: FileList | null | undefined) => canvas.openFiles([...(list ?? [])]);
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
  await isolate();
  const canvas = await Canvas.start(byId<HTMLCanvasElement>("canvas"), {
    embedded: false,
    show,
    chooseFiles: () => picker.click(),
    // A link names a file, but does not hold it.
    fetch: (name) =>
      Promise.reject(
        new Error(`this link needs the file '${name}'; drop it here, or choose "Your own…"`),
      ),
  });
  const follow = () => {
    clearTimeout(linkTimer);
    shown = undefined;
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
