// <lowdim-figure>: a frame around embed.html, which keeps the program away from its host.
import { make } from "./dom.js";
import { openPage, pageAddress } from "./frame-page.js";
import { isDark, watchTheme } from "./host-theme.js";
import { type FromFrame, frameName, type ToFrame } from "./messages.js";
import { download, messageOf } from "./platform.js";
import type { Entries } from "./state.js";

export interface FigureElement extends HTMLElement {
  run(): void;
  pause(): void;
  /** Back to what the attributes say, and to the first step. */
  reset(): void;
}

declare global {
  interface HTMLElementTagNameMap {
    "lowdim-figure": FigureElement;
  }
}

// Every other attribute is a setting.
const notSettings =
  /^(base|alt|loading|name|width|height|id|class|style|title|lang|dir|slot|part|role|hidden|inert|tabindex|translate|on.+|data-.+|aria-.+|_.+)$/;

// A figure loads this near the screen. Far from it, it gives up its frame if many others have
// one, since a browser keeps only some sixteen WebGL contexts.
const near = "400px";
const mostFrames = 10;
const secondsToAnswer = 20;

// The box is as tall as the frame would like, unless the element has less height than that.
const style = `:host { display: flex; flex-direction: column; max-width: 100%; margin: 1em 0 }
  :host([hidden]) { display: none }
  div { height: 420px; min-height: 0; max-height: 100% } p { margin: 0 0 0.5em }
  #loader:not(:focus) { opacity: 0 }
  iframe { display: block; width: 100%; height: 100%; border: 0; border-radius: 12px }`;

function figureClass(): CustomElementConstructor {
  const loaded = new Set<Figure>();

  class Figure extends HTMLElement implements FigureElement {
    #sheet = new CSSStyleSheet();
    #box = make("div");
    // Stands in for the frame, so that Tab and a screen reader find a figure that has not loaded.
    #loader = make("button", {
      id: "loader",
      onclick: () => this.#load(),
      onfocus: () => this.#load(),
    });
    #frame?: HTMLIFrameElement;
    #life?: AbortController;
    #attributes = new MutationObserver((changes) => this.#follow(changes));
    #near = false;
    #greeted = false;
    #unsent: ToFrame[] = [];
    #timer?: ReturnType<typeof setTimeout>;

    constructor() {
      super();
      this.#sheet.replaceSync(style);
      const root = this.attachShadow({ mode: "open" });
      root.adoptedStyleSheets = [this.#sheet];
      root.append(this.#box);
      watchTheme(this.#box, () => this.#surround());
    }

    run(): void {
      this.#act("run");
    }

    pause(): void {
      this.#act("pause");
    }

    reset(): void {
      this.#act("reset");
    }

    connectedCallback(): void {
      this.#life = new AbortController();
      const { signal } = this.#life;
      const nearness = new IntersectionObserver(
        (entries) => {
          this.#near = entries.at(-1)?.isIntersecting ?? false;
          if (this.#near) this.#load();
          this.#surround(); // a hidden element is not told of a new colour
        },
        { rootMargin: near },
      );
      nearness.observe(this);
      signal.addEventListener("abort", () => nearness.disconnect());
      this.#attributes.observe(this, { attributes: true });
      addEventListener("message", (event) => this.#receive(event), { signal });
      this.#unload();
      this.#follow([]);
    }

    disconnectedCallback(): void {
      this.#life?.abort();
      this.#attributes.disconnect();
      this.#unload();
    }

    #entries(): Entries {
      const own = [...this.attributes].filter(({ name }) => !notSettings.test(name));
      return own.map(({ name, value }) => [name, value]);
    }

    #address(): URL {
      return pageAddress(this.getAttribute("base"));
    }

    #label(): string {
      const own = this.getAttribute("alt") || this.title;
      return own || `Live figure: ${this.getAttribute("page") ?? "synthesize"}`;
    }

    #follow(changes: MutationRecord[]): void {
      const host = this.#sheet.cssRules[0] as CSSStyleRule;
      for (const side of ["width", "height"] as const) {
        host.style[side] = this.getAttribute(side)?.replace(/^[\d.]+$/, "$&px") ?? "";
      }
      this.#loader.textContent = `${this.#label()} (load)`;
      if (this.#frame) this.#frame.title = this.#label();
      if (this.getAttribute("loading") === "eager") this.#load();
      const names = changes.map(({ attributeName }) => attributeName ?? "");
      const changed = names.filter((name) => !notSettings.test(name));
      if (this.#greeted && changed.length > 0)
        this.#send({ lowdim: "configure", entries: this.#entries(), changed });
    }

    // The observer would tell of new attributes only after the call that followed them.
    #act(action: "run" | "pause" | "reset"): void {
      const changes = this.#attributes.takeRecords();
      if (changes.length > 0) this.#follow(changes);
      this.#send({ lowdim: "act", action });
    }

    #surround(): void {
      if (this.#greeted) this.#send({ lowdim: "surround", dark: isDark(this) });
    }

    #load(): void {
      if (this.#frame) return;
      for (const other of loaded) if (loaded.size >= mostFrames && !other.#near) other.#unload();
      loaded.add(this);
      const frame = make("iframe", {
        name: frameName,
        title: this.#label(),
        allow: "cross-origin-isolated; camera",
      });
      this.#frame = frame;
      const giveUp = () => this.#frame === frame && !this.#greeted && this.#giveUp();
      // A frame that failed to load tells nobody, and says nothing.
      frame.onload = () => {
        if (this.#greeted) return;
        this.#timer = setTimeout(giveUp, 1000 * secondsToAnswer);
        download(this.#address()).catch(giveUp);
      };
      openPage(frame, this.#address()).then(() => {
        if (this.#frame !== frame) return;
        const focused = this.matches(":focus-within");
        this.#box.replaceChildren(frame);
        if (focused) frame.focus();
      }, giveUp);
    }

    #unload(): void {
      loaded.delete(this);
      clearTimeout(this.#timer);
      this.#box.replaceChildren(this.#loader); // the worker goes with the frame
      this.#frame = undefined;
      this.#greeted = false;
    }

    #giveUp(): void {
      this.#unload();
      const message = `This figure could not be downloaded from ${this.#address()}.`;
      const retry = make("button", { onclick: () => this.#load() }, "Try again");
      this.#box.replaceChildren(make("p", {}, message), retry);
      this.#box.style.height = "auto";
      this.dispatchEvent(new CustomEvent("error", { detail: { message } }));
    }

    #origin(): string {
      return this.#frame?.srcdoc ? origin : this.#address().origin;
    }

    #send(message: ToFrame): void {
      if (this.#greeted) this.#frame?.contentWindow?.postMessage(message, this.#origin());
      else this.#unsent.push(message);
    }

    #receive({ source, origin, data }: MessageEvent<FromFrame>): void {
      if (!source || source !== this.#frame?.contentWindow || origin !== this.#origin()) return;
      if (data.lowdim === "lost") this.#giveUp();
      if (data.lowdim === "size") this.#box.style.height = `${Number(data.height)}px`;
      if (data.lowdim === "event")
        this.dispatchEvent(new CustomEvent(data.type, { detail: data.detail }));
      if (data.lowdim === "fetch") this.#fetch(data.name);
      if (data.lowdim === "hello") {
        this.#greeted = true;
        this.#surround();
        this.#send({ lowdim: "configure", entries: this.#entries() });
        for (const message of this.#unsent.splice(0)) this.#send(message);
      }
    }

    // The frame's origin may not read the host's files, so we do, but only those that the author named.
    async #fetch(name: string): Promise<void> {
      const named = ["image", "mix-with", "bank"].flatMap(
        (each) => this.getAttribute(each)?.split("|") ?? [],
      );
      try {
        if (!named.includes(name)) throw new Error(`'${name}' is not a file of this figure`);
        const url = new URL(name, document.baseURI);
        const file = { address: url.href, bytes: await download(url) };
        this.#send({ lowdim: "file", name, file });
      } catch (error) {
        this.#send({ lowdim: "file", name, file: { error: messageOf(error) } });
      }
    }
  }
  return Figure;
}

export function defineFigure(): void {
  if (typeof customElements === "undefined" || customElements.get("lowdim-figure")) return;
  // A server that answers every address with the host page would nest figures without end.
  if (window.name === frameName) parent.postMessage({ lowdim: "lost" } satisfies FromFrame, "*");
  else customElements.define("lowdim-figure", figureClass());
}
