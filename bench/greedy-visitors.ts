// The greedy visitors of fairness.ts. Each asks, without end, for all that the limits allow one key.
// They have a process of their own, so that their replies do not delay those that are being timed.
import { setPriority } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { Client, randomMove } from './site-client.js';
import type { Game } from './site-client.js';

export interface Tally {
  replies: number;
  engineTurns: number;
  lostOnTime: number; // by the computer
}

const GAMES = 30;
const SEARCHES = 32;
const WAIVERS = 28;
const CONTROLS = [{ initial: 1 }, { initial: 15 }, { initial: 60, increment: 1 }, null];
const VARIANTS = ['losing', 'tremendous', 'italian'];
const KNIGHTS = (plies: number): string[] =>
  Array.from({ length: plies }, (_, ply) => ['Nf3', 'Nf6', 'Ng1', 'Ng8'][ply % 4] ?? '');
const LONG_LINE = KNIGHTS(20_000);
const LONG_GAME = KNIGHTS(10_000).join(' ');
const MANY_GAMES = Array.from({ length: 4000 }, (_, round) => `[Round "${round}"] 1. c4 b5 1-0`);
const ITALIAN_4 = 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b - - 0 4';
const TREMENDOUS_7 =
  'qqqqqqqqkqqqqqqq/rrrrrrrrrrrrrrrr/rrrrrrrrrrrrrrrr/bbbbbbbbbbbbbbbb/bbbbbbbbbbbbbbbb/nnnnnnnnnnnnnnnn/nnnnnnnnnnnnnnnn/16/16/NNNNNNNNNNNNNNNN/NNNNNNNNNNNNNNNN/BBBBBBBBBBBBBBBB/BBBBBBBBBBBBBBBB/RRRRRRRRRRRRRRRR/RRRRRRRRRRRRRRRR/QQQQQQQQKQQQQQQQ w - - 0 7';

type Request = [call: string, args: object];

const LONG_SEARCHES: Request[] = [
  ['solve', { moves: ['e3', 'b6'], ms: 60_000 }],
  ['analyse', { moves: ['c4'], ms: 20_000, lines: 5 }],
  ['review', { moves: ['g3', 'g6', 'c4', 'b6', 'e3', 'e6'], ms: 20_000 }],
  ['solve', { variant: 'tremendous', ms: 60_000 }],
  ['analyse', { variant: 'tremendous', fen: TREMENDOUS_7, ms: 20_000, lines: 5 }],
  ['safety', { variant: 'tremendous', fen: TREMENDOUS_7, ms: 3000 }],
  ['mate', { variant: 'tremendous', fen: TREMENDOUS_7, ms: 3000 }],
  ['defend', { variant: 'italian', fen: ITALIAN_4, ms: 20_000 }],
];

const HEAVY_REQUESTS: Request[] = [
  ['position', { moves: LONG_LINE }],
  ['read_pgn', { pgn: LONG_GAME }],
  ['unpack', { compression: 'gzip', base64: gzipSync(Buffer.alloc(2 ** 21)).toString('base64') }],
  ['verdicts', { fens: Array(1000).fill('rnbqkbnr/pppppppp/8/8/8/4P3/PPPP1PPP/RNBQKBNR b') }],
  ['library_export', {}],
  ['insight', { player: '?' }],
];

const server = { address: process.argv[2] ?? '' };
const tally: Tally = { replies: 0, engineTurns: 0, lostOnTime: 0 };
let waivers = 0;

// Only a refusal for asking too much, or too late, is expected, and then it asks again soon.
async function repeat(task: () => Promise<unknown>): Promise<never> {
  for (;;) {
    try {
      await task();
      tally.replies++;
    } catch (error) {
      if (!/too many|busy|under way|game is over|was stopped|larger than/.test(String(error)))
        throw error;
      await sleep(100);
    }
  }
}

// No two positions are alike, or the server would remember the answer.
function nextWaiver(): object {
  const fen = `r3k3/p7/P7/8/8/7p/7P/4K2R w - - ${10 + (waivers++ % 900_000)} 1`;
  return { variant: 'italian', fen };
}

async function randomTurn(client: Client, variant: string, game: Game): Promise<string[]> {
  const moves: string[] = [];
  let { position } = game;
  while (position.side === game.position.side && position.legal.length > 0) {
    moves.push(randomMove({ ...game, position }));
    position = await client.call('position', { variant, fen: game.position.fen, moves });
  }
  return moves;
}

async function playGame(client: Client, index: number): Promise<void> {
  const variant = VARIANTS[index % VARIANTS.length] ?? '';
  const control = CONTROLS[index % CONTROLS.length];
  const { id } = (await client.call('create', { variant, control, level: 8, color: 'black' })).game;
  let { game } = await client.call('game', { game: id });
  let wake = (): void => undefined;
  client.onGame = (view) => {
    game = view.game;
    wake();
  };
  while (game.status !== 'over') {
    if (game.position.side === 'white') {
      await new Promise<void>((resolve) => (wake = resolve));
      tally.engineTurns += Number(game.position.side !== 'white');
    } else {
      const before = game;
      await randomTurn(client, variant, before)
        .then((moves) => client.move(before, moves))
        .catch(() => sleep(100));
    }
  }
  tally.lostOnTime += Number(game.reason === 'time' && game.position.side === 'white');
}

async function importAndReview(client: Client): Promise<void> {
  const upload = await client.call<object>('import_begin', {});
  await client.call('import_add', { ...upload, text: MANY_GAMES.join('\n') });
  await client.call('import_end', upload);
  await client.call('reviews_start', {});
}

async function beGreedy(): Promise<void> {
  const { key } = await Client.connect(server);
  const keepAsking = async (task: (client: Client) => Promise<unknown>): Promise<void> => {
    const client = await Client.connect(server, key);
    void repeat(() => task(client));
  };
  const ask = (request?: Request) => (client: Client) => client.call(...(request as Request));
  const loops = [
    ...Array.from({ length: GAMES }, (_, index) => (client: Client) => playGame(client, index)),
    ...Array.from({ length: SEARCHES }, (_, at) => ask(LONG_SEARCHES[at % LONG_SEARCHES.length])),
    ...Array<(client: Client) => Promise<unknown>>(WAIVERS).fill((client) =>
      client.call('position', nextWaiver()),
    ),
    ...HEAVY_REQUESTS.map(ask),
    importAndReview,
  ];
  await Promise.all(loops.map(keepAsking));
}

// Real visitors have machines of their own, so these give way to the server's engines as they can.
setPriority(19);
await Promise.all(Array.from({ length: Number(process.argv[3]) }, beGreedy));
process.on('message', () => process.send?.(tally, () => process.exit(0)));
process.on('disconnect', () => process.exit(0));
process.send?.('ready');
