// Runs the engine. The first message says which, and each later one is a request. All get one reply.
import { inNode, messageOf, nodeModule, workerAddress } from "./platform.js";
import { downloadModule } from "./unpack.js";

export interface Setup {
  script: string;
  binary: string;
  threads: number;
}

interface Engine {
  answer(request: unknown): unknown;
}

type Factory = (settings: object) => Promise<{
  Engine: new (threads: number, memoryLimit: number) => Engine;
}>;

// Of WebAssembly's 2 GB, this leaves room for the files and the messages.
const memoryLimit = 1.8e9;

async function load({ script, binary, threads }: Setup): Promise<Engine> {
  const [{ default: create }, wasmBinary]: [{ default: Factory }, Uint8Array] = await Promise.all([
    import(/* @vite-ignore */ script),
    downloadModule(new URL(binary)),
  ]);
  const module = await create({
    wasmBinary,
    helpers: threads - 1,
    locateFile: () => binary,
    mainScriptUrlOrBlob: inNode ? undefined : workerAddress(new URL(script)),
  });
  return new module.Engine(threads, memoryLimit);
}

function buffersIn(value: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
  return value && typeof value === "object" ? Object.values(value).flatMap(buffersIn) : [];
}

function serve(port: MessagePort): void {
  let engine: Engine | undefined;
  port.onmessage = async ({ data }) => {
    try {
      const reply = engine?.answer(data) ?? {};
      engine ??= await load(data);
      port.postMessage(reply, buffersIn(reply));
    } catch (error) {
      const reason = messageOf(error);
      port.postMessage({ error: engine ? `the engine failed (${reason})` : reason, fatal: true });
    }
  };
}

if (inNode) {
  nodeModule<{ parentPort: MessagePort }>("worker_threads").then((node) => serve(node.parentPort));
} else {
  serve(self as unknown as MessagePort);
}
