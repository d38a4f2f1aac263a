import { setText } from "./dom.js";
import type { State } from "./state.js";

/** What has the keyboard within the canvas, which a screen reader cannot see for itself. */
function focusWords({ focused, settings, controls }: State): string {
  const keys = "The left and right arrows move it.";
  if (focused.endsWith("-wipe")) return `The wipe is at ${settings.wipe ?? 50}%. ${keys}`;
  if (focused !== "threshold-handle") return "";
  const cut = controls.find(({ setting }) => setting === "threshold");
  return `The cut on the histogram: ${cut?.text}. ${keys}`;
}

/** A status region. It tells of starts and ends, not of steps, and says no sentence twice running. */
export class Speech {
  private said: string[] = [];
  private toldOfWork = false;

  constructor(private readonly region: HTMLElement) {}

  show(state: State): void {
    const busy = state.running || state.preparing;
    const results = busy ? [] : [state.summary];
    const sentences = [focusWords(state), ...results].join(" ").match(/\S.*?(?:[.?](?= |$)|$)/g);
    const fresh = sentences?.filter((each) => !this.said.includes(each)) ?? [];
    this.said = busy ? [...this.said, ...fresh] : (sentences ?? []);
    if (state.hasSteps && busy !== this.toldOfWork) fresh.unshift(busy ? "Working." : state.status);
    this.toldOfWork = busy;
    if (fresh.length > 0) setText(this.region, fresh.join(" "));
  }
}
