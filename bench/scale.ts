// The usual input against ten times as much, which may take fifteen times as long.
import { once } from 'node:events';
import { makeSanAndPlay } from 'chessops/san';
import { Antichess } from 'chessops/variant';
import { costOfServer, inputFile, runCapped, shuffling, times } from './large-inputs.js';
import type { Cost } from './large-inputs.js';
import { run } from './measure.js';
import { Client, DATABASE, startServer } from './site-client.js';
import type { Server } from './site-client.js';

const MOST_GROWTH = 15;
const USUAL = { games: 100_000, plies: 1000, stored: 10_000 };
const REPEATS = 50;

async function compare(
  title: string,
  usual: number,
  measure: (size: number) => Cost | Promise<Cost>,
): Promise<void> {
  const [small, large] = [await measure(usual), await measure(10 * usual)];
  const growth = large.seconds / small.seconds;
  const cells = [small, large].map(
    ({ seconds, megabytes }) => `${(1000 * seconds).toFixed(1)} ms, ${megabytes.toFixed(0)} MB`,
  );
  console.log(`| ${title} | ${usual} | ${cells.join(' | ')} | ${growth.toFixed(1)} |`);
  if (!(growth <= MOST_GROWTH)) process.exitCode = 1;
}

function costOf(args: string[], input = '', repeats = 1): Cost {
  const outcome = runCapped(args, input, repeats);
  if (outcome.status !== 0 || /error/.test(outcome.messages)) throw new Error(outcome.messages);
  return outcome;
}

function randomGame(round: number): string {
  const position = Antichess.default();
  const moves: string[] = [];
  while (!position.isEnd()) {
    const legal = [...position.allDests()].flatMap(([from, targets]) =>
      [...targets].map((to) => ({ from, to })),
    );
    const move = legal[((round * 7919 + moves.length * 104729) % 1009) % legal.length];
    if (!move || moves.length === 100) break;
    const promotes = position.board.pawn.has(move.from) && (move.to < 8 || move.to >= 56);
    const number = position.turn === 'white' ? `${position.fullmoves}. ` : '';
    moves.push(number + makeSanAndPlay(position, promotes ? { ...move, promotion: 'rook' } : move));
  }
  return `[Event "Random"]\n[Round "${round}"]\n[Variant "Antichess"]\n\n${moves.join(' ')} *\n\n`;
}

async function manyGames(): Promise<void> {
  const thousand = times(1000, randomGame).join('');
  await compare('replay: games', USUAL.games, (games) =>
    costOf(['replay', inputFile(thousand, games / 1000)]),
  );
}

// Each side's knight goes to and fro in a series game.
function shufflingSeries(plies: number): string[][] {
  const made = [0, 0];
  const turns: string[][] = [];
  for (let played = 0; played < plies; played += turns.length) {
    const side = turns.length % 2;
    const before = made[side] ?? 0;
    turns.push(times(turns.length + 1, (i) => shuffling(4)[side + 2 * ((before + i) % 2)] ?? ''));
    made[side] = before + turns.length;
  }
  return turns;
}

const perRepeat = ({ seconds, megabytes }: Cost): Cost => ({
  seconds: seconds / REPEATS,
  megabytes,
});

async function longGames(variant: string, movesOf: (plies: number) => string[]): Promise<void> {
  const flags = [`--variant=${variant}`, '--no-ten-series'];
  const line = (plies: number): string => movesOf(plies).join(' ');
  await compare(`replay --pgn, ${variant}: plies`, USUAL.plies, (plies) =>
    perRepeat(costOf(['replay', '--pgn', ...flags, inputFile(`${line(plies)} *\n\n`, REPEATS)])),
  );
  await compare(`show, ${variant}: plies`, USUAL.plies, (plies) =>
    costOf(['show', ...flags, '--moves', line(plies)], '', REPEATS),
  );
  await compare(`UCI, ${variant}: plies`, USUAL.plies, (plies) => {
    const search = `position startpos moves ${line(plies)}\ngo nodes 1\n`;
    return perRepeat(costOf(['uci', ...flags], search.repeat(REPEATS)));
  });
}

async function stop(server: Server): Promise<void> {
  server.process.kill();
  await once(server.process, 'exit');
}

// Each request has a socket of its own, and so is not held to the rate of requests.
async function costOfCall(call: string, args: object, key?: string): Promise<Cost> {
  const server = await startServer();
  const clients = await Promise.all(times(5, () => Client.connect(server, key)));
  const before = costOfServer(server);
  for (const client of clients) await client.call(call, args);
  const { seconds, megabytes } = costOfServer(server);
  await stop(server);
  return { seconds: (seconds - before.seconds) / clients.length, megabytes };
}

// Returns the game's id and its player's key.
async function storeGame(plies: number): Promise<[string, string]> {
  const server = await startServer();
  const player = await Client.connect(server);
  const setup = { variant: 'scottish', ten_series: false, opponent: 'same-screen' };
  const { id: game } = (await player.call('create', setup)).game;
  let ply = 0;
  for (const moves of shufflingSeries(plies)) {
    await (await Client.connect(server, player.key)).call('move', { game, ply, moves });
    ply += moves.length;
  }
  await player.call('resign', { game });
  await stop(server);
  return [game, player.key];
}

async function longGamesOnSite(): Promise<void> {
  await compare('API position: plies', USUAL.plies, (plies) =>
    costOfCall('position', { moves: shuffling(plies) }),
  );
  await compare('API read_pgn: plies', USUAL.plies, (plies) =>
    costOfCall('read_pgn', { pgn: shuffling(plies).join(' ') }),
  );
  await compare('API write_pgn: plies', USUAL.plies, (plies) =>
    costOfCall('write_pgn', { nodes: [{}, ...shuffling(plies).map((uci) => ({ uci }))] }),
  );
  await compare('API game: plies', USUAL.plies, async (plies) =>
    costOfCall('game', { game: (await storeGame(plies))[0] }),
  );
}

// Copies a game until there are so many. Its player keeps a tenth of them, as a bot might.
function fillDatabase(game: string, count: number): void {
  const script = `
    CREATE TEMP TABLE copies AS
      SELECT games.*, value FROM games, generate_series((SELECT count(*) FROM games) + 1, ${count})
      WHERE id = '${game}';
    UPDATE copies SET id = printf('%012d', value), updated = updated + value,
      white = iif(value % 10, value % 999, white), black = iif(value % 10, value % 998, black);
    ALTER TABLE copies DROP COLUMN value;
    INSERT INTO games SELECT * FROM copies;
    INSERT INTO turns SELECT id, ply, moves, clock_ms FROM copies, turns WHERE game = '${game}';`;
  run('sqlite3', [DATABASE, script]);
}

async function largeDatabase(): Promise<void> {
  const [game, key] = await storeGame(20);
  const costs = new Map<number, Record<string, Cost>>();
  for (const count of [USUAL.stored, 10 * USUAL.stored]) {
    fillDatabase(game, count);
    const server = await startServer();
    const start = costOfServer(server);
    await stop(server);
    costs.set(count, {
      serve: start,
      'API games': await costOfCall('games', {}, key),
      'API create': await costOfCall('create', { opponent: 'friend' }, key),
      'API game': await costOfCall('game', { game }),
    });
  }
  for (const title of Object.keys(costs.get(USUAL.stored) ?? {})) {
    await compare(`${title}: stored games`, USUAL.stored, (n) => costs.get(n)?.[title] as Cost);
  }
}

const PARTS: Record<string, () => Promise<void>> = {
  games: manyGames,
  plies: async () => {
    await longGames('losing', shuffling);
    await longGames('italian', (plies) => shufflingSeries(plies).flat());
  },
  site: longGamesOnSite,
  database: largeDatabase,
};

console.log('| Job | Usual size | Its cost | At ten times | Growth |\n|---|---|---|---|---|');
for (const name of process.argv[2]?.split(',') ?? Object.keys(PARTS)) {
  const part = PARTS[name];
  if (!part) throw new Error(`the parts are ${Object.keys(PARTS).join(', ')}, not ${name}`);
  await part();
}
