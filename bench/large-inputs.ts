// What scale.ts and limits.ts share: large inputs, and what the program spends on them.
import { spawnSync } from 'node:child_process';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { peakMegabytes, scratchFolder, TREMOLO } from './measure.js';
import type { Server } from './site-client.js';

export const MEMORY_CAP = `--as=${2 ** 30}`;

export interface Cost {
  seconds: number; // of the processor
  megabytes: number; // at the peak
}

const folder = scratchFolder();

// Replaces the last file.
export function inputFile(text: string, copies = 1): string {
  const path = join(folder, 'input');
  writeFileSync(path, '');
  for (let i = 0; i < copies; i++) appendFileSync(path, text);
  return path;
}

export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

// Knights that go to and fro in Losing Chess.
export const shuffling = (plies: number): string[] =>
  times(plies, (ply) => ['b1a3', 'b8a6', 'a3b1', 'a6b8'][ply % 4] ?? '');

export interface Outcome extends Cost {
  status: number | null;
  messages: string;
}

// Runs the program under the memory cap, several times if once is too quick to measure. Its
// standard output is dropped, unless it has an `input`.
export function runCapped(args: string[], input = '', repeats = 1): Outcome {
  const report = join(folder, 'cost');
  const loop = `for i in $(seq ${repeats}); do "$@" || exit; done`;
  const timed = ['time', '-qo', report, '-f', '%U %S %M', 'sh', '-c', loop, 'sh'];
  const { status, stdout, stderr } = spawnSync(
    'prlimit',
    [MEMORY_CAP, ...timed, TREMOLO, ...args],
    {
      input,
      stdio: ['pipe', input ? 'pipe' : 'ignore', 'pipe'],
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    },
  );
  const [user = 0, system = 0, kilobytes = 0] = readFileSync(report, 'utf8').split(' ').map(Number);
  const seconds = (user + system) / repeats;
  return { status, messages: stderr + (stdout ?? ''), seconds, megabytes: kilobytes / 1024 };
}

// Of its network loop, since it started.
export function costOfServer({ process: { pid } }: Server): Cost {
  const nanoseconds = parseInt(readFileSync(`/proc/${pid}/schedstat`, 'utf8'));
  return { seconds: nanoseconds / 1e9, megabytes: peakMegabytes(pid) };
}
