// The ImGui program on the page's canvas, and its shell: the engine's worker, frames, files.
import { Connection } from "./connection.js";
import { photos } from "./files.js";
import { download, hasSimd, messageOf } from "./platform.js";
import { type Entries, embedCode, entriesOf, type State, writeHash } from "./state.js";
import { downloadModule } from "./unpack.js";

export interface NamedFile {
  name: string;
  bytes: Uint8Array;
}

/** web/bindings/interface.cpp */
export interface Program {
  frame(): number;
  update(): void;
  describe(): string;
  configure(entries: Entries): void;
  set(name: string, value: string): void;
  act(action: string): void;
  tell(text: string, error: boolean): void;
  receive(reply: unknown): void;
  openFiles(files: NamedFile[]): void;
  supply(file: NamedFile): void;
  cannotSupply(name: string, reason: string): void;
  surround(dark: boolean, reducedMotion: boolean, visible: boolean): void;
  resize(width: number, height: number): void;
  touch(x: number, y: number, down: boolean): void;
  scroll(points: number): void;
  pinch(factor: number): void;
  grabAt(x: number, y: number): number;
  renewGraphics(): void;
}

export interface Host {
  embedded: boolean;
  /** A file that the settings name, and that is not built in. */
  fetch(name: string): Promise<Uint8Array>;
  /** After each frame. */
  show(state: State): void;
  chooseFiles?(): void;
}

declare global {
  /** The app's state after its last frame, for scripts and tests. */
  var lowdimState: State | undefined;
}

// A figure is small, and shares its page with others.
const mostThreadsInAFigure = 4;

export class Canvas {
  program!: Program;
  /** What a host page says, in place of the browser's own preference. */
  dark?: boolean;
  visible = true;

  private readonly prefersDark = matchMedia("(prefers-color-scheme: dark)");
  private readonly reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  private connection?: Connection;
  private frameRequest = 0;
  private timer?: ReturnType<typeof setTimeout>;
  private contextLost = false;
  private size = "";

  private constructor(
    readonly element: HTMLCanvasElement,
    private readonly host: Host,
  ) {}

  /** Rejects with a sentence for the reader. */
  static async start(element: HTMLCanvasElement, host: Host): Promise<Canvas> {
    if (!hasSimd()) {
      throw new Error("This needs WebAssembly with SIMD, which browsers have had since 2023.");
    }
    if (!element.getContext("webgl2", { alpha: false, antialias: false, depth: false })) {
      throw new Error("This needs WebGL 2, which this browser lacks or has turned off.");
    }
    const canvas = new Canvas(element, host);
    canvas.engine();
    try {
      // Left to Emscripten, a failed download would also throw where nothing can catch it.
      const [{ default: create }, wasmBinary] = await Promise.all([
        import(new URL("./interface.js", import.meta.url).href),
        downloadModule(new URL("./interface.wasm.xz", import.meta.url)),
      ]);
      const module = await create({ canvas: element, wasmBinary });
      canvas.program = new module.Interface(canvas.shell(), host.embedded);
    } catch (error) {
      canvas.connection?.close();
      throw new Error(`The program could not be downloaded or started (${messageOf(error)}).`);
    }
    canvas.watch();
    return canvas;
  }

  /** Calls into the program, and draws what comes of it. */
  use(work: (program: Program) => void): void {
    work(this.program);
    this.wake();
  }

  wake(): void {
    clearTimeout(this.timer);
    if (this.program) this.frameRequest ||= requestAnimationFrame(() => this.frame());
  }

  surround(): void {
    this.program.surround(
      this.dark ?? this.prefersDark.matches,
      this.reducedMotion.matches,
      this.visible,
    );
  }

  private frame(): void {
    this.frameRequest = 0;
    this.fit();
    this.surround();
    if (this.contextLost) return;
    const seconds = this.program.frame();
    globalThis.lowdimState = JSON.parse(this.program.describe()) as State;
    this.host.show(globalThis.lowdimState);
    if (seconds === 0) this.wake();
    else if (Number.isFinite(seconds)) this.timer = setTimeout(() => this.wake(), 1000 * seconds);
  }

  // The canvas fills its parent to a whole pixel of the screen, so that nothing is resampled.
  private fit(): void {
    const { clientWidth, clientHeight } = this.element.parentElement as HTMLElement;
    const size = [clientWidth, clientHeight, devicePixelRatio].join();
    if (size === this.size) return;
    this.size = size;
    this.program.resize(Math.max(clientWidth, 1), Math.max(clientHeight, 1));
    this.element.style.width = `${this.element.width / devicePixelRatio}px`;
    this.element.style.height = `${this.element.height / devicePixelRatio}px`;
  }

  private watch(): void {
    const wake = () => this.wake();
    new ResizeObserver(wake).observe(this.element.parentElement as HTMLElement);
    addEventListener("resize", wake);
    for (const query of [this.prefersDark, this.reducedMotion])
      query.addEventListener("change", wake);
    this.element.addEventListener("webglcontextlost", (event) => {
      event.preventDefault(); // asks for it back
      this.contextLost = true;
    });
    this.element.addEventListener("webglcontextrestored", () => {
      this.contextLost = false;
      this.use((program) => program.renewGraphics());
    });
    wake();
  }

  private engine(): Connection {
    if (!this.connection || this.connection.closed) {
      const threads = this.host.embedded
        ? Math.min(navigator.hardwareConcurrency, mostThreadsInAFigure)
        : 0;
      this.connection = new Connection(threads);
    }
    return this.connection;
  }

  private async copy(text: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      this.use((program) => program.tell(`Copied: ${text.replace("\n", " ")}`, false));
    } catch {
      this.use((program) => program.tell(`The browser would not copy this: ${text}`, true));
    }
  }

  /** core/app/shell.h */
  private shell(): object {
    return {
      wake: () => this.wake(),
      askEngine: async (request: object) => {
        const connection = this.engine();
        const reply = await connection.ask(request);
        if (connection === this.connection) this.use((program) => program.receive(reply));
      },
      replaceEngine: () => {
        this.connection?.close();
        this.connection = undefined;
      },
      fetch: async (name: string) => {
        const photo = photos.get(name);
        try {
          if (!photo && !/[./]/.test(name)) {
            throw new Error(`'${name}' is not one of ${[...photos.keys()].join(", ")}`);
          }
          const bytes = await (photo ? download(photo) : this.host.fetch(name));
          this.use((program) => program.supply({ name, bytes }));
        } catch (error) {
          await null; // the program is not entered from within itself
          this.use((program) => program.cannotSupply(name, messageOf(error)));
        }
        this.program.update();
      },
      chooseFiles: () => this.host.chooseFiles?.(),
      saveFile: (name: string, bytes: Uint8Array<ArrayBuffer>) => {
        const href = URL.createObjectURL(new Blob([bytes]));
        Object.assign(document.createElement("a"), { href, download: name }).click();
        setTimeout(() => URL.revokeObjectURL(href), 60_000);
      },
      copyText: (text: string) => queueMicrotask(() => this.copy(text)),
      copyLink: (asEmbedCode: boolean) =>
        queueMicrotask(() => {
          const state = JSON.parse(this.program.describe()) as State;
          const link = new URL(writeHash(entriesOf(state)), location.href).href;
          this.copy(asEmbedCode ? embedCode(state, new URL("./lowdim.js", import.meta.url)) : link);
        }),
    };
  }
}
