// Times the mate finder on one thread, and replays each mate by the tests' reference rules. Times
// run from a program's start to its exit.
// Usage: mates.js --data DIR [--release PATH] [--popeye PATH] [--cap SECONDS]
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { compareWithRelease } from './mates-release.js';
import { ask, median, readFens, run, sum } from './measure.js';
import { timePopeye } from './popeye.js';

const QUICK_SECONDS = 1;
const MAX_SECONDS = 10;

interface Attempt {
  seconds: number;
  isSolved: boolean;
}

function attempt(variant: string, fen: string, expected: string): Attempt {
  const flags = [`--variant=${variant}`, `--fen=${fen}`, '--threads=1', `--time=${MAX_SECONDS}`];
  const { seconds, verdict, moves } = ask<{ verdict: string; moves: string[] }>(['mate', ...flags]);
  if (verdict === 'mate') run('build/bench/replay_mate', [variant, fen, ...moves]);
  if (verdict !== expected && verdict !== 'unknown') throw new Error(`"${verdict}" for ${fen}`);
  if (verdict !== expected || seconds > QUICK_SECONDS) {
    console.error(`${verdict} after ${seconds.toFixed(2)} s: ${fen}`);
  }
  return { seconds, isSolved: verdict === expected };
}

function report(table: string, attempts: Attempt[]): void {
  const times = attempts.map((a) => a.seconds);
  const within = (limit: number): string => {
    const count = attempts.filter((a) => a.isSolved && a.seconds <= limit).length;
    return `${count} (${((100 * count) / attempts.length).toFixed(1)}%) within ${limit} s`;
  };
  console.log(
    `${table}: of ${attempts.length}, ${within(QUICK_SECONDS)} and ${within(MAX_SECONDS)}; ` +
      `median ${median(times).toFixed(3)} s, longest ${Math.max(...times).toFixed(3)} s, ` +
      `${sum(times).toFixed(2)} s in all`,
  );
}

// The two take turns, so that a noisy machine slows both alike.
function compareWithPopeye(fens: string[], popeye: string, cap: number): void {
  const pairs = fens.map((fen) => ({
    ours: attempt('italian', fen, 'mate'),
    peer: timePopeye(popeye, fen, cap),
  }));
  const ours = pairs.map((pair) => pair.ours);
  report('italian-mates.tsv', ours);
  const times = pairs.map((pair) => pair.peer.seconds);
  const count = (mode: string | null): number => pairs.filter((p) => p.peer.mode === mode).length;
  console.log(
    `Popeye: ${count('normal')} faster in its normal mode, ${count('intelligent')} in its ` +
      `intelligent one, ${count(null)} unsolved and counted as ${cap} s; ` +
      `median ${median(times).toFixed(3)} s, longest ${Math.max(...times).toFixed(3)} s, ` +
      `${sum(times).toFixed(2)} s in all`,
  );
  console.log(`Tremolo is ${(sum(times) / sum(ours.map((a) => a.seconds))).toFixed(1)}x as fast`);
}

function solveTable(data: string, table: string, variant: string, expected: string): void {
  const attempts = readFens(join(data, table)).map((fen) => attempt(variant, fen, expected));
  report(table, attempts);
}

const { data, release, popeye, cap } = parseArgs({
  options: {
    data: { type: 'string' },
    release: { type: 'string' },
    popeye: { type: 'string' },
    cap: { type: 'string' },
  },
}).values;
const capSeconds = Number(cap ?? MAX_SECONDS);
if (!data || !(capSeconds > 0)) {
  console.error('usage: mates.js --data DIR [--release PATH] [--popeye PATH] [--cap SECONDS]');
  process.exit(2);
}
solveTable(data, 'tremendous-mates.tsv', 'tremendous', 'mate');
solveTable(data, 'tremendous-hard-mates.tsv', 'tremendous', 'mate');
solveTable(data, 'tremendous-no-mate.tsv', 'tremendous', 'none');
if (popeye) compareWithPopeye(readFens(join(data, 'italian-mates.tsv')), popeye, capSeconds);
else solveTable(data, 'italian-mates.tsv', 'italian', 'mate');
if (release) compareWithRelease(release, data);
