// The rules and the readers against tables from independent programs.
import assert from 'node:assert/strict';
import { DATA, testTable } from '../support/reference-data.js';
import { answer, answers, output, parseLines, run } from '../support/tremolo.js';

for (const family of ['losing', 'tremendous', 'progressive']) {
  testTable(`${family}-perft.tsv`, (rows) => {
    for (const { variant = family, fen, depth, nodes } of rows) {
      const args = ['perft', '--variant', variant, '--fen', fen, '--depth', depth];
      // The portable path is slow over the largest counts, and under a sanitizer takes minutes.
      for (const path of nodes > (process.env.TREMOLO ? 5e5 : 1e7)
        ? ['best']
        : ['best', 'portable']) {
        const env = { ...process.env, TREMOLO_SIMD: path };
        assert.equal(output(args, '', { env }), `${nodes}\n`, args.join(' '));
      }
    }
  });
}

for (const variant of ['losing', 'tremendous']) {
  testTable(`${variant}-rules.tsv`, (rows) => {
    for (const { fen, result, legal_moves } of rows) {
      const shown = answer('show', '--variant', variant, '--fen', fen);
      const moves = shown.legal.map((move) => move.uci).sort();
      assert.deepEqual([shown.fen, shown.result, moves.join(' ')], [fen, result, legal_moves]);
    }
  });
}

testTable('losing-games.tsv', (rows) => {
  const files = [...new Set(rows.map((row) => row.file))].map((file) => `${DATA}/${file}`);
  const brief = (game) => [Number(game.plies), game.fen, game.result, game.declared];
  assert.deepEqual(answers(['replay', ...files]).map(brief), rows.map(brief));

  const cleaned = run(['replay', '--pgn', ...files]);
  const differing = rows.filter((row) => row.result !== '*' && row.result !== row.declared);
  assert.equal(cleaned.stderr.match(/warning/g).length, differing.length);
  assert.deepEqual(answers(['replay', '-'], cleaned.bytes).map(brief), rows.map(brief));
  assert.equal(output(['replay', '--pgn', '-'], cleaned.bytes), cleaned.stdout);
});

testTable('typed-games.tsv', (rows) => {
  for (const { name, variant, text, plies, or_says } of rows) {
    const args = ['replay', '--json', '--variant', variant, '-'];
    const { status, stdout, stderr } = run(args, text.replaceAll('\\n', '\n'));
    if (or_says && stderr.includes(or_says)) continue;
    const found = parseLines(stdout).map((game) => game.plies);
    assert.deepEqual([status, stderr, found], [0, '', JSON.parse(plies)], name);
  }
});

testTable('tremendous-games.tsv', (rows) => {
  for (const { start, moves, fen, result } of rows) {
    const shown = answer('show', '--fen', start, '--moves', moves);
    assert.deepEqual([shown.fen, shown.result], [fen, result]);
  }
});

testTable('cases.tsv', (rows) => {
  for (const row of rows) {
    const shown = answer('show', '--variant', row.variant, '--fen', row.fen, '--moves', row.moves);
    const { san = [], ...fields } = JSON.parse(row.answer);
    for (const [name, value] of Object.entries(fields)) {
      assert.deepEqual(shown[name], value, row.case);
    }
    const legal = shown.legal.map((move) => move.san);
    for (const move of san) assert.ok(legal.includes(move), row.case);
  }
});
