// What the benchmarks share: running a program against the clock, and reading tables.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

export const TREMOLO = 'build/tremolo';

export interface Run {
  seconds: number;
  output: string;
}

// A run that reaches `capSeconds` is killed, and gives what it had written.
export function run(command: string, args: string[], input = '', capSeconds = 0): Run {
  const start = performance.now();
  const result = spawnSync(command, args, {
    input,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    timeout: Math.ceil(capSeconds * 1000),
    killSignal: 'SIGKILL',
  });
  const isCapped = (result.error as NodeJS.ErrnoException | undefined)?.code === 'ETIMEDOUT';
  if (result.status !== 0 && !isCapped) {
    throw new Error(`${command} failed: ${result.error ?? result.stderr}`);
  }
  return { seconds: (performance.now() - start) / 1000, output: result.stdout };
}

export function median(values: number[]): number {
  return [...values].sort((a, b) => a - b)[values.length >> 1] ?? NaN;
}

// One column of a tab-separated table.
export function readColumn(table: string, name: string): string[] {
  const [header = [], ...rows] = readFileSync(table, 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split('\t'));
  const column = header.indexOf(name);
  if (column < 0) throw new Error(`${table} has no column "${name}"`);
  return rows.map((row) => row[column] ?? '');
}

export const readFens = (table: string): string[] => readColumn(table, 'fen');
