// embed.html: one figure, in the frame of a <lowdim-figure> or in a plain one.
import { cameraName } from "./camera.js";
import { Canvas } from "./canvas.js";
import { byId, setText } from "./dom.js";
import { relocate } from "./files.js";
import {
  addressesFor,
  fetchFile,
  inElement,
  listenToHost,
  tellError,
  tellHost,
  tellProgress,
} from "./frame.js";
import { dragsFreely, takeGestures } from "./gestures.js";
import { HtmlControls } from "./html-controls.js";
import type { ToFrame } from "./messages.js";
import { messageOf } from "./platform.js";
import { Speech } from "./speech.js";
import { type Entries, entriesOf, readHash, type State, writeHash } from "./state.js";

const speech = new Speech(byId("spoken"));
const controls = new HtmlControls(byId("controls"), { set, act });
let canvas: Canvas;
let authored: Entries = readHash(location.hash);
let previous: State | undefined;
let toldHeight = 0;

// An error is the author's unless it follows something that the reader did.
let readerHasActed = false;
let errorsForReader = new Map<string, boolean>();

function act(action: string): void {
  readerHasActed = true;
  canvas.use((program) => program.act(action));
}

function set(name: string, value: string): void {
  act("dismiss");
  canvas.program.set(name, value);
}

function showErrors({ notices, failure, pictured, settings }: State): void {
  const errors = new Map<string, boolean>();
  for (const { text, error } of notices) {
    if (error) errors.set(text, errorsForReader.get(text) ?? readerHasActed);
  }
  if (failure) errors.set(failure, true);
  for (const message of errors.keys()) if (!errorsForReader.has(message)) tellError(message);
  errorsForReader = errors;
  setText(byId("trouble"), [...errors.keys()].filter((text) => errors.get(text)).join("\n"));
  const broken = Boolean(failure) && !pictured;
  document.body.classList.toggle("broken", broken);
  byId("retry").hidden = !broken;
  setText(byId("retry"), settings.image === cameraName ? "Run" : "Try again");
}

// The height that the figure would like. In a frame that has less, the pictures shrink.
function tellHeight(): void {
  const { body } = document;
  const view = byId("view");
  const lacking = view.offsetParent ? parseFloat(view.style.height) - view.offsetHeight || 0 : 0;
  const height = body.scrollHeight + 2 * body.clientTop + lacking;
  if (height !== toldHeight) tellHost({ lowdim: "size", height });
  toldHeight = height;
}

function show(state: State): void {
  document.documentElement.dataset.theme = state.dark ? "dark" : "light";
  byId("view").style.height = `${Math.ceil(state.height)}px`;
  byId("view").style.setProperty("--least", `${Math.ceil(canvas.program.leastHeight())}px`);
  byId("touch").hidden = !dragsFreely(canvas, state);
  byId("transport").hidden = !state.hasSteps;
  byId("seed").hidden = !state.hasSeed;
  controls.show(state);
  setText(byId("run"), state.running ? "Pause" : state.done ? "Run again" : "Run");
  setText(byId("status"), state.hasSteps || state.preparing ? state.status : "");
  setText(byId("remark"), state.remark);
  byId("canvas").ariaLabel = state.summary || state.question;
  const own = entriesOf(state).filter(([name]) => !/^(controls|panels|autorun)$/.test(name));
  byId<HTMLAnchorElement>("open").href = `index.html${writeHash(own, addressesFor(own))}`;
  speech.show(state);
  showErrors(state);
  tellHeight();
  tellProgress(state, previous);
  previous = state;
}

/** Takes these of the author's settings anew, and keeps the rest as the reader has them. */
function change(names: string[]): void {
  const { program } = canvas;
  const changed = authored.filter(([name]) => names.includes(name));
  // One at a time, as from a control, a window takes its stride along.
  for (const [name, value] of changed) program.set(name, value);
  const kept = entriesOf(canvas.state()).filter(([name]) => !names.includes(name));
  program.configure([...kept, ...changed]);
}

function reset(): void {
  const { program } = canvas;
  program.configure(authored);
  program.act("restart");
  if (canvas.state().settings.autorun === "false") program.act("pause");
}

function obey(message: ToFrame): void {
  if (message.lowdim === "surround") canvas.dark = message.dark === true;
  if (message.lowdim === "configure") {
    readerHasActed = false;
    authored = message.entries.map(([name, value]) => [String(name), String(value)]);
    if (message.changed && !message.changed.includes("page")) change(message.changed);
    else canvas.program.configure(authored);
  }
  if (message.lowdim === "act" && message.action === "reset") reset();
  if (message.lowdim === "act" && /^(run|pause)$/.test(message.action))
    canvas.program.act(message.action);
  canvas.wake();
}

async function start(): Promise<void> {
  const moved = document.documentElement.dataset.files;
  if (moved) relocate(JSON.parse(moved));
  byId("open").hidden = Boolean(moved); // a bundle has no app

  // An element answers with its settings, without which the canvas would start another job.
  const early: ToFrame[] = [];
  await new Promise<void>((configured) => {
    listenToHost((message) => {
      if (canvas) return obey(message);
      early.push(message);
      if (message.lowdim === "configure") configured();
    });
    tellHost({ lowdim: "hello" });
    if (!inElement) configured();
  });
  canvas = await Canvas.start(byId<HTMLCanvasElement>("canvas"), {
    embedded: true,
    fetch: fetchFile,
    show,
  });
  if (!inElement) canvas.program.configure(authored);
  early.forEach(obey);

  byId("run").onclick = () => act(previous?.running ? "pause" : "run");
  byId("step").onclick = () => act("step");
  byId("seed").onclick = () => act("seed");
  byId("retry").onclick = () => canvas.use((program) => program.act("restart"));
  takeGestures(canvas, true);
  // In a frame, this still measures against the host's viewport.
  new IntersectionObserver((entries) => {
    canvas.visible = entries.at(-1)?.isIntersecting ?? true;
    canvas.surround();
    canvas.wake();
  }).observe(document.body);
  addEventListener("hashchange", () =>
    obey({ lowdim: "configure", entries: readHash(location.hash) }),
  );
}

new ResizeObserver(tellHeight).observe(document.body);
start().catch((error) => {
  document.body.classList.add("broken");
  setText(byId("trouble"), messageOf(error));
  Object.assign(byId("retry"), { hidden: false, onclick: () => location.reload() });
  tellError(messageOf(error));
});
