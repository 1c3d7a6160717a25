// Times self-play and proofs with one worker and with two, each of one thread and fresh for the run.
// Usage: cluster-scaling.js [--parts play,solve] [--positions N] [--proofs "e3 f6,e3 a6"]
//                           [--tables DIR] [--hash MB] [--cap SECONDS]
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { Cluster, freshPath, spentSeconds } from './cluster.js';
import type { Answer } from './cluster.js';
import { median, verify } from './measure.js';

// With the four-man tables, each takes one worker about a minute or more.
const LONG_PROOFS = [
  'e3 f6',
  'c4 Na6',
  'e3 Nc6 Ba6 bxa6 a4 Na5',
  'e3 Nc6 Ba6 bxa6 a4 Nb8 Qh5 c6',
  'e3 Nc6 Ba6 bxa6 a4 Nb8 Qh5 c5',
];

const { parts, positions, proofs, tables, hash, cap } = parseArgs({
  options: {
    parts: { type: 'string', default: 'play,solve' },
    positions: { type: 'string', default: '200000' },
    proofs: { type: 'string', default: LONG_PROOFS.join(',') },
    tables: { type: 'string', default: 'none' },
    hash: { type: 'string', default: '1024' },
    cap: { type: 'string', default: '1200' },
  },
}).values;

const MEMORY = ['--store=none', `--tables=${tables}`, `--hash=${hash}`];

// All but the first are seconds of processor time.
interface Timing extends Answer {
  seconds: number;
  coordinator: number;
  server: number;
  workers: number;
}

async function cost(ending: () => Promise<unknown>): Promise<number> {
  const before = spentSeconds();
  await ending();
  return spentSeconds() - before;
}

async function time(workerCount: number, args: string[]): Promise<Timing> {
  const cluster = await Cluster.open(workerCount, MEMORY);
  const start = performance.now();
  const { answer } = cluster.start(args);
  const coordinator = await cost(() => answer);
  const seconds = (performance.now() - start) / 1000;
  const server = await cost(() => cluster.server.kill());
  const workers = await cost(() => cluster.close());
  return { ...((await answer) as Answer), seconds, coordinator, server, workers };
}

// The coordinator's time includes its start, and the making of the final proof.
function describeCosts({ remote_jobs: jobs, coordinator, server, workers }: Timing): string {
  const each = (seconds: number): string => `${((1000 * seconds) / jobs).toFixed(2)} ms`;
  return (
    `${jobs} jobs; each costs a worker ${each(workers)}, the coordinator ${each(coordinator)} ` +
    `and the server ${each(server)}, so one coordinator feeds ${Math.floor(workers / coordinator)}`
  );
}

const describeTimes = (one: Timing, two: Timing): string =>
  `${one.seconds.toFixed(1)} s and ${two.seconds.toFixed(1)} s, ` +
  `${(one.seconds / two.seconds).toFixed(2)}x; the workers' processor time ` +
  `${one.workers.toFixed(1)} s and ${two.workers.toFixed(1)} s`;

async function play(): Promise<void> {
  const args = ['train', 'play', `--positions=${positions}`, '--out'];
  const one = await time(1, [...args, freshPath('games.data')]);
  const two = await time(2, [...args, freshPath('games.data')]);
  console.log(`Self-play: ${describeTimes(one, two)}\n  ${describeCosts(two)}`);
}

async function prove(workerCount: number, moves: string): Promise<Timing> {
  const proof = freshPath('scaling.proof');
  const args = ['solve', `--moves=${moves}`, `--proof=${proof}`, `--time=${cap}`, '--threads=1'];
  const timing = await time(workerCount, [...args, ...MEMORY, '--checkpoint=none']);
  if (timing.verdict !== 'unknown') assert.equal(verify(proof, tables).verdict, timing.verdict);
  return timing;
}

// Duplicated work is the share of two workers' nodes that one worker does without.
async function solve(): Promise<void> {
  const gains: number[] = [];
  for (const moves of proofs.split(',')) {
    const one = await prove(1, moves);
    const two = one.verdict === 'unknown' ? one : await prove(2, moves);
    if (two.verdict === 'unknown') {
      console.log(`1. ${moves}: still open after ${cap} s`);
      continue;
    }
    assert.equal(two.verdict, one.verdict);
    gains.push(one.seconds / two.seconds);
    const duplicated = (100 * (1 - one.nodes / two.nodes)).toFixed(0);
    console.log(
      `1. ${moves}: ${two.verdict}, verified; ${describeTimes(one, two)}\n` +
        `  ${one.nodes} and ${two.nodes} nodes, ${duplicated}% duplicated\n  ${describeCosts(two)}`,
    );
  }
  console.log(`The median gain of ${gains.length} proofs: ${median(gains).toFixed(2)}x`);
}

for (const part of parts.split(',')) {
  assert.ok(part === 'play' || part === 'solve', 'the parts are play and solve');
  await { play, solve }[part]();
}
