// Runs the engine's `main`, and gives it what it imports: src/base/wasm/host.h, and the little of
// WASI that the C library needs for arguments and output.
import type { Files } from './files.js';
import type { Report } from './messages.js';

// JavaScript Promise Integration (JSPI), which lets WebAssembly wait for a promise.
declare global {
  // eslint-disable-next-line @typescript-eslint/no-namespace
  namespace WebAssembly {
    const Suspending: new (run: (...args: number[]) => unknown) => () => unknown;
    function promising(run: () => void): () => Promise<void>;
  }
}

// As a Ring, but either answer may be a promise if it `suspends`.
export interface Input {
  suspends?: boolean;
  isReady(): boolean | Promise<boolean>;
  read(most: number): Uint8Array | Promise<Uint8Array>;
}

export interface Surroundings {
  args: string[];
  input: Input;
  files: Files;
  report(report: Report): void;
}

// WASI's numbers.
const EBADF = 8;
const EIO = 29;
const ERRNOS: Partial<Record<string, number>> = {
  EACCES: 2,
  EISDIR: 31,
  ELOOP: 32,
  ENAMETOOLONG: 37,
  ENOENT: 44,
  ENOTDIR: 54,
  EPERM: 63,
};
const STANDARD_OUTPUT = 1;

const encoder = new TextEncoder();
const asCStrings = (texts: string[]): Uint8Array =>
  encoder.encode(texts.map((text) => `${text}\0`).join(''));

// Views are made anew each time, as growth replaces the buffer.
class Heap {
  memory = new WebAssembly.Memory({ initial: 0 });

  bytes(address: number, count?: number): Uint8Array {
    return new Uint8Array(this.memory.buffer, address, count);
  }

  words(address: number, count: number): Uint32Array {
    return new Uint32Array(this.memory.buffer, address, count);
  }

  text(address: number): string {
    return new TextDecoder().decode(this.bytes(address, this.bytes(address).indexOf(0)));
  }

  // Gives the count of the bytes.
  put(address: number, bytes: Uint8Array): number {
    this.bytes(address).set(bytes);
    return bytes.length;
  }
}

class Exit extends Error {
  constructor(readonly status: number) {
    super();
  }
}

function fileImports(heap: Heap, files: Files): WebAssembly.ModuleImports {
  const onPath =
    (use: (path: string, a: number, b: number, c: number) => number) =>
    (path: number, a: number, b: number, c: number) => {
      try {
        return use(heap.text(path), a, b, c);
      } catch (error) {
        return -(ERRNOS[(error as { code: string }).code] ?? EIO);
      }
    };
  return {
    dataFolder: (address: number, capacity: number) =>
      encoder.encodeInto(files.dataFolder, heap.bytes(address, capacity).fill(0).subarray(0, -1)),
    fileStatus: onPath((path, address) => {
      const { isFolder, isOrdinary, size, serial, changed } = files.status(path);
      const facts = [Number(isFolder), Number(isOrdinary), size, serial, changed];
      new Float64Array(heap.memory.buffer, address, facts.length).set(facts);
      return 0;
    }),
    readFile: onPath((path, offset, address, count) =>
      files.read(path, offset, heap.bytes(address, count)),
    ),
    listFolder: onPath((path, address, capacity) => {
      const names = asCStrings(files.list(path));
      return names.length > capacity ? names.length : heap.put(address, names);
    }),
  };
}

function inputImports(heap: Heap, input: Input): WebAssembly.ModuleImports {
  const hasInput = (): unknown => input.isReady();
  const readInput = (address: number, capacity: number): unknown => {
    const bytes = input.read(capacity);
    const put = (arrived: Uint8Array): number => heap.put(address, arrived);
    return bytes instanceof Promise ? bytes.then(put) : put(bytes);
  };
  const wrap = (run: typeof readInput): typeof readInput =>
    input.suspends ? new WebAssembly.Suspending(run) : run;
  return { hasInput: wrap(hasInput), readInput: wrap(readInput) };
}

function lineWriter(take: (line: string) => void): (bytes: Uint8Array) => void {
  const decoder = new TextDecoder();
  let rest = '';
  return (bytes) => {
    const lines = (rest + decoder.decode(bytes, { stream: true })).split('\n');
    rest = lines.pop() ?? '';
    lines.forEach(take);
  };
}

function wasiImports(heap: Heap, { args, report }: Surroundings): WebAssembly.ModuleImports {
  const argv = ['tremolo-engine', ...args];
  const output = lineWriter((text) => report({ kind: 'line', text }));
  const errors = lineWriter((text) => report({ kind: 'warning', text }));
  const putWord = (address: number, value: number): number => {
    heap.words(address, 1)[0] = value;
    return 0;
  };
  return {
    args_sizes_get: (count: number, size: number) =>
      putWord(count, argv.length) + putWord(size, asCStrings(argv).length),
    args_get(pointers: number, address: number) {
      argv.forEach((arg, i) => {
        putWord(pointers + 4 * i, address);
        address += heap.put(address, asCStrings([arg]));
      });
      return 0;
    },
    clock_time_get(_clock: number, _precision: bigint, nanoseconds: number) {
      new BigInt64Array(heap.memory.buffer, nanoseconds, 1)[0] = BigInt(Date.now()) * 1_000_000n;
      return 0;
    },
    fd_write(stream: number, vectors: number, count: number, written: number) {
      let total = 0;
      for (let i = 0; i < count; i++) {
        const [address = 0, size = 0] = heap.words(vectors + 8 * i, 2);
        (stream === STANDARD_OUTPUT ? output : errors)(heap.bytes(address, size));
        total += size;
      }
      return putWord(written, total);
    },
    fd_close: () => EBADF,
    fd_fdstat_get: () => EBADF,
    fd_seek: () => EBADF,
    proc_exit(status: number) {
      throw new Exit(status);
    },
  };
}

type Loader = (place: string) => Promise<BufferSource>;

async function compile(place: string, load: Loader): Promise<WebAssembly.Module> {
  try {
    return await WebAssembly.compile(await load(place));
  } catch (error) {
    throw new Error(`${place} did not load: ${(error as Error).message}`);
  }
}

// The last report is the exit or a failure.
export async function runProgram(
  place: string,
  load: Loader,
  surroundings: Surroundings,
): Promise<void> {
  const { input, files, report } = surroundings;
  const heap = new Heap();
  try {
    const instance = await WebAssembly.instantiate(await compile(place, load), {
      host: {
        milliseconds: performance.now.bind(performance),
        ...inputImports(heap, input),
        ...fileImports(heap, files),
      },
      wasi_snapshot_preview1: wasiImports(heap, surroundings),
    });
    heap.memory = instance.exports.memory as WebAssembly.Memory;
    const main = instance.exports._start as () => void;
    report({ kind: 'started' });
    await (input.suspends ? WebAssembly.promising(main) : main)();
    report({ kind: 'exit', status: 0 });
  } catch (error) {
    report(
      error instanceof Exit
        ? { kind: 'exit', status: error.status }
        : { kind: 'failure', text: error instanceof Error ? error.message : String(error) },
    );
  }
}
