// Kills workers, the job server and the coordinator in turn, at random moments, and starts each
// again. The verdict must be that of a calm run, and the games the same to the byte.
// Usage: cluster-kill.js [--moves MOVES] [--positions N]
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { Cluster, freshPath } from './cluster.js';
import type { Answer } from './cluster.js';
import { verify } from './measure.js';

const WORKERS = 2;
const LONGEST_CALM_MS = 2000;
const MEMORY = ['--tables=none', '--store=none', '--hash=256'];
const VICTIMS = ['worker', 'server', 'worker', 'coordinator'] as const;

const { moves, positions } = parseArgs({
  options: {
    moves: { type: 'string', default: 'Nc3' },
    positions: { type: 'string', default: '100000' },
  },
}).values;

async function runCalmly(args: string[]): Promise<Answer | undefined> {
  const cluster = await Cluster.open(WORKERS, MEMORY);
  const answer = await cluster.start(args).answer;
  await cluster.close();
  return answer;
}

async function runUnderFire(args: string[]): Promise<string> {
  const cluster = await Cluster.open(WORKERS, MEMORY);
  let coordinator = cluster.start(args);
  const restart = {
    worker: async () => {
      const index = Math.floor(Math.random() * WORKERS);
      await cluster.workers[index]?.kill();
      cluster.workers[index] = cluster.startWorker();
    },
    server: async () => {
      await cluster.server.kill();
      cluster.server = cluster.startServer();
    },
    coordinator: async () => {
      await coordinator.kill();
      coordinator = cluster.start(args);
    },
  };
  const kills = { worker: 0, server: 0, coordinator: 0 };
  for (let turn = 0; ; turn++) {
    if (await Promise.race([coordinator.answer, sleep(LONGEST_CALM_MS * Math.random())])) break;
    const victim = VICTIMS[turn % VICTIMS.length] ?? 'worker';
    await restart[victim]();
    kills[victim]++;
  }
  await cluster.close();
  assert.ok(kills.coordinator > 0, 'the run was too short to kill each');
  return `${kills.worker} workers, ${kills.server} servers and ${kills.coordinator} coordinators killed`;
}

const solve = ['solve', `--moves=${moves}`, '--threads=1', ...MEMORY];
const proof = freshPath('killed.proof');
const files = [`--proof=${proof}`, `--checkpoint=${freshPath('killed.checkpoint')}`];
const solveKills = await runUnderFire([...solve, ...files]);
assert.equal(verify(proof, 'none').verdict, (await runCalmly(solve))?.verdict);
console.log(`1. ${moves}, with ${solveKills}: the same verdict, and its proof verifies`);

const play = ['train', 'play', `--positions=${positions}`, '--out'];
const [killedGames, calmGames] = [freshPath('killed.data'), freshPath('calm.data')];
const playKills = await runUnderFire([...play, killedGames]);
await runCalmly([...play, calmGames]);
assert.ok(readFileSync(killedGames).equals(readFileSync(calmGames)), 'the games differ');
console.log(`${positions} positions, with ${playKills}: the same file`);
