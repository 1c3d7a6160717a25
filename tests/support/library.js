// Seeded games of Losing Chess for the library's tests, and an explorer that counts them with chessops.
import { makeFen } from 'chessops/fen';
import { makeSanAndPlay } from 'chessops/san';
import { makeUci } from 'chessops/util';
import { Antichess } from 'chessops/variant';
import { seededRandom } from './tremolo.js';

export const PLAYERS = ['Anna', 'ANNA', 'Bruno', 'Zoë', 'ZOË', "O'Hara; --", '?'];
const CONTROLS = {
  '15+0': 'bullet',
  '120+1': 'bullet',
  '140+1': 'blitz',
  '300+4': 'blitz',
  '480+0': 'rapid',
  '900+15': 'classical',
  '-': 'correspondence',
  '?': null,
};
const RESULTS = ['1-0', '0-1', '1/2-1/2', '*'];
const PROMOTIONS = ['king', 'queen', 'rook', 'bishop', 'knight'];

// The FEN without its counters.
export const keyOf = (position) => makeFen(position.toSetup(), { epd: true });

function legalMoves(position) {
  return [...position.allDests()].flatMap(([from, targets]) =>
    [...targets].flatMap((to) =>
      position.board.pawn.has(from) && (to < 8 || to > 55)
        ? PROMOTIONS.map((promotion) => ({ from, to, promotion }))
        : [{ from, to }],
    ),
  );
}

// The first moves are among a few, so that games transpose, and knights return to repeat positions.
function playGame(random, length) {
  const position = Antichess.default();
  const game = { keys: [keyOf(position)], uci: [], san: [] };
  while (game.uci.length < length && !position.isEnd()) {
    const moves = legalMoves(position);
    const usual = moves.filter((move) =>
      /^(g1f3|f3g1|g8f6|f6g8|a2a|a7a6|b7b5)/.test(makeUci(move)),
    );
    const choices = game.uci.length < 7 && usual.length ? usual : moves;
    const move = choices[random(choices.length)];
    game.uci.push(makeUci(move));
    game.san.push(makeSanAndPlay(position, move));
    game.keys.push(keyOf(position));
  }
  const outcome = position.outcome();
  const result = outcome && ({ white: '1-0', black: '0-1' }[outcome.winner] ?? '1/2-1/2');
  return { ...game, result: result ?? RESULTS[random(4)] };
}

export function makeGames(count, seed) {
  const random = seededRandom(seed);
  const pick = (list) => list[random(list.length)];
  return Array.from({ length: count }, (_, index) => {
    const game = playGame(random, pick([0, 3, 6, 9, 14, 14, 90]));
    const control = pick(Object.keys(CONTROLS));
    const date = `202${random(3)}-0${1 + random(9)}-1${random(9)}`;
    const tags = {
      Round: `${seed}.${index}`,
      White: pick(PLAYERS),
      Black: pick(PLAYERS),
      Date: date.replaceAll('-', '.'),
      TimeControl: control,
      Result: game.result,
      Variant: 'Antichess',
    };
    const head = Object.entries(tags).map(([name, value]) => `[${name} "${value}"]\n`);
    const moves = game.san.map((san, ply) => (ply % 2 ? san : `${ply / 2 + 1}. ${san}`));
    const pgn = `${head.join('')}\n${[...moves, game.result].join(' ')}\n\n`;
    return { ...game, white: tags.White, black: tags.Black, date, speed: CONTROLS[control], pgn };
  });
}

export const pgnOf = (games) => games.map((game) => game.pgn).join('');

export function matches(game, { player, color, result, since = '0', until = '9', speed }) {
  const wins = { white: '1-0', black: '0-1' };
  const fitsSeat = (seat) =>
    game[seat].toLowerCase() === player.toLowerCase() &&
    (result !== 'win' || game.result === wins[seat]) &&
    (result !== 'loss' || game.result === wins[seat === 'white' ? 'black' : 'white']);
  return (
    (!player || (color ? [color] : ['white', 'black']).some(fitsSeat)) &&
    (!RESULTS.includes(result) || game.result === result) &&
    game.date >= since &&
    game.date <= until &&
    (!speed || game.speed === speed)
  );
}

const tally = (games) => ({
  games: games.length,
  white: games.filter((game) => game.result === '1-0').length,
  draws: games.filter((game) => game.result === '1/2-1/2').length,
  black: games.filter((game) => game.result === '0-1').length,
});

const byUci = (a, b) => a.uci.localeCompare(b.uci);

// What the explorer should say of a position, in the form of `inOrder`.
export function expectedExploration(games, key, filter = {}) {
  const reached = games.filter((game) => game.keys.includes(key) && matches(game, filter));
  const moves = new Map();
  for (const game of reached) {
    const ply = game.keys.indexOf(key);
    const [uci, san] = [game.uci[ply], game.san[ply]];
    if (uci) moves.set(uci, { uci, san, games: [...(moves.get(uci)?.games ?? []), game] });
  }
  const list = [...moves.values()].map((move) => ({ ...move, ...tally(move.games) }));
  return { ...tally(reached), moves: list.sort(byUci) };
}

// An exploration's counts, with its moves in alphabetical order.
export function inOrder({ games, white, draws, black, moves }) {
  const counts = moves.map((move) => ({
    uci: move.uci,
    san: move.san,
    games: move.games,
    white: move.white,
    draws: move.draws,
    black: move.black,
  }));
  return { games, white, draws, black, moves: counts.sort(byUci) };
}
