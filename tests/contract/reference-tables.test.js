// The endgame tables against their own moves, and against Syzygy's values.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { test } from 'node:test';
import { testTable } from '../support/reference-data.js';
import { answer, answers } from '../support/tremolo.js';

// No ending of four men with en passant turns into fewer others: promotions lead to twenty.
const PAWN_ENDING = 'KPvKP';

function buildSample() {
  answer('tables', 'build', '--men=3');
  return answer('tables', 'build', PAWN_ENDING).dir;
}

// `make test-tables` names the whole set.
const WHOLE_SET = process.env.TREMOLO_TABLES;
const dir = WHOLE_SET ?? buildSample();

// The two names that a position's table may have, such as KPvR and RvKP.
function endingsOf(fen) {
  const men = [...fen.split(' ')[0]];
  const army = (letters) => [...letters].flatMap((letter) => men.filter((man) => man === letter));
  const [white, black] = ['KQRBNP', 'kqrbnp'].map((side) => army(side).join('').toUpperCase());
  return [`${white}v${black}`, `${black}v${white}`];
}

const hasTable = ({ fen }) => endingsOf(fen).some((name) => existsSync(`${dir}/${name}.table`));

test(`every value of ${PAWN_ENDING} follows from those after its moves`, () => {
  const verified = answer('tables', 'verify', '--dir', dir, PAWN_ENDING);
  assert.deepEqual(verified, { dir, tables: 1, valid: true });
});

testTable('losing-tables.tsv', (rows) => {
  const covered = WHOLE_SET ? rows : rows.filter(hasTable);
  const hasEnPassant = (fen) => fen.split(' ')[3] !== '-';
  assert.ok(covered.some(({ fen }) => endingsOf(fen).includes(PAWN_ENDING) && hasEnPassant(fen)));
  const fens = covered.map((row) => row.fen).join('\n');
  const found = answers(['tables', 'probe', '--dir', dir, '--file', '-'], fens);
  covered.forEach(({ fen, wdl, dtz }, i) => {
    assert.equal(found[i].wdl, Number(wdl), fen);
    // Syzygy may round a distance by one ply, and counts one more for a stalemate.
    if (dtz && Math.abs(found[i].dtz - dtz) > 1) {
      const { reason } = answer('show', '--fen', fen, '--moves', found[i].move);
      assert.deepEqual([reason, found[i].dtz, Number(dtz)], ['stalemate', -1, -3], fen);
    }
  });
});
