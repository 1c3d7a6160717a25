import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { answer, output, run, scratch } from '../support/tremolo.js';

const SMALL = ['--nodes=60', '--positions=2500', '--epochs=2', '--threads=2'];
const bytesOf = (name) => readFileSync(join(scratch, name));
const write = (name, bytes) => writeFileSync(join(scratch, name), bytes);
const flipByte = (bytes, index) => bytes.map((byte, i) => (i === index ? byte ^ 1 : byte));

const searchWith = (...files) =>
  output(
    [],
    `${files.map((file) => `setoption name EvalFile value ${file}\n`).join('')}position startpos moves e2e3 e7e6\ngo nodes 3000\n`,
  );
const lastLine = (text) =>
  text
    .match(/score .* nodes \d+|pv [a-h].*/g)
    .slice(-2)
    .join();

test('one command goes from nothing to a network that the engine loads', () => {
  const { file } = answer('train', 'all', '--out=two  spaces', '--generations=2', ...SMALL);
  assert.equal(file, 'two  spaces/2.nnue');
  assert.notEqual(lastLine(searchWith(file)), lastLine(searchWith()));
  assert.equal(lastLine(searchWith(file, '<empty>')), lastLine(searchWith()));
  output(['train', 'export', `${file}.checkpoint`, '--out=own.nnue']);
  assert.deepEqual(bytesOf('own.nnue'), bytesOf(file));
});

test('a bad network is refused by name, and the one before it stays', () => {
  const good = bytesOf('own.nnue');
  const faults = {
    'short.nnue': [good.subarray(0, 5000), 'cut short'],
    'long.nnue': [Buffer.concat([good, good]), 'size is wrong'],
    'flipped.nnue': [flipByte(good, 5000), 'checksum'],
    'newer.nnue': [flipByte(good, 9), 'version 258'],
    'foreign.nnue': ['something else', 'no network'],
    'empty.nnue': ['', 'empty'],
  };
  for (const [name, [bytes, cause]] of Object.entries(faults)) {
    write(name, bytes);
    const said = searchWith('own.nnue', name);
    assert.match(said, new RegExp(`error: EvalFile: ${name}: .*${cause}`));
    assert.equal(lastLine(said), lastLine(searchWith('own.nnue')));
  }
});

test('self-play goes on from a file that a kill has cut short', () => {
  output(['train', 'play', '--out=games.data', ...SMALL, '--threads=1']);
  const whole = bytesOf('games.data');
  const firstBlock = whole.subarray(0, 24 + whole.readUInt32LE(12));
  write('games.data', whole.subarray(0, firstBlock.length + 100));
  assert.match(
    run(['train', 'fit', 'games.data', '--out=x.nnue']).stderr,
    /games.data: .*cut short/,
  );
  output(['train', 'play', '--out=games.data', ...SMALL, '--threads=1']);
  const mended = bytesOf('games.data');
  assert.deepEqual(mended.subarray(0, firstBlock.length), firstBlock);
  assert.ok(mended.length >= 2500 * 29);
  assert.ok(!mended.subarray(firstBlock.length).includes(firstBlock.subarray(24, 24 + 270)));
});

test('self-play leaves a foreign file alone', () => {
  write('notes.txt', 'my notes');
  const { status, stderr } = run(['train', 'play', '--out=notes.txt', ...SMALL]);
  assert.equal(status, 1);
  assert.match(stderr, /notes.txt: this is no training data/);
  assert.equal(String(bytesOf('notes.txt')), 'my notes');
});

test('training overwrites nothing but a network, and trusts no broken one', () => {
  const data = bytesOf('games.data');
  assert.match(run(['train', 'fit', 'games.data', '--out=games.data']).stderr, /no network/);
  assert.deepEqual(bytesOf('games.data'), data);
  write('two  spaces/2.nnue', bytesOf('own.nnue').subarray(0, 5000));
  const { stderr } = run(['train', 'all', '--out=two  spaces', '--generations=2', ...SMALL]);
  assert.match(stderr, /2.nnue: .*cut short/);
});

test('training learns, alike on every SIMD path and after a stop', () => {
  const fit = (name, flags = [], env = {}) =>
    run(
      ['train', 'fit', 'games.data', `--out=${name}`, '--epochs=40', '--threads=2', ...flags],
      '',
      { env: { ...process.env, ...env } },
    );
  const losses = [...fit('whole.nnue').stderr.matchAll(/training loss ([\d.]+)/g)].map((found) =>
    Number(found[1]),
  );
  assert.ok(losses.length === 40 && losses.at(-1) < losses[0] * 0.8);
  assert.match(fit('resumed.nnue', ['--time=0.000001']).stderr, /the same command goes on/);
  assert.ok(!existsSync(join(scratch, 'resumed.nnue')));
  fit('resumed.nnue', [], { TREMOLO_SIMD: 'portable' });
  assert.deepEqual(bytesOf('resumed.nnue'), bytesOf('whole.nnue'));
  assert.match(
    fit('whole.nnue', ['--seed=5']).stderr,
    /whole.nnue.checkpoint: .*other data, start, width, epochs or seed/,
  );
});

test('a network can grow wider than its parent, but not narrower', () => {
  const fit = (name, ...flags) =>
    run(['train', 'fit', 'games.data', `--out=${name}`, '--epochs=1', ...flags]);
  fit('narrow.nnue', '--width=256');
  fit('same.nnue', '--network=narrow.nnue');
  fit('wide.nnue', '--network=narrow.nnue', '--width=768');
  assert.equal(bytesOf('same.nnue').length, bytesOf('narrow.nnue').length);
  assert.ok(bytesOf('wide.nnue').length > 2 * bytesOf('narrow.nnue').length);
  assert.match(searchWith('wide.nnue'), /using the network from EvalFile[^]*bestmove/);
  assert.match(fit('x.nnue', '--network=wide.nnue', '--width=512').stderr, /width of 768/);
  assert.match(fit('narrow.nnue', '--width=512').stderr, /narrow.nnue.checkpoint: .*width/);
});

test('a network that is fitted to the solver steers it, to the same verdict', () => {
  const prove = (name, threads) => {
    output(['train', 'prove', `--out=${name}`, '--positions=4000', `--threads=${threads}`]);
    return bytesOf(name);
  };
  assert.deepEqual(prove('solves.data', 1), prove('parallel.data', 3));
  output(['train', 'fit', 'solves.data', '--out=solver.nnue', '--width=256']);
  const flags = ['solve', '--moves=e4 b5', '--nodes=1000000', '--threads=1'];
  const [usual, own] = [answer(...flags), answer(...flags, '--network=solver.nnue')];
  assert.deepEqual([usual.verdict, own.verdict], ['loss', 'loss']);
  assert.notEqual(own.nodes, usual.nodes);
  const stored = run(['solve', '--moves=e4', '--network=solves.data']);
  assert.match(stored.stderr, /solves.data: .*no network/);
});

test("the engine's data and the solver's are never mixed", () => {
  const refusal = (...args) => run(['train', ...args]).stderr;
  assert.match(refusal('prove', '--out=games.data'), /games.data: this is no solver's/);
  assert.match(refusal('play', '--out=solves.data'), /solves.data: this is no training data/);
  assert.match(refusal('fit', 'solves.data', 'games.data', '--out=x.nnue'), /games.data: this is/);
});

test('self-play with too few nodes to finish a round says so', () => {
  const { status, stderr } = run(['train', 'play', '--out=barren.data', '--nodes=1']);
  assert.equal(status, 1);
  assert.match(stderr, /needs more nodes/);
});

test('bad usage names what is expected', () => {
  for (const args of [
    [],
    ['dance'],
    ['play'],
    ['fit', '--out=x'],
    ['prove', '--out=x', '--variant=italian'],
    ['prove', '--out=x', '--cluster=127.0.0.1:1'],
    ['all', '--out=x', '--variant=italian', '--cluster=127.0.0.1:1'],
    ['export', 'x', '--out=y', '--variant=italian'],
    ['all', '--out=x', '--positions=100'],
    ['play', '--out=x', '--moves=e3'],
    ['fit', 'games.data', '--out=x', '--width=300'],
    ['fit', 'games.data', '--out=x', '--cluster=127.0.0.1:1'],
  ]) {
    assert.equal(run(['train', ...args]).status, 2);
  }
});
