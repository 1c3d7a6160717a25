import { filesInMemory } from './files.js';
import type { Start } from './messages.js';
import { type Input, runProgram } from './program.js';
import { Ring } from './ring.js';

// More turns of the event loop would slow the search by some percent.
const MILLISECONDS_BETWEEN_TURNS = 25;

// Commands that come as messages, for a page that cannot share memory. The engine is suspended
// while the worker's event loop delivers them.
function messageInput(): Input {
  const arrived: (Uint8Array | null)[] = [];
  let wake = (): void => {};
  const nextMessage = (): Promise<void> => new Promise((resolve) => (wake = resolve));
  self.onmessage = ({ data }: MessageEvent<Uint8Array | null>) => {
    arrived.push(data);
    wake();
  };
  // A message to itself takes one turn of the loop, where a timer would take milliseconds.
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => wake();
  let nextTurn = 0;
  return {
    suspends: true,
    async isReady() {
      if (arrived.length === 0 && performance.now() >= nextTurn) {
        port2.postMessage(null);
        await nextMessage();
        nextTurn = performance.now() + MILLISECONDS_BETWEEN_TURNS;
      }
      return arrived.length > 0;
    },
    async read(most) {
      while (arrived[0] === undefined) await nextMessage();
      const bytes = arrived[0];
      if (!bytes) return new Uint8Array();
      if (bytes.length > most) arrived[0] = bytes.subarray(most);
      else arrived.shift();
      return bytes.subarray(0, most);
    },
  };
}

async function download(url: string): Promise<ArrayBuffer> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`status ${response.status}`);
  return response.arrayBuffer();
}

self.onmessage = ({ data: { args, ring, files = {}, wasmUrl } }: MessageEvent<Start>) =>
  runProgram(wasmUrl ?? new URL('./tremolo-engine.wasm', import.meta.url).href, download, {
    args,
    input: ring ? new Ring(ring) : messageInput(),
    files: filesInMemory(files),
    report: (report) => self.postMessage(report),
  });
