// Whether an element stands in a dark page. Sites switch themes in many ways, but in all of them the
// text turns light.

const watchers = new Set<() => void>();
let brush: CanvasRenderingContext2D | null | undefined;

export function isDark(element: Element): boolean {
  // A canvas reads every way of writing a colour.
  brush ??= document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  if (!brush) return false;
  brush.clearRect(0, 0, 1, 1);
  brush.fillStyle = getComputedStyle(element).color;
  brush.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0] = brush.getImageData(0, 0, 1, 1).data;
  return 0.299 * red + 0.587 * green + 0.114 * blue > 140;
}

let watching = false;

/** Calls back whenever the theme may have changed, until the signal is aborted. */
export function watchTheme(callback: () => void, signal: AbortSignal): void {
  watchers.add(callback);
  signal.addEventListener("abort", () => watchers.delete(callback));
  if (watching) return;
  watching = true;
  const tellAll = () => {
    for (const watcher of watchers) watcher();
  };
  const observer = new MutationObserver(tellAll);
  for (const root of [document.documentElement, document.body])
    observer.observe(root, { attributes: true });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", tellAll);
  addEventListener("transitionend", (event) => event.propertyName === "color" && tellAll());
}
