import { engines, workerScript } from "./files.js";
import {
  canShareMemory,
  inNode,
  messageOf,
  nodeModule,
  usableCores,
  workerAddress,
} from "./platform.js";
import type { Setup } from "./worker.js";

/** core/protocol/engine.h has the requests and their replies. */
export interface Reply {
  error?: string;
  code?: "bad input" | "bad option" | "too large";
  option?: string;
  /** The worker is of no further use. */
  fatal?: boolean;
}

interface Thread {
  postMessage(message: unknown): void;
  terminate(): unknown;
  ref?(): void;
  unref?(): void;
}

// Past this, the threads of a step mostly wait for each other.
const mostThreads = 8;

const stopped: Reply = { error: "the engine has stopped", fatal: true };

/** An engine in a worker of its own, with threads wherever they can be had. */
export class Connection {
  closed = false;
  private readonly thread: Promise<Thread>;
  private worker?: Thread;
  private readonly waiting: ((reply: Reply) => void)[] = [];

  /** Zero threads means one for each core. */
  constructor(readonly threads = 0) {
    this.thread = this.start();
    this.thread.catch(() => {}); // a request tells of it
  }

  async ask<Answer>(request: object): Promise<Reply & Answer> {
    const reply = await this.thread.then(
      (thread) => (this.closed ? stopped : this.exchange(thread, request)),
      (error) => ({ error: `the engine could not be loaded (${messageOf(error)})`, fatal: true }),
    );
    if (reply.fatal) this.close();
    return reply as Reply & Answer;
  }

  /** Ends the worker at once, whatever it is doing. */
  close(): void {
    this.closed = true;
    this.worker?.terminate();
    for (const resolve of this.waiting.splice(0)) resolve(stopped);
  }

  private async start(): Promise<Thread> {
    const wanted = this.threads || Math.min(await usableCores(), mostThreads);
    if (!canShareMemory || wanted === 1) return this.startWith(1);
    // iOS refuses a shared memory that may grow to 2 GB.
    return this.startWith(wanted).catch(() => this.startWith(1));
  }

  private async startWith(threads: number): Promise<Thread> {
    const { script, binary } = threads > 1 ? engines.threaded : engines.plain;
    const thread = await this.spawn();
    this.worker = thread;
    const setup: Setup = { script: script.href, binary: binary.href, threads };
    const { error } = this.closed ? stopped : await this.exchange(thread, setup);
    if (!error) return thread;
    thread.terminate();
    throw new Error(error);
  }

  private async exchange(thread: Thread, message: object): Promise<Reply> {
    thread.postMessage(message);
    thread.ref?.();
    const reply = await new Promise<Reply>((resolve) => this.waiting.push(resolve));
    if (this.waiting.length === 0) thread.unref?.(); // an idle engine does not keep Node from exiting
    return reply;
  }

  private async spawn(): Promise<Thread> {
    const receive = (reply: Reply) => this.waiting.shift()?.(reply);
    const fail = (worker: Thread, error: string) => {
      if (worker !== this.worker) return;
      if (this.waiting.length > 0) receive({ error, fatal: true });
      else this.close();
    };
    if (inNode) {
      const node = await nodeModule<typeof import("node:worker_threads")>("worker_threads");
      const worker = new node.Worker(workerScript, { execArgv: [] });
      return worker.on("message", receive).on("error", (error) => fail(worker, messageOf(error)));
    }
    const worker = new Worker(workerAddress(workerScript), { type: "module" });
    worker.onmessage = (event) => receive(event.data);
    worker.onerror = (event) => fail(worker, event.message || "its worker could not be downloaded");
    return worker;
  }
}
