// What more hash and a second thread save the Losing engine in searches of about a minute: the time
// that each setting takes to reach the same depth.
// Usage: node long-thoughts.js OPENINGS COUNT
import { readFileSync } from 'node:fs';
import { ask, sum } from './measure.js';

interface Analysis {
  mate: number | null;
  depth: number;
}

// A short search chooses the depth. Each further ply takes about 1.6 times as long.
const TRIAL_SECONDS = 6;
const FURTHER_PLIES = 5;
const SETTINGS = [
  { hash: 16, threads: 1 },
  { hash: 256, threads: 1 },
  { hash: 256, threads: 2 },
];

const [openings, count] = process.argv.slice(2);
if (!openings || !count) throw new Error('the openings and their count are needed');

const analyse = (fen: string, ...flags: string[]): Analysis & { seconds: number } =>
  ask<Analysis>(['analyse', `--fen=${fen}`, '--tables=none', '--store=none', ...flags]);

// Gives nothing if a search sees the end of the game, which cuts it short.
function timeSettings(fen: string): number[] | undefined {
  const trial = analyse(fen, `--time=${TRIAL_SECONDS}`, '--threads=1');
  if (trial.mate !== null) return undefined;
  const depth = `--depth=${trial.depth + FURTHER_PLIES}`;
  const times = [];
  for (const { hash, threads } of SETTINGS) {
    const { mate, seconds } = analyse(fen, depth, `--hash=${hash}`, `--threads=${threads}`);
    if (mate !== null) return undefined;
    times.push(seconds);
  }
  return times;
}

// The geometric mean, with its 95% interval.
function describe(values: number[]): string {
  const logarithms = values.map(Math.log);
  const mean = sum(logarithms) / values.length;
  const variance = sum(logarithms.map((value) => (value - mean) ** 2)) / (values.length - 1);
  const studentsT = 1.96 + 2.6 / (values.length - 1); // nearly, from seven values up
  const margin = studentsT * Math.sqrt(variance / values.length);
  const shown = (logarithm: number): string => Math.exp(logarithm).toFixed(2);
  return `${shown(mean)} (${shown(mean - margin)} to ${shown(mean + margin)})`;
}

const rows: number[][] = [];
for (const fen of readFileSync(openings, 'utf8').trim().split('\n')) {
  const times = timeSettings(fen);
  if (!times) continue;
  console.log(`${fen}: ${times.map((seconds) => `${seconds.toFixed(1)} s`).join(', ')}`);
  if (rows.push(times) === Number(count)) break;
}
for (const [i, { hash, threads }] of SETTINGS.entries()) {
  const speed = describe(rows.map((times) => (times[i - 1] ?? NaN) / (times[i] ?? NaN)));
  const time = describe(rows.map(([seconds = NaN]) => seconds));
  console.log(
    `${hash} MB, ${threads} thread(s): ${i ? `${speed} times as fast again` : `${time} s`}`,
  );
}
