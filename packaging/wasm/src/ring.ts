// A queue of bytes in shared memory, from one thread to another. Its reader needs no event loop, and
// so can look at it in the middle of a search.

// The counters wrap round, so the capacity is a power of two.
const CAPACITY = 1 << 16;
const COUNTERS_BYTES = 16;
const WRITTEN = 0;
const READ = 1;
const IS_CLOSED = 2;
const EVENTS = 3; // counts the writer's changes, for the reader to wait on

export class Ring {
  private readonly counters: Int32Array;
  private readonly bytes: Uint8Array;

  constructor(readonly buffer = new SharedArrayBuffer(COUNTERS_BYTES + CAPACITY)) {
    this.counters = new Int32Array(buffer, 0, COUNTERS_BYTES / 4);
    this.bytes = new Uint8Array(buffer, COUNTERS_BYTES);
  }

  private get length(): number {
    return (Atomics.load(this.counters, WRITTEN) - Atomics.load(this.counters, READ)) | 0;
  }

  private announce(counter: number, amount: number): void {
    Atomics.add(this.counters, counter, amount);
    Atomics.add(this.counters, EVENTS, 1);
    Atomics.notify(this.counters, EVENTS);
  }

  // Gives the count of the bytes that fitted.
  write(bytes: Uint8Array): number {
    const count = Math.min(bytes.length, CAPACITY - this.length);
    const start = Atomics.load(this.counters, WRITTEN);
    for (let i = 0; i < count; i++) this.bytes[(start + i) & (CAPACITY - 1)] = bytes[i] ?? 0;
    this.announce(WRITTEN, count);
    return count;
  }

  close(): void {
    this.announce(IS_CLOSED, 1);
  }

  isReady(): boolean {
    return Atomics.load(this.counters, IS_CLOSED) > 0 || this.length > 0;
  }

  // Waits for bytes. There are none at the end.
  read(most: number): Uint8Array {
    for (;;) {
      const events = Atomics.load(this.counters, EVENTS);
      if (this.isReady()) break;
      Atomics.wait(this.counters, EVENTS, events);
    }
    const start = Atomics.load(this.counters, READ) & (CAPACITY - 1);
    const bytes = this.bytes.slice(start, start + Math.min(most, this.length));
    Atomics.add(this.counters, READ, bytes.length);
    return bytes;
  }
}
