// Input past each limit, which must be refused by name within a second, under the memory cap.
import {
  costOfServer,
  inputFile,
  MEMORY_CAP,
  runCapped,
  shuffling,
  times,
} from './large-inputs.js';
import type { Cost } from './large-inputs.js';
import { run } from './measure.js';
import { Client, startServer } from './site-client.js';

const MB = 2 ** 20;
const KINGS = '4k3/8/8/8/8/8/8/4K3 w - -';

function judge(title: string, expected: RegExp, messages: string, cost: Cost): void {
  const isKept = expected.test(messages) && cost.seconds < 1;
  const figures = `${cost.seconds.toFixed(2)} s | ${cost.megabytes.toFixed(0)} MB`;
  console.log(`| ${title} | ${figures} |${isKept ? '' : ` FAILED: ${messages.slice(0, 200)}`}`);
  if (!isKept) process.exitCode = 1;
}

function refuse(title: string, expected: RegExp, args: string[], input = ''): void {
  const outcome = runCapped(args, input);
  judge(title, expected, outcome.messages, outcome);
}

function refuseGame(title: string, expected: RegExp, pgn: string): void {
  refuse(title, expected, ['replay', inputFile(pgn)]);
}

// The king gives itself up, while Black's other men, which spell the number, look on.
function puzzle(number: number): string {
  const rank = (bits: number): string =>
    '3' + times(5, (bit) => ((bits >> bit) & 1 ? 'p' : '1')).join('');
  const ranks = times(3, (index) => rank(number >> (5 * index)));
  const board = `1r6/${ranks.join('/')}/8/8/8/K7`.replace(/\d+/g, (run) =>
    String([...run].reduce((sum, digit) => sum + Number(digit), 0)),
  );
  const id = number.toString(16).padStart(8, '0');
  const moves = ['a1b1', 'b8b1'];
  return JSON.stringify({ id, variant: 'losing', grade: 1, fen: `${board} w`, moves });
}

function games(): void {
  const longComment = `{${'x'.repeat(MB)}}`;
  const tags = times(257, (index) => `[Tag${index} "x"]\n`).join('');
  refuseGame('Moves in a game', /at most 1000000 moves/, shuffling(1_000_001).join(' '));
  refuseGame('Nesting', /nested more than 256/, `1. e3 ${'(1. e3 '.repeat(1_000_000)}`);
  refuseGame('Tags', /at most 256 tags/, `${tags}\n1. e3`);
  refuseGame('A tag', /longer than 4096/, `[Event "${'x'.repeat(16 * MB)}"]\n\n1. e3`);
  refuseGame('A comment', /longer than 1 MB/, `1. e3 {${'x'.repeat(64 * MB)}}`);
  refuseGame("A game's text", /at most 64 MB/, `1. ${shuffling(66).join(longComment)}`);
  refuseGame('Joined comments', /at most 64 MB|longer than 1 MB/, `1. e3 ${'{x}'.repeat(MB)}`);
  refuseGame('NAGs', /at most 8 NAGs/, `1. e3 ${'$1 '.repeat(MB)}`);
  const many = inputFile(`1. ${shuffling(80).join(' ')} *\n\n`, 10_001);
  refuse('Games that share a time', /at most 10000 games/, ['analyse', '--time=9', many]);
}

function linesAndFlags(): void {
  const line = `${'x'.repeat(64 * MB)}\n`;
  const tooLong = /longer than 8 MB/;
  refuse('A UCI command', tooLong, ['uci'], line);
  refuse('A terminal command', tooLong, ['play', '--two-players'], line);
  refuse('A line of FENs', tooLong, ['tables', 'probe', '--file', inputFile(line)]);
  refuse('A line of puzzles', tooLong, ['puzzles', '--check', inputFile(line)]);
  const puzzles = ['{"format":"tremolo-puzzles","version":1}', ...times(10_001, puzzle)];
  const check = ['puzzles', '--check', inputFile(puzzles.join('\n'))];
  refuse('Puzzles', /at most 10000 puzzles/, check);
  refuse('A series', /1 to 1000/, ['show', '--variant=italian', '--fen', `${KINGS} 0 1001`]);
  refuse('A clock', /0 to 1000000/, ['show', '--fen', `${KINGS} 1000001 1`]);
  refuse('Perft depth', /0 to 64/, ['perft', '--depth=65']);
  refuse('Lines of analysis', /1 to 256/, ['analyse', '--lines=257']);
}

async function site(): Promise<void> {
  const server = await startServer();
  run('prlimit', [MEMORY_CAP, `--pid=${server.process.pid}`]);
  const calls: [string, RegExp, string, object][] = [
    ['A message', /closed/, 'read_pgn', { pgn: 'x'.repeat(MB) }],
    ['Moves in a line', /limit is 20000/, 'position', { moves: shuffling(20_001) }],
    ['Moves in a tree', /limit is 10000/, 'read_pgn', { pgn: shuffling(200_000).join(' ') }],
    ['Nodes of a tree', /at most 10000/, 'write_pgn', { nodes: times(300_000, () => ({})) }],
  ];
  for (const [title, expected, call, args] of calls) {
    const client = await Client.connect(server);
    const before = costOfServer(server).seconds;
    const message = await client.call(call, args).then(() => 'accepted', String);
    const { seconds, megabytes } = costOfServer(server);
    judge(`API: ${title.toLowerCase()}`, expected, message, {
      seconds: seconds - before,
      megabytes,
    });
  }
  server.process.kill();
}

console.log('| Limit | Processor time | Memory |\n|---|---|---|');
games();
linesAndFlags();
await site();
