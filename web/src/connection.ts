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

/** An engine in a worker of its own, with threads wherever they can be had. */
export class Connection {
  closed = false;
  private readonly thread: Promise<Thread>;
  private readonly waiting: ((reply: Reply) => void)[] = [];

  /** Zero threads means one for each core. */
  constructor(readonly threads = 0) {
    this.thread = this.start();
    this.thread.catch((error) => this.close(`the engine could not be started (${error})`));
  }

  async ask<Answer>(request: object): Promise<Reply & Answer> {
    const thread = await this.thread;
    if (this.closed) return { error: "the engine has stopped", fatal: true } as Reply & Answer;
    thread.postMessage(request);
    thread.ref?.();
    const reply = await new Promise<Reply>((resolve) => this.waiting.push(resolve));
    thread.unref?.(); // an idle engine does not keep Node from exiting
    if (reply.fatal) this.close();
    return reply as Reply & Answer;
  }

  /** Ends the worker at once, whatever it is doing. */
  close(error = "the engine has stopped"): void {
    this.closed = true;
    this.thread.then((thread) => thread.terminate()).catch(() => {});
    for (const resolve of this.waiting.splice(0)) resolve({ error, fatal: true });
  }

  private async start(): Promise<Thread> {
    const wanted = this.threads || Math.min(await usableCores(), mostThreads);
    const threads = canShareMemory ? wanted : 1;
    const { script, binary } = threads > 1 ? engines.threaded : engines.plain;
    const thread = await this.spawn();
    thread.postMessage({ script: script.href, binary: binary.href, threads } satisfies Setup);
    return thread;
  }

  private async spawn(): Promise<Thread> {
    const receive = (reply: Reply) => this.waiting.shift()?.(reply);
    if (inNode) {
      const node = await nodeModule<typeof import("node:worker_threads")>("worker_threads");
      const worker = new node.Worker(workerScript, { execArgv: [] });
      return worker.on("message", receive).on("error", (error) => this.close(messageOf(error)));
    }
    const worker = new Worker(workerAddress(workerScript), { type: "module" });
    worker.onmessage = (event) => receive(event.data);
    worker.onerror = (event) => this.close(event.message || "the engine could not be downloaded");
    return worker;
  }
}
