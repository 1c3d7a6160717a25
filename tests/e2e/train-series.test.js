import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { answer, output, run, scratch } from '../support/tremolo.js';

const SMALL = ['--nodes=1000', '--positions=512', '--epochs=2'];
const bytesOf = (name) => readFileSync(join(scratch, name));

const searchWith = (variant, ...files) =>
  output(
    [],
    `setoption name UCI_Variant value ${variant}\n` +
      files.map((file) => `setoption name SeriesEvalFile value ${file}\n`).join('') +
      'position startpos\ngo nodes 3000\n',
  );
const lastScore = (text) => text.match(/score .* nodes \d+/g).at(-1);

test('one command goes from nothing to a network that the engine uses on its board', () => {
  for (const [variant, other] of [
    ['tremendous', 'scottish'],
    ['italian', 'tremendous'],
  ]) {
    const flags = [`--variant=${variant}`, `--out=${variant}`, '--generations=1', ...SMALL];
    const { file } = answer('train', 'all', ...flags);
    const usual = lastScore(searchWith(variant));
    assert.notEqual(lastScore(searchWith(variant, file)), usual);
    assert.equal(lastScore(searchWith(variant, file, '<empty>')), usual);
    assert.equal(lastScore(searchWith(other, file)), lastScore(searchWith(other)));
  }
});

test('the same seed gives the same games on any number of threads', () => {
  const flags = ['--variant=scottish', '--network=italian/1.nnue', ...SMALL];
  output(['train', 'play', '--out=one.data', '--threads=1', ...flags]);
  output(['train', 'play', '--out=two.data', '--threads=2', ...flags]);
  assert.deepEqual(bytesOf('one.data'), bytesOf('two.data'));
});

test('training learns values and mates, alike on every SIMD path', () => {
  const fit = (name, path) =>
    run(['train', 'fit', '--variant=italian', 'one.data', `--out=${name}`, '--epochs=60'], '', {
      env: { ...process.env, TREMOLO_SIMD: path },
    });
  const epochs = [...fit('best.nnue', 'best').stderr.matchAll(/loss ([\d.]+),.*mates ([\d.]+)/g)];
  assert.equal(epochs.length, 60);
  for (const loss of [1, 2]) {
    assert.ok(Number(epochs.at(-1)[loss]) < Number(epochs[0][loss]) * 0.95);
  }
  fit('portable.nnue', 'portable');
  assert.deepEqual(bytesOf('portable.nnue'), bytesOf('best.nnue'));
});

test('a stopped fit does not claim to have saved its work', () => {
  const flags = ['--variant=italian', '--out=stopped.nnue', '--time=0.000001'];
  assert.match(run(['train', 'fit', 'one.data', ...flags]).stderr, /no network was written/);
});

test('a damaged network is refused by name, and the one before it stays', () => {
  const good = bytesOf('italian/1.nnue');
  const faults = {
    'short.nnue': [good.subarray(0, 5000), 'cut short'],
    'flipped.nnue': [good.map((byte, i) => (i === 5000 ? byte ^ 1 : byte)), 'checksum'],
    'games.nnue': [bytesOf('one.data'), 'no series network'],
  };
  for (const [name, [bytes, cause]] of Object.entries(faults)) {
    writeFileSync(join(scratch, name), bytes);
    const said = searchWith('italian', 'italian/1.nnue', name);
    assert.match(said, new RegExp(`error: SeriesEvalFile: ${name}: .*${cause}`));
    assert.equal(lastScore(said), lastScore(searchWith('italian', 'italian/1.nnue')));
  }
});

test('data and networks of one board are refused for the other, and kept', () => {
  const network = bytesOf('italian/1.nnue');
  const data = bytesOf('one.data');
  for (const [args, cause] of [
    [['fit', 'one.data', '--out=x.nnue'], /one.data: .*no Tremendous training data/],
    [['fit', 'tremendous/1.data', '--out=italian/1.nnue'], /1.nnue: .*another board/],
    [['play', '--network=italian/1.nnue', '--out=x.data'], /1.nnue: .*another board/],
    [['play', '--out=one.data', '--positions=600'], /one.data: .*no Tremendous training data/],
  ]) {
    const { status, stderr } = run(['train', ...args, '--variant=tremendous']);
    assert.equal(status, 1);
    assert.match(stderr, cause);
  }
  assert.deepEqual(bytesOf('italian/1.nnue'), network);
  assert.deepEqual(bytesOf('one.data'), data);
});
