// The engine with endgame tables and known proofs.
import assert from 'node:assert/strict';
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { answer, answers, output, run, scratch, TREMOLO } from '../support/tremolo.js';

const KING_AGAINST_ROOK = '8/8/8/3k4/8/8/8/R7 w - - 0 1';
const uci = (...lines) => output([], `${lines.join('\n')}\n`);

before(() => output(['tables', 'build', '--men=3', '--dir=three']));

test('with one node a move, the engine converts a table win just inside the fifty-move rule', () => {
  const { wdl, dtz } = answer('tables', 'probe', '--dir=three', `--fen=${KING_AGAINST_ROOK}`);
  assert.ok(wdl === 2 && dtz > 15);
  const play = (clock) =>
    answer(
      ...['match', `--engine='${TREMOLO}'`, `--engine='${TREMOLO}'`, '--option=TablesPath=three'],
      ...['--games=1', '--random-turns=0', '--nodes=1'],
      `--fen=${KING_AGAINST_ROOK.replace(' 0 1', ` ${clock} 90`)}`,
    );
  assert.equal(play(100 - dtz).wins, 1);
  assert.equal(play(101 - dtz).draws, 1);
});

// Plays both sides with one node a move. Returns the result, and the number of plies.
function playOut(fen) {
  const moves = [];
  for (;;) {
    const position = [`--fen=${fen}`, `--moves=${moves.join(' ')}`];
    const { result, draw_claim } = answer('show', ...position);
    if (result !== '*' || draw_claim) return [result, moves.length];
    moves.push(answer('analyse', ...position, '--nodes=1', '--tables=three').moves[0]);
  }
}

test('the engine announces and plays the shortest win, unless the fifty-move rule spoils it', () => {
  // The shortest win leaves the pawn alone for a while.
  const fen = (clock) => `8/8/3P3n/8/8/8/1Q6/8 w - - ${clock} 90`;
  const { dtw, legal } = answer('tables', 'probe', '--dir=three', `--fen=${fen(0)}`);
  assert.ok(legal[0].dtz === 1 && legal.every((move) => move.dtw !== dtw || move.dtz > 1));
  assert.equal(answer('analyse', `--fen=${fen(0)}`, '--nodes=1', '--tables=three').mate, dtw / 2);
  assert.deepEqual(playOut(fen(0)), ['1-0', dtw]);
  const [result, plies] = playOut(fen(99));
  assert.ok(result === '1-0' && plies > dtw);
  const solve = (clock) => answer('solve', `--fen=${fen(clock)}`, '--tables=three');
  assert.deepEqual(
    [solve(0).wins_in, solve(0).at_least, solve(99).at_least],
    [dtw / 2, false, true],
  );
  assert.equal(legal.find(({ uci }) => uci === solve(0).move).dtw, dtw);
  assert.equal(legal.find(({ uci }) => uci === solve(99).move).dtz, 1);
});

test('a proof counts on within the tables, and is shortened to the distance to win', () => {
  const fen = '--fen=2k5/8/8/N3R3/8/8/8/8 w';
  const { dtw } = answer('tables', 'probe', '--dir=three', fen);
  output(['tables', 'build', '--men=2', '--dir=two']);
  const solve = (...flags) => answer('solve', fen, '--tables=two', '--nodes=3000000', ...flags);
  const first = solve('--proof=first.proof');
  assert.ok(first.needs_tables && !first.at_least && first.wins_in > dtw / 2);
  assert.equal(answer('proof', 'verify', 'first.proof', '--tables=two').wins_in, first.wins_in);
  assert.equal(solve('--shorten').wins_in, dtw / 2);
});

test('a length that the fifty-move rule may stretch is marked in exports and the explorer', () => {
  const fen = (clock) => `8/8/8/8/8/P7/8/7k b - - ${clock} 90`;
  output(['games', 'import', '-'], `[Variant "Antichess"]\n[FEN "${fen(0)}"]\n\n90... Kg1 1-0`);
  const texts = (clock) => {
    const flags = [`--fen=${fen(clock)}`, '--tables=three'];
    output(['solve', ...flags, `--proof=${clock}.proof`]);
    const exported = output(['proof', 'export', `${clock}.proof`, '--tables=three']);
    return exported + output(['games', 'explore', ...flags]);
  };
  assert.match(texts(55), /White wins in 22 .*proved loss in 22$/ms);
  assert.match(texts(56), /reaches a table win, in 22 .*proved loss in 22\+$/ms);
});

test('a proof that was stored without distances to win can get its true length', () => {
  output(['tables', 'build', '--men=2', '--dir=two']);
  cpSync(join(scratch, 'two'), join(scratch, 'bare'), {
    recursive: true,
    filter: (path) => !path.endsWith('.dtw'),
  });
  const solve = ['solve', '--fen=2k5/8/8/N3R3/8/8/8/8 w', '--store=lengths', '--nodes=3000000'];
  const marks = () =>
    answers(['proof', 'list', '--store=lengths', '--tables=two']).map((claim) => claim.at_least);
  assert.ok(answer(...solve, '--tables=bare').at_least);
  const shortened = answer(...solve, '--tables=two', '--shorten');
  const { dtw } = answer('tables', 'probe', '--dir=three', solve[1]);
  assert.deepEqual([shortened.wins_in, shortened.at_least], [dtw / 2, false]);
  assert.deepEqual([marks().includes(true), marks().includes(false)], [true, true]);
  rmSync(join(scratch, 'lengths/own/index'), { recursive: true });
  assert.deepEqual(new Set(marks()), new Set([false]));
});

test('the search sees the tables from outside them, and scores a table draw as 0', () => {
  const analyse = (fen, tables) =>
    answer('analyse', `--fen=${fen}`, '--depth=2', `--tables=${tables}`);
  const twoCaptures = '8/8/8/3k4/8/n7/8/R6n w - - 0 1';
  assert.ok(Math.abs(analyse(twoCaptures, 'none').score) <= 4000);
  const { score, moves } = analyse(twoCaptures, 'three');
  const { fen } = answer('show', `--fen=${twoCaptures}`, `--moves=${moves[0]}`);
  const { wdl } = answer('tables', 'probe', '--dir=three', `--fen=${fen}`);
  assert.equal(2 * Math.round(score / 30000) + wdl, 0);
  const drawn = analyse('8/8/8/3k4/8/8/8/K7 w - - 0 1', 'three');
  assert.deepEqual([drawn.score, drawn.chances], [0, { win: 0, draw: 1000, loss: 0 }]);
});

test('a damaged table is named, and the engine plays on without it', () => {
  cpSync(join(scratch, 'three'), join(scratch, 'damaged'), { recursive: true });
  writeFileSync(join(scratch, 'damaged', 'KvR.table'), 'rubbish');
  const said = uci(
    'setoption name TablesPath value damaged',
    `position fen ${KING_AGAINST_ROOK}`,
    'go depth 2',
  );
  assert.match(said, /error: .*KvR.table[^]*bestmove a1/);
  assert.match(uci('setoption name TablesPath value nowhere', 'isready'), /nowhere has no full/);
  const { stderr } = run([
    'analyse',
    `--fen=${KING_AGAINST_ROOK}`,
    '--depth=2',
    '--tables=damaged',
  ]);
  assert.match(stderr, /warning: .*KvR.table/);
});

test('the engine announces and follows a known proof', () => {
  const { move } = answer('solve', '--moves=d3', '--proof=d3.proof', '--threads=1');
  const known = answer('analyse', '--moves=d3', '--nodes=1', '--known=d3.proof');
  assert.deepEqual(known.moves, [move]);
  assert.ok(known.mate > 10);
  const go = ['position startpos moves d2d3', 'go nodes 1'];
  assert.match(uci('setoption name ProofFile value d3.proof', ...go), /score mate \d/);
  assert.match(
    uci('setoption name ProofFile value no.proof', ...go),
    /error: ProofFile: no.proof[^]*score cp/,
  );
});

test('by default the engine avoids the proved losses, and follows the proved wins', () => {
  const refuted = 'a7a5 a7a6 b8a6 d7d5 d7d6 e7e5 f7f5 f7f6 g7g6 g8f6 h7h5 h7h6'.split(' ');
  const ranked = uci(
    'setoption name MultiPV value 20',
    'position startpos moves e2e3',
    'go depth 1',
  ).match(/(?<=mate -\d+ .* pv )\w+/g);
  assert.deepEqual(ranked.sort(), refuted);
  const play = (moves) =>
    uci(
      ...Array(20).fill(`ucinewgame\nposition startpos moves ${moves}\ngo depth 1 movetime 60000`),
    );
  const defences = play('e2e3').match(/(?<=bestmove )\w+/g);
  assert.deepEqual([defences.length, defences.filter((move) => refuted.includes(move))], [20, []]);
  const attacks = new Set(play('e2e3 f7f6').match(/(?<=bestmove )\w+/g));
  assert.deepEqual([...attacks], [answer('solve', '--moves=e3 f6').move]);
});

test('a bad path leaves the engine with what it had', () => {
  const said = uci(
    'setoption name ProofFile value d3.proof',
    'setoption name TablesPath value nowhere',
    'position startpos moves d2d3',
    'go nodes 1',
  );
  assert.match(said, /error: TablesPath: [^]*score mate \d/);
});

test('a missing table is named', () => {
  rmSync(join(scratch, 'damaged', 'KRvN.table'));
  assert.match(run(['analyse', '--depth=1', '--tables=damaged']).stderr, /KRvN.table is missing/);
});

test('tables, proofs and earlier searches never lead a win into a repetition', () => {
  const game = ['--fen=8/8/8/8/2k5/8/8/4R3 b', '--moves=Kb5 Ra1 Kc4 Re1 Kb5 Ra1 Kc4'];
  output(['solve', '--fen=8/8/8/8/2k5/8/8/R7 w', '--proof=rook.proof', '--threads=1']);
  for (const source of ['--tables=three', '--known=rook.proof']) {
    const { moves, mate } = answer('analyse', ...game, '--nodes=2000', source);
    assert.notDeepEqual(moves, ['a1e1']);
    assert.equal(mate, null);
  }
  const said = uci(
    'position fen 7k/8/8/8/8/8/8/R7 w - - 0 1',
    'go depth 14',
    'position fen 8/7k/8/8/8/8/8/5R2 w - - 0 1 moves f1f2 h7h8 f2f1 h8h7 f1a1 h7h8',
    'go depth 14 searchmoves a1f1',
  );
  assert.match(said, /score mate [^]*bestmove[^]*score cp (0|-\d+) .*\nbestmove a1f1/);
});
