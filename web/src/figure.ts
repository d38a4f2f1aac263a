// <lowdim-figure>: a frame around embed.html, which keeps the program away from its host.
import { make } from "./dom.js";
import { isDark, watchTheme } from "./host-theme.js";
import type { FromFrame, ToFrame } from "./messages.js";
import { download, messageOf } from "./platform.js";
import { type Entries, writeHash } from "./state.js";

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
  /^(base|id|class|style|title|lang|dir|slot|part|role|hidden|inert|tabindex|translate|on.+|data-.+|aria-.+)$/;

// A figure loads this near the screen. Far from it, it gives up its frame if many others have
// one, since a browser keeps only some sixteen WebGL contexts.
const near = "400px";
const mostFrames = 10;
const secondsToAnswer = 20;

function figureClass(): CustomElementConstructor {
  const loaded = new Set<Figure>();

  class Figure extends HTMLElement implements FigureElement {
    #root = this.attachShadow({ mode: "open" });
    #frame?: HTMLIFrameElement;
    #life?: AbortController;
    #near = false;
    #greeted = false;
    #unsent: ToFrame[] = [];
    #timer?: ReturnType<typeof setTimeout>;
    #note = make("p");
    #box = make("div", {}, this.#note);

    constructor() {
      super();
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(`:host { display: block; margin: 1em 0 } :host([hidden]) { display: none }
        div { height: 420px } p { margin: 0 } iframe { display: block; width: 100%; height: 100%; border: 0; border-radius: 12px }`);
      this.#root.adoptedStyleSheets = [sheet];
      this.#root.append(this.#box);
    }

    run(): void {
      this.#send({ lowdim: "act", action: "run" });
    }

    pause(): void {
      this.#send({ lowdim: "act", action: "pause" });
    }

    reset(): void {
      this.#send({ lowdim: "act", action: "reset" });
    }

    connectedCallback(): void {
      this.#life = new AbortController();
      const { signal } = this.#life;
      const nearness = new IntersectionObserver(
        (entries) => {
          this.#near = entries.at(-1)?.isIntersecting ?? false;
          if (this.#near) this.#load();
        },
        { rootMargin: near },
      );
      nearness.observe(this);
      const attributes = new MutationObserver((changes) => {
        if (changes.some(({ attributeName }) => !notSettings.test(attributeName ?? "")))
          this.#configure();
      });
      attributes.observe(this, { attributes: true });
      signal.addEventListener("abort", () => {
        nearness.disconnect();
        attributes.disconnect();
      });
      addEventListener("message", (event) => this.#receive(event), { signal });
      watchTheme(
        () => this.#greeted && this.#send({ lowdim: "surround", dark: isDark(this) }),
        signal,
      );
    }

    disconnectedCallback(): void {
      this.#life?.abort();
      this.#unload();
    }

    #entries(): Entries {
      const own = [...this.attributes].filter(({ name }) => !notSettings.test(name));
      return own.map(({ name, value }) => [name, value]);
    }

    #address(): URL {
      const base = this.getAttribute("base");
      const folder = base ? new URL(base.replace(/\/?$/, "/"), document.baseURI) : import.meta.url;
      return new URL("embed.html", folder);
    }

    #load(): void {
      if (this.#frame) return;
      for (const other of loaded) if (loaded.size >= mostFrames && !other.#near) other.#unload();
      loaded.add(this);
      const query = `?element=${isDark(this) ? "dark" : "light"}`;
      this.#frame = make("iframe", {
        title: this.title || `Live figure: ${this.getAttribute("page") ?? "synthesize"}`,
        allow: "cross-origin-isolated",
        src: `${this.#address()}${query}${writeHash(this.#entries())}`,
      });
      // A frame that failed to load tells nobody, and says nothing.
      this.#frame.onload = () => {
        if (this.#box.style.height) return;
        this.#timer = setTimeout(() => this.#giveUp(), 1000 * secondsToAnswer);
        download(this.#address()).catch(() => this.#timer && this.#giveUp());
      };
      this.#box.replaceChildren(this.#frame);
    }

    #unload(): void {
      loaded.delete(this);
      clearTimeout(this.#timer);
      this.#frame?.remove(); // and with it the worker
      this.#frame = this.#timer = undefined;
      this.#greeted = false;
    }

    #giveUp(): void {
      this.#unload();
      const message = `This figure could not be downloaded from ${this.#address()}.`;
      this.#note.textContent = message;
      this.#box.replaceChildren(this.#note);
      this.#box.style.height = "auto";
      this.dispatchEvent(new CustomEvent("error", { detail: { message } }));
    }

    #configure(): void {
      if (this.#frame) this.#send({ lowdim: "configure", entries: this.#entries() });
    }

    #send(message: ToFrame): void {
      if (this.#greeted) this.#frame?.contentWindow?.postMessage(message, this.#address().origin);
      else this.#unsent.push(message);
    }

    #receive({ source, origin, data }: MessageEvent<FromFrame>): void {
      if (!this.#frame || source !== this.#frame.contentWindow || origin !== this.#address().origin)
        return;
      clearTimeout(this.#timer);
      this.#timer = undefined;
      if (data.lowdim === "size") this.#box.style.height = `${Number(data.height)}px`;
      if (data.lowdim === "event")
        this.dispatchEvent(new CustomEvent(data.type, { detail: data.detail }));
      if (data.lowdim === "fetch") this.#fetch(data.name);
      if (data.lowdim === "hello") {
        this.#greeted = true;
        this.#send({ lowdim: "surround", dark: isDark(this) });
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
        this.#send({
          lowdim: "file",
          name,
          bytes: await download(new URL(name, document.baseURI)),
        });
      } catch (error) {
        this.#send({ lowdim: "file", name, error: messageOf(error) });
      }
    }
  }
  return Figure;
}

export function defineFigure(): void {
  if (typeof customElements === "undefined" || customElements.get("lowdim-figure")) return;
  customElements.define("lowdim-figure", figureClass());
}
