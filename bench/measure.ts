// What the benchmarks share: running a program against the clock, and reading tables.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';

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

// Bash counts thousandths of a second, where GNU time and /proc count hundredths.
const TIMED = 'ulimit -t "$1"; "${@:2}"; status=$?; LC_ALL=C; times >&3; exit $status';

// Like `run`, but by processor time, which a busy machine changes less than the clock.
export function runOnProcessor(command: string, args: string[], input = '', capSeconds = 0): Run {
  const cap = `${capSeconds || 'hard'}`;
  const result = spawnSync('bash', ['-c', TIMED, 'bash', cap, command, ...args], {
    input,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
  });
  const isCapped = capSeconds > 0 && result.status === 128 + constants.signals.SIGKILL;
  if (result.status !== 0 && !isCapped) {
    throw new Error(`${command} failed: ${result.error ?? result.stderr}`);
  }
  const childTimes = [...(result.output[3] ?? '').matchAll(/(\d+)m([\d.]+)s/g)].slice(2);
  const seconds = sum(childTimes.map(([, minutes, rest]) => 60 * Number(minutes) + Number(rest)));
  return { seconds, output: result.stdout };
}

export const finalAnswer = <Answer>({ seconds, output }: Run): Answer & { seconds: number } => ({
  ...(JSON.parse(output.trim().split('\n').at(-1) ?? '') as Answer),
  seconds,
});

// Tremolo's final answer in JSON, and the time that it took.
export const ask = <Answer>(args: string[]): Answer & { seconds: number } =>
  finalAnswer<Answer>(run(TREMOLO, [...args, '--json']));

// Throws unless the proof is valid.
export const verify = (
  proof: string,
  tables: string,
): { verdict: string; nodes: number; seconds: number } =>
  ask<{ verdict: string; nodes: number }>(['proof', 'verify', proof, `--tables=${tables}`]);

// The most memory that a running process has used.
export function peakMegabytes(pid: number | undefined): number {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
}

// It lasts until the benchmark ends.
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'tremolo-bench-'));
  process.on('exit', () => rmSync(folder, { recursive: true }));
  return folder;
}

export const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);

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
