// The ImGui program on the page's canvas, and its shell: the engine's worker, frames, files.
import { Camera, cameraName } from "./camera.js";
import { Connection } from "./connection.js";
import { interfaceFiles, photos } from "./files.js";
import { OwnFiles, readable } from "./own-files.js";
import { download, hasSimd, messageOf } from "./platform.js";
import { embedCode, figureSite } from "./sharing.js";
import { type Entries, entriesOf, readAddresses, type State, writeHash } from "./state.js";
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
  moveFocus(backwards: boolean): boolean;
  dropFocus(): void;
  hasInput(): boolean;
  leastHeight(): number;
  panels(): string[];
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

// The camera's working size, unless the settings give another.
const cameraSide = 256;

// A tap is a move, a press, a release and a move away, of which each may take a frame.
const mostFramesForInput = 8;

// Chromium grants a context that must have no "major performance caveat" even then.
function drawsInSoftware(graphics: WebGL2RenderingContext): boolean {
  const names = graphics.getExtension("WEBGL_debug_renderer_info");
  const renderer = graphics.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? graphics.RENDERER);
  return /SwiftShader|llvmpipe|Basic Render/.test(renderer);
}

function save(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export class Canvas {
  program!: Program;
  /** What a host page says, in place of the browser's own preference. */
  dark?: boolean;
  visible = true;

  private readonly prefersDark = matchMedia("(prefers-color-scheme: dark)");
  private readonly reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  // The files that came with the link from a figure.
  private readonly addresses = new Map(readAddresses(location.hash));
  private readonly ownFiles = new OwnFiles();
  private readonly camera = new Camera();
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
    const graphics = element.getContext("webgl2", { alpha: false, antialias: false, depth: false });
    if (!graphics) {
      throw new Error("This needs WebGL 2, which this browser lacks or has turned off.");
    }
    const canvas = new Canvas(element, host);
    canvas.engine();
    try {
      // Left to Emscripten, a failed download would also throw where nothing can catch it.
      const [{ default: create }, wasmBinary] = await Promise.all([
        import(/* @vite-ignore */ interfaceFiles.script.href),
        downloadModule(interfaceFiles.binary),
      ]);
      const module = await create({ canvas: element, wasmBinary });
      canvas.program = new module.Interface(
        canvas.shell(),
        host.embedded,
        drawsInSoftware(graphics),
      );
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

  /**
   * Takes the input now, and not in the next animation frame. WebKit opens a file picker and writes
   * the clipboard only within the user's gesture, and a running job has asked for that frame before.
   */
  settle(): void {
    for (let frames = 0; frames < mostFramesForInput; ++frames) {
      this.frame();
      if (!this.program.hasInput()) return;
    }
  }

  state(): State {
    return JSON.parse(this.program.describe());
  }

  /** One that cannot be opened is named, and the others are opened. */
  async openFiles(files: File[]): Promise<void> {
    const opened: NamedFile[] = [];
    const troubles: string[] = [];
    for (const file of files) {
      try {
        opened.push(await this.ownFiles.add(file));
      } catch (error) {
        troubles.push(messageOf(error));
      }
    }
    try {
      if (opened.length > 0) this.program.openFiles(opened);
    } catch {
      troubles.push(`These ${opened.length} files are too large to open at once; open fewer`);
    }
    for (const text of troubles) this.program.tell(text, true);
    this.wake();
  }

  surround(): void {
    if (!this.visible) this.camera.stop();
    this.program.surround(
      this.dark ?? this.prefersDark.matches,
      this.reducedMotion.matches,
      this.visible,
    );
  }

  private frame(): void {
    cancelAnimationFrame(this.frameRequest);
    clearTimeout(this.timer);
    this.frameRequest = 0;
    this.fit();
    this.surround();
    if (this.contextLost) return;
    const seconds = this.program.frame();
    const state = this.state();
    globalThis.lowdimState = state;
    this.host.show(state);
    if (state.settings.image !== cameraName || !(state.running || state.preparing))
      this.camera.stop();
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

  private async read(name: string): Promise<Uint8Array> {
    if (name === cameraName) {
      return this.camera.frame(Number(globalThis.lowdimState?.settings["max-size"] ?? cameraSide));
    }
    const own = this.ownFiles.read(name);
    if (own) return own;
    const address = photos.get(name) ?? this.addresses.get(name);
    if (!address && !/[./]/.test(name)) {
      throw new Error(`'${name}' is not one of ${[...photos.keys()].join(", ")}`);
    }
    const bytes = await (address ? download(new URL(address)) : this.host.fetch(name));
    const file = await readable(new Blob([bytes as Uint8Array<ArrayBuffer>]), name);
    return new Uint8Array(await file.arrayBuffer());
  }

  private async saveFigure(): Promise<void> {
    try {
      const read = (name: string) => this.read(name);
      save("figure.zip", await figureSite(this.state(), this.program.panels(), read));
    } catch (error) {
      this.use((program) => program.tell(`The figure was not saved: ${messageOf(error)}`, true));
    }
  }

  private copyLink(asEmbedCode: boolean): Promise<void> {
    const state = this.state();
    if (!asEmbedCode) return this.copy(new URL(writeHash(entriesOf(state)), location.href).href);
    const { code, caveats } = embedCode(state, this.program.panels());
    return this.copy(code, ["Copied the embed code.", ...caveats].join(" "));
  }

  private async copy(text: string, words = `Copied: ${text}`): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      this.use((program) => program.tell(words, false));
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
        try {
          const bytes = await this.read(name);
          this.use((program) => program.supply({ name, bytes }));
        } catch (error) {
          this.use((program) => program.cannotSupply(name, messageOf(error)));
        }
        this.program.update();
      },
      forget: (name: string) => this.ownFiles.forget(name),
      chooseFiles: () => this.host.chooseFiles?.(),
      saveFile: (name: string, bytes: Uint8Array<ArrayBuffer>) => save(name, new Blob([bytes])),
      // The program is not entered from within itself.
      saveFigure: () => queueMicrotask(() => this.saveFigure()),
      copyText: (text: string) => queueMicrotask(() => this.copy(text)),
      copyLink: (asEmbedCode: boolean) => queueMicrotask(() => this.copyLink(asEmbedCode)),
    };
  }
}
