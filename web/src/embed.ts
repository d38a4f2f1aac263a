// embed.html: one figure, in the frame of a <lowdim-figure> or in a plain one.
import { Canvas } from "./canvas.js";
import { byId, setText } from "./dom.js";
import { takeGestures } from "./gestures.js";
import { HtmlControls } from "./html-controls.js";
import type { FromFrame, ToFrame } from "./messages.js";
import { download, messageOf } from "./platform.js";
import { type Entries, entriesOf, readHash, type State, writeHash } from "./state.js";

const inElement = new URLSearchParams(location.search).has("element");
const awaitedFiles = new Map<string, (message: { bytes?: Uint8Array; error?: string }) => void>();
let authored: Entries = readHash(location.hash);
let previous: State | undefined;
let controls: HtmlControls;

// The host chose all that we say, and may be on any origin.
function tellHost(message: FromFrame): void {
  if (parent !== window) parent.postMessage(message, "*");
}

function fetchFile(name: string): Promise<Uint8Array> {
  if (!inElement) return download(new URL(name, document.referrer || location.href));
  return new Promise((resolve, reject) => {
    awaitedFiles.set(name, ({ bytes, error }) =>
      bytes ? resolve(bytes) : reject(new Error(error)),
    );
    tellHost({ lowdim: "fetch", name });
  });
}

function errorsOf(state?: State): string[] {
  const notices = state?.notices.filter(({ error }) => error).map(({ text }) => text) ?? [];
  return [...new Set(state?.failure ? [...notices, state.failure] : notices)];
}

function tellEvents(state: State): void {
  const { steps, mostSteps, seconds, threads, stopReason, numbers } = state;
  const detail = { steps, mostSteps, seconds, threads, stopReason, numbers };
  const live = (each?: State) => each?.pictured && !each.preparing;
  if (live(state) && !live(previous)) tellHost({ lowdim: "event", type: "ready", detail });
  if (live(state) && steps !== previous?.steps)
    tellHost({ lowdim: "event", type: "progress", detail });
  if (state.done && !previous?.done && !state.failure)
    tellHost({ lowdim: "event", type: "done", detail });
  for (const message of errorsOf(state)) {
    if (!errorsOf(previous).includes(message))
      tellHost({ lowdim: "event", type: "error", detail: { message } });
  }
}

function show(state: State): void {
  document.documentElement.dataset.theme = state.dark ? "dark" : "light";
  byId("stage").style.height = `${Math.ceil(state.height)}px`;
  byId("transport").hidden = !state.hasSteps;
  byId("seed").hidden = !state.hasSeed;
  controls.show(state);
  setText(byId("run"), state.running ? "Pause" : state.done ? "Run again" : "Run");
  setText(byId("status"), state.hasSteps || state.preparing ? state.status : "");
  setText(byId("remark"), state.remark);
  setText(byId("trouble"), errorsOf(state).join("\n"));
  // A screen reader hears of starts and ends, and not of every step.
  const busy = state.running || state.preparing;
  setText(byId("spoken"), busy ? "Working." : `${state.status} ${state.summary}`);
  byId("canvas").ariaLabel = state.summary || state.question;
  const own = entriesOf(state).filter(([name]) => name !== "controls" && name !== "panels");
  byId<HTMLAnchorElement>("open").href =
    `index.html${writeHash(own.filter(([, value]) => !/\.[a-z]/i.test(value)))}`;
  tellEvents(state);
  previous = state;
}

function reset(canvas: Canvas): void {
  canvas.use((program) => {
    program.configure(authored);
    program.act("restart");
    if (authored.some(([name, value]) => name === "autorun" && value === "false"))
      program.act("pause");
  });
}

function obey(canvas: Canvas, message: ToFrame): void {
  if (message.lowdim === "file") awaitedFiles.get(message.name)?.(message);
  if (message.lowdim === "surround") canvas.dark = message.dark === true;
  if (message.lowdim === "configure") {
    authored = message.entries.map(([name, value]) => [String(name), String(value)]);
    canvas.program.configure(authored);
  }
  if (message.lowdim === "act" && message.action === "reset") reset(canvas);
  if (message.lowdim === "act" && /^(run|pause)$/.test(message.action))
    canvas.program.act(message.action);
  canvas.wake();
}

new ResizeObserver(() => {
  tellHost({ lowdim: "size", height: Math.ceil(document.body.getBoundingClientRect().height) });
}).observe(document.body);

try {
  const canvas = await Canvas.start(byId<HTMLCanvasElement>("canvas"), {
    embedded: true,
    fetch: fetchFile,
    show,
  });
  const act = (action: string) => canvas.use((program) => program.act(action));
  const set = (name: string, value: string) => {
    act("dismiss");
    canvas.program.set(name, value);
  };
  controls = new HtmlControls(byId("controls"), { set, act });
  byId("run").onclick = () => act(previous?.running ? "pause" : "run");
  byId("step").onclick = () => act("step");
  byId("seed").onclick = () => act("seed");
  takeGestures(canvas, true);

  // In a frame, this still measures against the host's viewport.
  new IntersectionObserver((entries) => {
    canvas.visible = entries.at(-1)?.isIntersecting ?? true;
    canvas.surround();
    canvas.wake();
  }).observe(document.body);
  addEventListener("message", (event) => {
    if (event.source === parent && typeof event.data?.lowdim === "string") obey(canvas, event.data);
  });
  addEventListener("hashchange", () =>
    obey(canvas, { lowdim: "configure", entries: readHash(location.hash) }),
  );
  const theme = new URLSearchParams(location.search).get("element");
  if (theme) canvas.dark = theme === "dark";
  canvas.program.configure(authored);
  tellHost({ lowdim: "hello" });
} catch (error) {
  byId("figure").hidden = true;
  setText(byId("trouble"), messageOf(error));
  tellHost({ lowdim: "event", type: "error", detail: { message: messageOf(error) } });
}
