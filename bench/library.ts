// Imports many games, and times the explorer on them. chessops counts the same games on its own.
import { spawnSync } from 'node:child_process';
import { createReadStream, openSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { isDeepStrictEqual } from 'node:util';
import { makeFen } from 'chessops/fen';
import { parseSan } from 'chessops/san';
import { makeUci } from 'chessops/util';
import { Antichess } from 'chessops/variant';
import { median, run, scratchFolder, TREMOLO } from './measure.js';
import { Client, LIBRARY, startServer } from './site-client.js';

const MOST = { timesReplay: 10, megabytes: 1000, timesPgn: 2, milliseconds: 20 };
const PLAYER = { player: 'p0', color: 'white' };
const DEPTHS = [0, 1, 2, 4, 8, 14];
const [GAMES = '1000000', STYLE = 'full'] = process.argv.slice(2);
const FOLDER = scratchFolder();
const PGN = join(FOLDER, 'games.pgn');

function report(title: string, value: number, most = Infinity): void {
  console.log(`| ${title} | ${value.toFixed(2)} |${value <= most ? '' : ` above ${most}`}`);
  if (!(value <= most)) process.exitCode = 1;
}

// Seconds of real time and of processor time, and the peak memory.
function cost(args: string[]): { real: number; processor: number; megabytes: number } {
  const file = join(FOLDER, 'cost');
  const timed = ['-o', file, '-f', '%e %U %S %M', TREMOLO, ...args];
  const { status } = spawnSync('time', timed, { stdio: ['ignore', 'ignore', 'inherit'] });
  if (status !== 0) throw new Error(`${args.join(' ')} failed`);
  const [real = 0, user = 0, system = 0, kilobytes = 0] = readFileSync(file, 'utf8')
    .split(' ')
    .map(Number);
  return { real, processor: user + system, megabytes: kilobytes / 1024 };
}

interface Game {
  white: string;
  result: string;
  san: string[];
}

async function* readGames(): AsyncGenerator<Game> {
  let white = '';
  for await (const line of createInterface({ input: createReadStream(PGN) })) {
    if (line.startsWith('[White ')) white = line.slice(8, -2);
    if (!line.startsWith('1. ')) continue;
    const san = line.replace(/\{.*?\} |\d+\.+ /g, '').split(' ');
    yield { white, result: san.pop() ?? '', san };
  }
}

// Games by result, and by move and result.
type Counts = Record<string, number>;

interface Target {
  moves: string[];
  position: Antichess;
  all: Counts;
  ofPlayer: Counts;
}

const keyOf = (position: Antichess): string => makeFen(position.toSetup(), { epd: true });

// Men only leave the board, and no pawn comes back to its first square.
function mayReach({ board: from }: Antichess, { board: to }: Antichess): boolean {
  const isKept = (square: number): boolean =>
    (square > 15 && square < 48) || from.pawn.has(square) || to.white.has(square) !== square < 16;
  return from.occupied.size() >= to.occupied.size() && [...to.pawn].every(isKept);
}

function countGame({ white, result, san }: Game, targets: Target[]): void {
  const position = Antichess.default();
  for (let ply = 0, ahead = targets; ahead.length > 0 && ply <= san.length; ply++) {
    const move = parseSan(position, san[ply] ?? '');
    ahead = ahead.filter(({ position: target, all, ofPlayer }) => {
      if (
        !position.board.occupied.equals(target.board.occupied) ||
        keyOf(position) !== keyOf(target)
      )
        return mayReach(position, target);
      for (const counts of white === PLAYER.player ? [all, ofPlayer] : [all])
        for (const name of move ? [result, `${makeUci(move)} ${result}`] : [result])
          counts[name] = (counts[name] ?? 0) + 1;
      return false;
    });
    if (move) position.play(move);
  }
}

function targetOf(moves: string[]): Target {
  const position = Antichess.default();
  for (const san of moves) position.play(parseSan(position, san) ?? { from: 0, to: 0 });
  return { moves, position, all: {}, ofPlayer: {} };
}

interface Tally {
  uci?: string;
  white: number;
  draws: number;
  black: number;
}
type Exploration = Tally & { games: number; moves: (Tally & { san: string })[] };

function countsOf(exploration: Exploration): Counts {
  const entries = [exploration, ...exploration.moves].flatMap(({ uci, white, draws, black }) =>
    Object.entries({ '1-0': white, '1/2-1/2': draws, '0-1': black }).map(
      ([result, count]) => [uci ? `${uci} ${result}` : result, count] as const,
    ),
  );
  return Object.fromEntries(entries.filter(([, count]) => count > 0));
}

async function milliseconds(work: () => unknown): Promise<number> {
  const times: number[] = [];
  while (times.length < 9) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return median(times);
}

spawnSync('build/bench/make_games', [GAMES, STYLE], {
  stdio: ['ignore', openSync(PGN, 'w'), 'inherit'],
});
const replay = cost(['replay', PGN]);
const imported = cost(['games', 'import', PGN, `--library=${LIBRARY}`]);
report('PGN, MB', statSync(PGN).size / 2 ** 20);
report('import, seconds', imported.real);
report("import, times replay's real time", imported.real / replay.real, MOST.timesReplay);
report(
  "import, times replay's processor time",
  imported.processor / replay.processor,
  MOST.timesReplay,
);
report('import, MB of memory', imported.megabytes, MOST.megabytes);
report('library, times the PGN', statSync(LIBRARY).size / statSync(PGN).size, MOST.timesPgn);
const command = ['games', 'explore', `--library=${LIBRARY}`];
report('games explore, the whole command, ms', await milliseconds(() => run(TREMOLO, command)));
report('--version, the whole command, ms', await milliseconds(() => run(TREMOLO, ['--version'])));

const server = await startServer();
const line: string[] = [];
const targets: Target[] = [];
const slowest = new Map<string, number>();
const answers = new Map<Counts, Counts>();
for (let depth = 0; depth <= Math.max(...DEPTHS); depth++) {
  const client = await Client.connect(server);
  const all = await client.call<Exploration>('explore', { moves: line });
  if (DEPTHS.includes(depth)) {
    const target = targetOf([...line]);
    targets.push(target);
    answers.set(target.all, countsOf(all));
    answers.set(
      target.ofPlayer,
      countsOf(await client.call('explore', { moves: line, ...PLAYER })),
    );
    for (const call of ['explore', 'library_games'])
      for (const filter of [{}, PLAYER, { speed: 'blitz', since: '2021' }]) {
        const title = `${call} ${JSON.stringify(filter)}`;
        const time = await milliseconds(() => client.call(call, { moves: line, ...filter }));
        slowest.set(title, Math.max(time, slowest.get(title) ?? 0));
      }
  }
  line.push(...all.moves.slice(0, 1).map(({ san }) => san));
}
for (const [title, time] of slowest) report(`${title}, ms`, time, MOST.milliseconds);

for await (const game of readGames()) countGame(game, targets);
const wrong = [...answers].filter(([expected, found]) => !isDeepStrictEqual(expected, found));
report(`of ${answers.size} answers, those that differ from chessops`, wrong.length, 0);
process.exit();
