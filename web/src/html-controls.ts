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
  const { setting: name, style } = control;
  const id = `setting-${name}`;
  const label = make("label", { htmlFor: id }, control.label);
  const element = make("div", { className: `control ${style}` }, label);
  let now = control;
  const choose = (stop: number) => actions.set(name, now.stops[stop]?.value ?? "");
  const widget = (draw: () => void): Widget => ({
    element,
    show(state) {
      now = state.controls.find((each) => each.setting === name) ?? now;
      draw();
    },
  });

  if (style === "choice") {
    const menu = make("select", { id, title: control.help });
    menu.oninput = () => actions.set(name, menu.value);
    element.append(menu);
    // A value that was once offered stays, so that the reader can go back to the author's.
    return widget(() => {
      for (const { value, label } of now.stops) {
        const known = [...menu.options].some((option) => option.value === value);
        if (!known) menu.append(make("option", { value }, label));
      }
      menu.value = now.stops[now.stop]?.value ?? "";
    });
  }
  const input = make("input", { id, title: control.help });
  if (style === "switch") {
    input.type = "checkbox";
    input.oninput = () => choose(Number(input.checked));
    element.prepend(input);
    return widget(() => Object.assign(input, { checked: now.stop === 1 }));
  }
  input.type = "range";
  input.oninput = () => choose(input.valueAsNumber);
  const value = make("span", { className: "value", ariaHidden: "true" });
  element.append(value, input);
  return widget(() => {
    Object.assign(input, { max: now.stops.length - 1, valueAsNumber: now.stop });
    input.setAttribute("aria-valuetext", now.text);
    setText(value, now.text);
  });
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
  private readonly widgets = new Map<string, Widget>();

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
    const widgets = [...wanted].flatMap((name) => this.widget(name, state) ?? []);

    // One that stays is left in place, since to move it would lose the focus.
    const elements: Element[] = widgets.map(({ element }) => element);
    for (const child of [...this.container.children]) if (!elements.includes(child)) child.remove();
    for (const [index, widget] of widgets.entries()) {
      const there = this.container.children[index] ?? null;
      if (there !== widget.element) this.container.insertBefore(widget.element, there);
      widget.show(state);
    }
  }

  private widget(name: string, state: State): Widget | undefined {
    const control = state.controls.find((each) => each.setting === name);
    if (!control && (name !== "presets" || state.presets.length === 0)) return undefined;
    const key = `${state.page} ${name}`;
    const widget =
      this.widgets.get(key) ??
      (control ? setting(control, this.actions) : presets(state, this.actions));
    this.widgets.set(key, widget);
    return widget;
  }
}
