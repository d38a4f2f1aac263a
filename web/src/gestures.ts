// SDL would swallow every touch, wheel and key. These listeners come first, and keep from it
// whatever belongs to the browser or to a host page.
import type { Canvas } from "./canvas.js";
import type { State } from "./state.js";

// Region::Grab
const grabsAcross = 1;
const grabsAll = 2;

const slop = 6;
const first = { capture: true, passive: false };

interface Gesture {
  mode: "undecided" | "drag" | "scroll" | "pinch";
  grab: number;
  start: [number, number];
  last: [number, number];
  time: number;
  speed: number;
  spread: number;
}

/** A figure leaves scrolling to its host. Until it has the focus, it takes only a drag across. */
export function takeGestures(canvas: Canvas, embedded: boolean): void {
  const engaged = () =>
    !embedded || (document.hasFocus() && document.activeElement === canvas.element);
  takeTab(canvas, embedded);
  takeKeys(canvas, embedded);
  takeTouches(canvas, embedded, engaged);
  addEventListener(
    "wheel",
    (event) => {
      event.stopPropagation();
      if (event.target !== canvas.element || (embedded && !(event.ctrlKey && engaged()))) return;
      event.preventDefault();
      const points = event.deltaY * ([1, 32, innerHeight][event.deltaMode] ?? 1);
      // A touchpad's pinch comes as a wheel with Ctrl.
      const factor = Math.exp(-Math.max(-30, Math.min(30, points)) / 100);
      canvas.use((program) => (event.ctrlKey ? program.pinch(factor) : program.scroll(points)));
    },
    first,
  );
  canvas.element.addEventListener("mousedown", () => canvas.element.focus({ preventScroll: true }));
  if (embedded) return;
  // These come after SDL's own, and may have pressed a button.
  addEventListener("mouseup", () => canvas.settle());
  addEventListener("keydown", ({ key }) => (key === "Enter" || key === " ") && canvas.settle());
}

/** Whether a picture takes drags up and down, which a figure leaves to its host until a tap. */
export function dragsFreely({ program }: Canvas, { regions }: State): boolean {
  return Object.values(regions).some(
    ([left, top]) => program.grabAt(left + 1, top + 1) === grabsAll,
  );
}

// Tab goes through the canvas's regions, and then on through the page.
function takeTab(canvas: Canvas, embedded: boolean): void {
  let movedWithin = false;
  const isTab = (event: KeyboardEvent) =>
    event.target === canvas.element && event.key === "Tab" && !isShortcut(event);
  const press = (event: KeyboardEvent) => {
    if (!isTab(event)) return;
    event.stopPropagation();
    canvas.settle(); // A key that still waits for its frame was meant for the last region.
    movedWithin = canvas.program.moveFocus(event.shiftKey);
    if (movedWithin) event.preventDefault();
    canvas.settle();
  };
  // Of the Tab that brought the focus here, only the release arrives.
  const release = (event: KeyboardEvent) => {
    if (!isTab(event)) return;
    if (!movedWithin) {
      canvas.program.dropFocus();
      canvas.program.moveFocus(event.shiftKey);
      canvas.settle();
    }
    movedWithin = false;
  };
  addEventListener("keydown", press, true);
  addEventListener("keyup", release, true);
  if (embedded) canvas.element.onblur = () => canvas.use((program) => program.dropFocus());
}

function isShortcut(event: KeyboardEvent): boolean {
  return event.ctrlKey || event.metaKey || event.altKey || /^F\d/.test(event.key);
}

function takeKeys(canvas: Canvas, embedded: boolean): void {
  const guard = (event: KeyboardEvent) => {
    if (event.target !== canvas.element) return;
    const figureKey = /^(Arrow.*|Enter|[-+=12])$/.test(event.key);
    if (isShortcut(event) || (embedded && !figureKey)) event.stopPropagation();
  };
  addEventListener("keydown", guard, true);
  addEventListener("keypress", (event) => event.stopPropagation(), true);
}

function takeTouches(canvas: Canvas, embedded: boolean, engaged: () => boolean): void {
  let gesture: Gesture | undefined;
  let gliding = 0;

  const places = (event: TouchEvent) => {
    const { left, top } = canvas.element.getBoundingClientRect();
    return [...event.touches].map((touch): [number, number] => [
      touch.clientX - left,
      touch.clientY - top,
    ]);
  };
  const press = (place: [number, number], down: boolean) =>
    canvas.use((program) => program.touch(...place, down));
  const lift = (place: [number, number]) => {
    press(place, false);
    press([-1e6, -1e6], false); // a finger leaves nothing hovered
  };
  const glide = (speed: number) => {
    if (Math.abs(speed) < 0.05) return;
    canvas.use((program) => program.scroll(16 * speed));
    gliding = requestAnimationFrame(() => glide(0.95 * speed));
  };

  const start = (event: TouchEvent) => {
    cancelAnimationFrame(gliding);
    const [place, other] = places(event);
    if (!place) return;
    if (gesture?.mode === "drag") press(gesture.last, false);
    const grab = Math.min(canvas.program.grabAt(...place), engaged() ? grabsAll : grabsAcross);
    const mode = !other ? "undecided" : grab && engaged() ? "pinch" : "scroll";
    gesture = { mode, grab, start: place, last: place, time: event.timeStamp, speed: 0, spread: 0 };
  };

  const move = (event: TouchEvent) => {
    const [place, other] = places(event);
    if (!gesture || !place) return;
    const across = Math.abs(place[0] - gesture.start[0]);
    const down = Math.abs(place[1] - gesture.start[1]);
    if (gesture.mode === "undecided" && Math.hypot(across, down) > slop) {
      const drags = gesture.grab === grabsAll || (gesture.grab === grabsAcross && across > down);
      gesture.mode = drags ? "drag" : "scroll";
      if (drags) press(gesture.start, true);
    }
    if (gesture.mode === "drag") press(place, true);
    if (gesture.mode === "pinch" && other) {
      const spread = Math.hypot(place[0] - other[0], place[1] - other[1]);
      const factor = spread / (gesture.spread || spread);
      press([(place[0] + other[0]) / 2, (place[1] + other[1]) / 2], false);
      canvas.use((program) => program.pinch(factor));
      gesture.spread = spread;
    }
    if (gesture.mode === "scroll" && !embedded) {
      const points = gesture.last[1] - place[1];
      gesture.speed = points / Math.max(event.timeStamp - gesture.time, 4);
      canvas.use((program) => program.scroll(points));
    }
    const ours = gesture.mode === "drag" || gesture.mode === "pinch";
    if (event.cancelable && (ours || !embedded)) event.preventDefault();
    gesture.last = place;
    gesture.time = event.timeStamp;
  };

  const end = (event: TouchEvent) => {
    if (!gesture) return;
    const tapped = gesture.mode === "undecided" && event.type === "touchend";
    if (tapped || gesture.mode === "drag") canvas.element.focus({ preventScroll: true });
    if (tapped) press(gesture.last, true);
    if (gesture.mode !== "scroll") lift(gesture.last);
    else if (!embedded && event.timeStamp - gesture.time < 80) glide(gesture.speed);
    if (tapped && !embedded) canvas.settle();
    if (tapped && event.cancelable) event.preventDefault(); // or a click would follow
    gesture = undefined;
  };

  const listeners = { touchstart: start, touchmove: move, touchend: end, touchcancel: end };
  for (const [type, listener] of Object.entries(listeners)) {
    const guard = (event: Event) => {
      if (event.target !== canvas.element) return;
      event.stopPropagation();
      listener(event as TouchEvent);
    };
    addEventListener(type, guard, first);
  }
}
