// Whether an element stands in a dark page. Sites switch themes in many ways, but in all of them the
// text turns light.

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

/** Calls back when the colour that an element inherits has changed, whatever changed it. */
export function watchTheme(element: HTMLElement, callback: () => void): void {
  element.style.transition = "color 1ms";
  element.addEventListener("transitionend", (event) => {
    event.stopPropagation();
    callback();
  });
}
