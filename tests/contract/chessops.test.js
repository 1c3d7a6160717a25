// Losing Chess against chessops, which holds lichess's own rules, in seeded random games.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { makeFen } from 'chessops/fen';
import { parsePgn } from 'chessops/pgn';
import { makeSan } from 'chessops/san';
import { makeUci, squareRank } from 'chessops/util';
import { Antichess } from 'chessops/variant';
import { answers, output, seededRandom } from '../support/tremolo.js';

function legalMoves(position) {
  const promotes = (from, to) => position.board.pawn.has(from) && squareRank(to) % 7 === 0;
  const roles = ['queen', 'rook', 'bishop', 'knight', 'king'];
  return [...position.allDests()].flatMap(([from, targets]) =>
    [...targets].flatMap((to) =>
      promotes(from, to) ? roles.map((promotion) => ({ from, to, promotion })) : [{ from, to }],
    ),
  );
}

function randomGame(random) {
  const position = Antichess.default();
  const plies = [];
  while (!position.isEnd() && plies.length < 200) {
    const legal = legalMoves(position);
    const move = legal[random(legal.length)];
    const before = makeFen(position.toSetup());
    const san = makeSan(position, move);
    position.play(move);
    const result = { white: '1-0', black: '0-1' }[position.outcome()?.winner] ?? '*';
    const after = makeFen(position.toSetup());
    plies.push({ before, legal: legal.map(makeUci), uci: makeUci(move), san, after, result });
  }
  return plies;
}

const random = seededRandom(1);
const games = Array.from({ length: 150 }, () => randomGame(random));
const plies = games.flat();

for (const path of ['best', 'portable']) {
  test(`the legal moves at every ply, on the ${path} path`, () => {
    const commands = plies.map((ply) => `position fen ${ply.before}\ngo perft 2\n`).join('');
    const env = { ...process.env, TREMOLO_SIMD: path };
    const lists = output(['uci'], commands, { env }).split('Nodes searched').slice(0, -1);
    assert.deepEqual(
      lists.map((list) => list.match(/^\w+(?=:)/gm).sort()),
      plies.map((ply) => ply.legal.sort()),
    );
  });
}

test('the position and result after every ply, read from its SAN', () => {
  const pgn = plies.map((ply) => `[FEN "${ply.before}"]\n${ply.san} *\n`).join('');
  assert.deepEqual(
    answers(['replay', '-'], pgn).map((game) => [game.fen, game.result]),
    plies.map((ply) => [ply.after, ply.result]),
  );
});

test('chessops reads our PGN, and finds its own SAN in it', () => {
  const pgn = games.map((game) => `${game.map((ply) => ply.uci).join(' ')} *\n`).join('');
  const read = parsePgn(output(['replay', '--pgn', '-'], pgn));
  assert.ok(read.every((game) => game.headers.get('Variant') === 'Antichess'));
  assert.deepEqual(
    read.map((game) => [...game.moves.mainline()].map((node) => node.san)),
    games.map((game) => game.map((ply) => ply.san)),
  );
});
