import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { TREMOLO, answer, answers, output, run, scratch, startEngine } from '../support/tremolo.js';

const SOLVE = ['solve', '--hash=16', '--threads=1', '--tables=none'];
const ROOK = '8/8/8/3k4/8/8/8/R7 w - -';
const KNIGHTS = '--moves=Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8';
const solve = (store, ...args) => answer(...SOLVE, `--store=${store}`, '--nodes=5000000', ...args);
const list = (store) => answers(['proof', 'list', `--store=${store}`]);
const filesIn = (folder, ending) =>
  fs
    .readdirSync(join(scratch, folder), { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(scratch, folder, name));

function spoil(path) {
  const bytes = fs.readFileSync(path);
  bytes[bytes.length >> 1] ^= 1;
  fs.writeFileSync(path, bytes);
}

test('by default the built-in proofs answer, and what is solved is kept', () => {
  assert.equal(answer('analyse', '--moves=e3 a6', '--depth=1').mate, 36);
  const builtIn = answer(...SOLVE, '--moves=e3 a6');
  assert.deepEqual([builtIn.nodes, builtIn.wins_in, builtIn.move], [0, 36, 'f1a6']);
  assert.equal(answer(...SOLVE, '--moves=e3 a6', '--shorten', '--time=0.001').wins_in, 36);

  const first = answer(...SOLVE, `--fen=${ROOK} 0 1`);
  const again = answer(...SOLVE, `--fen=${ROOK} 0 1`);
  assert.ok(first.nodes > 0);
  assert.deepEqual(
    { ...again, standings: 0 },
    { ...first, nodes: 0, standings: 0, helpful_endings: [] },
  );
  const own = answers(['proof', 'list']).filter(({ owner }) => owner !== 'built-in');
  assert.deepEqual(
    own.map(({ fen, verdict, wins_in, nodes }) => [fen, verdict, wins_in, nodes]),
    [[`${ROOK} 0 1`, 'win', first.wins_in, first.proof_nodes]],
  );
  assert.equal(answer(...SOLVE, `--fen=${ROOK} 0 1`, '--proof=rook.proof').nodes, 0);
  assert.ok(answer('proof', 'verify', 'rook.proof').valid);
});

test('a search under --nodes, or with no store, neither reads nor writes the default', () => {
  const before = answers(['proof', 'list']);
  for (const flag of ['--nodes=1000000', '--store=none']) {
    assert.ok(answer(...SOLVE, '--moves=e4', flag).nodes > 0);
    assert.equal(answer(...SOLVE, '--moves=e4 e6', flag).verdict, 'win');
    assert.equal(answer('analyse', '--moves=e3 a6', '--depth=1', flag).mate, null);
  }
  assert.deepEqual(answers(['proof', 'list']), before);
});

test('a stored win heeds the clock, repetitions and the tables at hand', () => {
  assert.equal(solve('rules', `--fen=${ROOK} 0 1`).verdict, 'win');
  assert.equal(solve('rules', `--fen=${ROOK} 96 1`).verdict, 'draw');
  assert.equal(solve('rules', `--fen=${ROOK} 96 1`).nodes, 0);
  assert.equal(solve('rules', `--fen=${ROOK} 0 1`).verdict, 'win');
  const thrice = '--moves=Rb1 Kd6 Ra1 Kd5 Rb1 Kd6 Ra1 Kd5';
  assert.equal(solve('rules', `--fen=${ROOK} 0 1`, thrice).verdict, 'draw');
  assert.equal(solve('rules', `${KNIGHTS} e4`).verdict, 'win');

  output(['tables', 'build', '--men=2', '--dir=tables']);
  const ending = '--fen=8/8/8/2p5/8/2K5/8/7N w';
  assert.ok(solve('tabled', ending, '--tables=tables').needs_tables);
  assert.equal(solve('tabled', ending, '--tables=tables').nodes, 0);
  const without = solve('tabled', ending);
  assert.ok(without.nodes > 0 && !without.needs_tables);
});

test('proofs are added, listed, saved and removed', () => {
  for (const move of ['e4', 'd4']) solve('none', `--moves=${move}`, `--proof=${move}.proof`);
  fs.copyFileSync(join(scratch, 'd4.proof'), join(scratch, 'bad.proof'));
  spoil(join(scratch, 'bad.proof'));
  const add = (...files) => run(['proof', 'add', ...files, '--store=a/b', '--json']);
  const { status, stdout, stderr } = add('e4.proof', 'bad.proof', 'd4.proof');
  assert.deepEqual([status, JSON.parse(stdout)], [1, { added: 2 }]);
  assert.match(stderr, /^tremolo: bad\.proof: .*corrupt.*\n$/);
  assert.deepEqual(JSON.parse(add('e4.proof').stdout), { added: 0 });
  assert.equal(solve('a/b', '--moves=e4').nodes, 0);

  const [e4, d4] = list('a/b');
  output(['proof', 'save', d4.id, '--out=saved.proof', '--store=a/b']);
  assert.deepEqual(answer('proof', 'verify', 'saved.proof'), answer('proof', 'verify', 'd4.proof'));
  assert.deepEqual(answer('proof', 'remove', e4.id, '--store=a/b'), { removed: 1 });
  assert.deepEqual(list('a/b'), [d4]);
  assert.ok(solve('a/b', '--moves=e4').nodes > 0);
  assert.match(
    run(['proof', 'remove', '0123456789abcdef']).stderr,
    /has no proof 0123456789abcdef/,
  );
  assert.match(run(['proof', 'remove', '../x']).stderr, /no id of a proof/);
  assert.match(run(['proof', 'remove', answers(['proof', 'list']).at(-1).id]).stderr, /built in/);
  assert.equal(run(['proof', 'list', '--store=none']).status, 2);
  assert.match(run(['solve', '--store=e4.proof']).stderr, /e4\.proof.*Not a directory/);
});

test('a damaged proof is named and solved again, and a damaged index is made again', () => {
  for (const move of ['e4', 'd4']) solve('hurt', `--moves=${move}`);
  const again = (move) => {
    const { stdout, stderr } = run([...SOLVE, '--store=hurt', '--nodes=999999', '--json', move]);
    return { ...JSON.parse(stdout), stderr };
  };
  const file = filesIn('hurt', `${list('hurt')[0].id}.proof`)[0];
  spoil(file);
  const e4 = again('--moves=e4');
  assert.match(e4.stderr, /[0-9a-f]{16}\.proof: the proof is damaged/);
  assert.ok(e4.verdict === 'win' && e4.nodes > 0 && fs.existsSync(`${file}.damaged`));

  for (const harm of [spoil, (path) => fs.truncateSync(path, 10)]) {
    filesIn('hurt', '.index').forEach(harm);
    const d4 = again('--moves=d4');
    assert.match(d4.stderr, /\.index: the index is damaged/);
    assert.deepEqual([d4.verdict, d4.nodes, again('--moves=e4').stderr], ['win', 0, '']);
  }
});

test('a lost index is named and made again, and a lost proof can be put back', () => {
  const again = (moves) => {
    const args = [...SOLVE, '--store=lost', '--nodes=1', '--json', `--moves=${moves}`];
    const { stdout, stderr } = run(args);
    assert.equal(JSON.parse(stdout).nodes, 0);
    return stderr;
  };
  solve('lost', '--moves=e3 Na6');
  solve('lost', '--moves=d4 e5', '--proof=lost.proof');
  assert.equal(filesIn('lost', '.index').length, 2);
  for (const path of [filesIn('lost', '.index').sort()[0], join(scratch, 'lost/own/index')]) {
    fs.rmSync(path, { recursive: true });
    fs.writeFileSync(join(scratch, 'lost/own/draft.part'), Buffer.alloc(99));
    assert.match(again('e3 Na6'), /own\/index: the index is incomplete/);
    assert.equal(again('d4 e5'), '');
  }
  const before = list('lost');
  const { id } = before.find(({ fen }) => fen.includes('4p3/3P4'));
  fs.rmSync(filesIn('lost', `${id}.proof`)[0]);
  fs.writeFileSync(join(scratch, 'lost/own/draft.part'), Buffer.alloc(99));
  assert.deepEqual(answer('proof', 'add', 'lost.proof', '--store=lost'), { added: 1 });
  assert.deepEqual(list('lost'), before);

  fs.cpSync(join(scratch, 'lost/own'), join(scratch, 'lost/visitors'), { recursive: true });
  output(['proof', 'remove', id, '--store=lost']);
  assert.ok(list('lost').every((claim) => claim.id !== id));
});

test('damage is named in a store that cannot be written', () => {
  solve('fixed', '--moves=e4');
  const [lock] = filesIn('fixed', 'lock');
  fs.rmSync(lock);
  fs.mkdirSync(lock); // which stops even root
  filesIn('fixed', '.proof').forEach(spoil);
  const { stdout, stderr } = run([
    ...SOLVE,
    '--store=fixed',
    '--nodes=5000000',
    '--moves=e4',
    '--json',
  ]);
  assert.match(stderr, /[0-9a-f]{16}\.proof: the proof is damaged/);
  assert.equal(JSON.parse(stdout).verdict, 'win');
});

test('a default store that cannot be read costs only a warning', () => {
  const env = { ...process.env, XDG_DATA_HOME: TREMOLO };
  const args = ['analyse', '--moves=e3 a6', '--depth=1', '--tables=none', '--json'];
  const { status, stdout, stderr } = spawnSync(TREMOLO, args, { env, encoding: 'utf8' });
  assert.match(stderr, /the store of proofs: .*Not a directory; going on without it/);
  assert.deepEqual([status, JSON.parse(stdout.trim().split('\n').at(-1)).mate], [0, 36]);
});

test('the store hides neither a mate behind the tables, nor a shorter proof that is given', () => {
  const ending = '--fen=8/8/8/2p5/8/2K5/8/7N w';
  const { wins_in } = solve('mixed', ending);
  for (const name of fs.readdirSync(join(scratch, 'tables'))) {
    if (name.endsWith('.dtw')) fs.rmSync(join(scratch, 'tables', name));
  }
  assert.ok(solve('mixed', ending, '--tables=tables', '--proof=cut.proof').at_least);
  const analysis = ['analyse', ending, '--store=mixed', '--tables=tables', '--nodes=1'];
  assert.equal(answer(...analysis).mate, wins_in);

  const long = solve('long', `--fen=${ROOK} 0 1`);
  const short = solve('none', `--fen=${ROOK} 0 1`, '--shorten', '--proof=short.proof');
  assert.ok(short.wins_in < long.wins_in);
  assert.equal(solve('long', `--fen=${ROOK} 0 1`, '--known=short.proof').wins_in, short.wins_in);
});

test('programs add to one store at once', async () => {
  const lines = ['e4', 'd4', 'd3', 'e3 d5', 'e3 d6', 'e4 e6'];
  const exits = lines.map((line) => {
    const args = [...SOLVE, '--store=busy', '--nodes=5000000', `--moves=${line}`];
    return once(spawn(TREMOLO, args, { cwd: scratch, stdio: 'ignore' }), 'exit');
  });
  for (const [status] of await Promise.all(exits)) assert.equal(status, 0);
  for (const line of lines) assert.equal(solve('busy', `--moves=${line}`).nodes, 0);
});

test('a review keeps what it proves', () => {
  const game = '[FEN "8/8/8/2p5/8/2K5/8/7N w - - 0 1"]\n1. Kb3 *';
  output(['analyse', '-', '--store=reviewed', '--nodes=20000', '--tables=none'], game);
  assert.equal(solve('reviewed', '--fen=8/8/8/2p5/8/2K5/8/7N w').nodes, 0);
});

test('the engine follows StorePath, and sees what is added while it runs', async (t) => {
  const ask = startEngine(t);
  const score = async (go) =>
    /score (\w+ -?\d+)/.exec((await ask(`go ${go}`, 'bestmove')).at(-2))[1];
  await ask('position startpos moves e2e3 b8a6\nisready', 'readyok');
  assert.match(await score('nodes 100'), /^cp/);
  assert.match(await score('depth 1'), /^mate/);
  await ask(`setoption name StorePath value ${join(scratch, 'uci')}\nisready`, 'readyok');
  await ask('ucinewgame\nposition startpos moves e2e3 b8a6\nisready', 'readyok');
  assert.match(await score('nodes 100'), /^cp/);
  const { wins_in } = solve('uci', '--moves=e3 Na6');
  assert.equal(await score('nodes 100'), `mate ${wins_in}`);
  const file = join(scratch, 'e4.proof');
  const refusal = await ask(`setoption name StorePath value ${file}\nisready`, 'readyok');
  assert.match(refusal[0], /StorePath: .*Not a directory/);
});
