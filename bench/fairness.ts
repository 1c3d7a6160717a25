// What greedy visitors cost a third party. The same moves against the computer and the same puzzle
// replies are timed on a fresh server: alone, beside one greedy visitor, and beside ten. It fails if
// one of them takes more than twice its time alone plus 200 ms, or the computer loses on time.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Tally } from './greedy-visitors.js';
import { median, peakMegabytes, scratchFolder } from './measure.js';
import { Client, startServer } from './site-client.js';

const CROWDS = [1, 10];
const SAMPLES = 5;
const WARM_UP_MS = 3000;

interface Puzzle {
  variant: string;
  grade: number;
  fen: string;
  moves: string[];
  defence?: string[];
}

const PUZZLES = readFileSync('assets/puzzles.jsonl', 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line) as Puzzle);

// It prepares a sample, and returns the part that is timed.
type Task = (client: Client, sample: number) => Promise<() => Promise<unknown>>;

const computerMove =
  (challenge: object): Task =>
  async (client, sample) => {
    const { game } = await client.call('create', { ...challenge, color: 'white' });
    await client.call('game', { game: game.id });
    const answered = new Promise((resolve) => {
      client.onGame = (view) => view.game.moves.length > 1 && resolve(view);
    });
    const move = game.position.legal[2 * sample]?.uci ?? '';
    return () => Promise.all([client.move(game, [move]), answered]);
  };

// The samples are of the hardest grade.
function puzzleReply(fits: (puzzle: Puzzle) => boolean, call: string, ms: number): Task {
  const puzzles = PUZZLES.filter(fits).sort((a, b) => a.grade - b.grade);
  return async (client, sample) => {
    const puzzle = puzzles.at(-1 - sample) as Puzzle;
    const { variant, fen, defence } = puzzle;
    const line = { variant, fen, moves: defence ? puzzle.moves : puzzle.moves.slice(0, 1) };
    return () => client.call('position', line).then(() => client.call(call, { ...line, ms }));
  };
}

const TASKS: Record<string, Task> = {
  'Losing move, level 8, 5+3': computerMove({ level: 8, control: { initial: 300, increment: 3 } }),
  'Losing move, level 7': computerMove({ level: 7 }),
  'Tremendous series, level 7': computerMove({ variant: 'tremendous', level: 7 }),
  'Losing puzzle': puzzleReply(({ variant }) => variant === 'losing', 'solve', 3000),
  'Two-series puzzle': puzzleReply(({ defence }) => !!defence, 'defend', 20_000),
  'Review of two positions': async (client) => () =>
    client.call('review', { variant: 'italian', moves: ['e4'], ms: 250 }),
};

async function timeTasks(client: Client): Promise<number[][]> {
  const times = [];
  for (const task of Object.values(TASKS)) {
    const samples = [];
    for (let sample = 0; sample < SAMPLES; sample++) {
      const timed = await task(client, sample);
      const start = performance.now();
      await timed();
      samples.push(performance.now() - start);
    }
    times.push(samples);
  }
  return times;
}

async function measure(visitors: number): Promise<{ times: number[][]; tally: Tally }> {
  const server = await startServer(join(scratchFolder(), 'games.db'), ['--seed=1']);
  const crowd = fork(new URL('greedy-visitors.js', import.meta.url), [
    server.address,
    String(visitors),
  ]);
  const exited = once(crowd, 'exit');
  crowd.on('exit', (status) => status === 0 || process.exit(1));
  await once(crowd, 'message');
  await sleep(visitors ? WARM_UP_MS : 0);
  const times = await timeTasks(await Client.connect(server));
  crowd.send('stop');
  const [tally] = (await once(crowd, 'message')) as [Tally];
  await exited;
  console.log(
    `beside ${visitors} greedy visitors, who got ${tally.replies} replies and ` +
      `${tally.engineTurns} turns of the computer; it lost ${tally.lostOnTime} games on time; ` +
      `the server's peak memory: ${peakMegabytes(server.process.pid).toFixed(0)} MB`,
  );
  server.process.kill();
  await once(server.process, 'exit');
  return { times, tally };
}

function report(times: number[][], alone: number[][]): boolean {
  const shares = Object.keys(TASKS).map((name, task) => {
    const samples = times[task] ?? [];
    const allowed = (sample: number): number => 2 * (alone[task]?.[sample] ?? 0) + 200;
    const share = Math.max(...samples.map((time, sample) => time / allowed(sample)));
    const [middle, most] = [median(samples), Math.max(...samples)].map((ms) => ms.toFixed(0));
    const verdict = times === alone ? '' : `, at most ${(100 * share).toFixed(0)}% of the bound`;
    console.log(`  ${name}: median ${middle} ms, most ${most} ms${verdict}`);
    return share;
  });
  return shares.every((share) => share <= 1);
}

const alone = (await measure(0)).times;
report(alone, alone);
let holds = true;
for (const visitors of CROWDS) {
  const { times, tally } = await measure(visitors);
  holds = report(times, alone) && tally.lostOnTime === 0 && holds;
}
console.log(holds ? 'The bounds hold.' : 'A bound is broken.');
process.exit(holds ? 0 : 1);
