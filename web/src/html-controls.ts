// A figure's controls as real HTML, which screen readers and phones know how to work.
import { make, setText } from "./dom.js";
import type { ControlState, State } from "./state.js";

interface Actions {
  set(name: string, value: string): void;
  act(action: string): void;
}

interface Widget {
  element: HTMLElement;
  show(state: State): void;
}

function setting(control: ControlState, actions: Actions): Widget {
  const { setting: name, stops, style } = control;
  const id = `setting-${name}`;
  const choose = (stop: number) => actions.set(name, stops[stop]?.value ?? "");
  const label = make("label", { htmlFor: id }, control.label);
  const element = make("div", { className: `control ${style}` }, label);
  const current = (state: State) => state.controls.find((each) => each.setting === name) ?? control;

  if (style === "choice") {
    const menu = make("select", { id, title: control.help });
    menu.oninput = () => actions.set(name, menu.value);
    element.append(menu);
    // A value that was once offered stays, so that the reader can go back to the author's.
    const show = (state: State) => {
      const now = current(state);
      for (const { value, label } of now.stops) {
        const known = [...menu.options].some((option) => option.value === value);
        if (!known) menu.append(make("option", { value }, label));
      }
      menu.value = now.stops[now.stop]?.value ?? "";
    };
    return { element, show };
  }
  const input = make("input", { id, title: control.help });
  if (style === "switch") {
    input.type = "checkbox";
    input.oninput = () => choose(Number(input.checked));
    element.prepend(input);
    return {
      element,
      show: (state) => Object.assign(input, { checked: current(state).stop === 1 }),
    };
  }
  Object.assign(input, { type: "range", min: 0, max: stops.length - 1 });
  input.oninput = () => choose(input.valueAsNumber);
  const value = make("span", { className: "value", ariaHidden: "true" });
  element.append(value, input);
  const show = (state: State) => {
    const { stop, text } = current(state);
    input.valueAsNumber = stop;
    input.setAttribute("aria-valuetext", text);
    setText(value, text);
  };
  return { element, show };
}

function presets(state: State, actions: Actions): Widget {
  const buttons = state.presets.map(({ label }, index) =>
    make("button", { type: "button", onclick: () => actions.act(`preset-${index}`) }, label),
  );
  const element = make(
    "div",
    { className: "presets", role: "group", ariaLabel: "Presets" },
    ...buttons,
  );
  const show = (next: State) => {
    buttons.forEach((button, i) => {
      button.setAttribute("aria-pressed", `${next.presets[i]?.active}`);
    });
  };
  return { element, show };
}

export class HtmlControls {
  private widgets: Widget[] = [];
  private shape = "";

  constructor(
    private readonly container: HTMLElement,
    private readonly actions: Actions,
  ) {}

  /** Shows those that the setting `controls` names, in its order. */
  show(state: State): void {
    const main = state.controls
      .filter(({ advanced }) => !advanced)
      .map((control) => control.setting);
    const names = (state.settings.controls ?? "").split(",").map((name) => name.trim());
    const wanted = new Set(names.flatMap((name) => (name === "all" ? ["presets", ...main] : name)));
    const controls = [...wanted].flatMap((name) =>
      state.controls.filter((each) => each.setting === name),
    );

    // They are made anew only when they must be, since that loses the focus.
    const shape = JSON.stringify([state.page, [...wanted], controls.map(({ setting }) => setting)]);
    if (shape !== this.shape) {
      this.shape = shape;
      this.widgets = controls.map((control) => setting(control, this.actions));
      if (wanted.has("presets") && state.presets.length > 0)
        this.widgets.unshift(presets(state, this.actions));
      this.container.replaceChildren(...this.widgets.map(({ element }) => element));
    }
    for (const widget of this.widgets) widget.show(state);
  }
}
