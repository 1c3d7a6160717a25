// The owner's side of the engine's worker, for Node.js and browsers alike.
import type { Report, Start } from './messages.js';
import type { Ring } from './ring.js';
import type { Engine, EngineOptions } from './types.js';

export interface EngineWorker {
  post(message: Start | Uint8Array | null): void;
  listen(take: (report: Report) => void): void;
  terminate(): void;
}

// Takes the bytes of commands, and null at their end.
type Writer = (bytes: Uint8Array | null) => void;

// What does not fit is tried again until the engine has read enough, or has ended.
function ringWriter(ring: Ring, isRunning: () => boolean): Writer {
  const RETRY_MILLISECONDS = 1;
  const waiting: (Uint8Array | null)[] = [];
  const flush = (): void => {
    for (; waiting[0] !== undefined && isRunning(); waiting.shift()) {
      const bytes = waiting[0];
      if (!bytes) return ring.close();
      waiting[0] = bytes.subarray(ring.write(bytes));
      if (waiting[0].length > 0) return void setTimeout(flush, RETRY_MILLISECONDS);
    }
  };
  return (bytes) => {
    if (waiting.push(bytes) === 1) flush();
  };
}

interface Question {
  until: string;
  lines: string[];
  resolve(lines: string[]): void;
  reject(error: Error): void;
}

class RunningEngine implements Engine {
  readonly ended: Promise<number>;
  private readonly write: Writer;
  private readonly questions: Question[] = [];
  private isRunning = true;
  private settle: (outcome: number | Error) => void = () => {};

  constructor(
    private readonly worker: EngineWorker,
    ring: Ring | undefined,
  ) {
    this.write = ring ? ringWriter(ring, () => this.isRunning) : (bytes) => worker.post(bytes);
    this.ended = new Promise((resolve, reject) => {
      this.settle = (outcome) => (outcome instanceof Error ? reject(outcome) : resolve(outcome));
    });
  }

  send(commands: string): void {
    if (!this.isRunning) return;
    this.write(new TextEncoder().encode(`${commands}\n`.replace(/\r\n?/g, '\n')));
  }

  ask(commands: string, until: string): Promise<string[]> {
    return new Promise((resolve, reject) => {
      if (!this.isRunning) throw new Error('The engine has ended.');
      this.questions.push({ until, lines: [], resolve, reject });
      this.send(commands);
    });
  }

  close(): Promise<number> {
    if (this.isRunning) this.write(null);
    return this.ended;
  }

  terminate(): void {
    this.finish(1);
  }

  // A line answers only the oldest question that it fits, so that each "go" gets its own move.
  hear(line: string): void {
    for (const question of this.questions) question.lines.push(line);
    const index = this.questions.findIndex(({ until }) => line.startsWith(until));
    for (const question of index < 0 ? [] : this.questions.splice(index, 1)) {
      question.resolve(question.lines);
    }
  }

  finish(outcome: number | Error): void {
    this.isRunning = false;
    this.worker.terminate();
    for (const { until, reject } of this.questions.splice(0)) {
      reject(outcome instanceof Error ? outcome : new Error(`The engine ended before "${until}".`));
    }
    this.settle(outcome);
  }
}

export function connect(
  worker: EngineWorker,
  ring: Ring | undefined,
  { args = [], files, wasmUrl, onLine, onWarning = console.warn }: EngineOptions,
): Promise<Engine> {
  const engine = new RunningEngine(worker, ring);
  return new Promise((resolve, reject) => {
    engine.ended.catch(reject);
    worker.listen((report) => {
      switch (report.kind) {
        case 'started':
          return resolve(engine);
        case 'line':
          engine.hear(report.text);
          return onLine?.(report.text);
        case 'warning':
          return onWarning(report.text);
        case 'exit':
          return engine.finish(report.status);
        case 'failure':
          return engine.finish(new Error(`Tremolo cannot run: ${report.text}`));
      }
    });
    worker.post({ args, files, wasmUrl, ring: ring?.buffer });
  });
}
