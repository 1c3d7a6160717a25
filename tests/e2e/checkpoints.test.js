// A long search is never lost. No test will see the start position solved.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { beforeEach, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { fastClock } from '../support/clock.js';
import { answer, run, scratch, TREMOLO } from '../support/tremolo.js';

const SOLVE = ['solve', '--hash=16', '--threads=1', '--tables=none', '--store=none'];
const CACHE = join(process.env.XDG_CACHE_HOME, 'tremolo');
const FAST_CLOCK = fastClock();

const cached = () =>
  (fs.existsSync(CACHE) ? fs.readdirSync(CACHE) : []).filter((name) => /checkpoint$/.test(name));
const nodesIn = (path) => Number(fs.readFileSync(path).readBigUInt64LE(40));

beforeEach(() => fs.rmSync(CACHE, { recursive: true, force: true }));

function start(t, args = [], env = process.env) {
  const child = spawn(TREMOLO, [...SOLVE, ...args], { cwd: scratch, env });
  const closed = once(child, 'close');
  let messages = '';
  child.stderr.on('data', (text) => (messages += text));
  t.after(() => child.kill('SIGKILL'));
  return {
    child,
    closed,
    async says(pattern) {
      while (!pattern.test(messages)) await sleep(10);
    },
    async end(signal) {
      child.kill(signal);
      return [(await closed)[0], messages];
    },
  };
}

// The nodes that the usual command begins with. It is stopped at once, and so searches next to none.
function nodesOnRestart() {
  const { stdout, stderr } = run([...SOLVE, '--time=0.000001', '--json']);
  return /Going on from/.test(stderr) ? JSON.parse(stdout).nodes : 0;
}

test('after a minute a search outlives kill -9, and the same command goes on', async (t) => {
  const search = start(t, [], FAST_CLOCK);
  await search.says(/^(6\d|[7-9]\d|\d{3}) s, /m);
  await search.end('SIGKILL');
  assert.equal(cached().length, 1);
  const saved = nodesIn(join(CACHE, cached()[0]));
  assert.ok(saved > 0 && nodesOnRestart() >= saved);
  assert.deepEqual(fs.readdirSync(CACHE), cached());
  assert.equal(cached().length, 1);
});

test('--time keeps a search of a minute, but not a short one, nor any with none', () => {
  answer(...SOLVE, '--time=0.05');
  run([...SOLVE, '--time=60', '--checkpoint=none'], '', { env: FAST_CLOCK });
  assert.deepEqual([cached(), fs.existsSync(join(scratch, 'none'))], [[], false]);
  const { stdout } = run([...SOLVE, '--time=60', '--json'], '', { env: FAST_CLOCK });
  assert.equal(nodesIn(join(CACHE, cached()[0])), JSON.parse(stdout).nodes);
});

test('signals and a dropped connection save, side by side, and the longest goes on', async (t) => {
  const searches = [start(t), start(t), start(t)];
  await Promise.all(searches.map((search) => search.says(/ e3 +\S+\/\S+/)));
  searches[2].child.stderr.destroy();
  for (const [status, messages] of [
    await searches[0].end('SIGINT'),
    await searches[1].end('SIGHUP'),
  ]) {
    assert.equal(status, 0);
    assert.ok(fs.existsSync(messages.match(/same command goes on.* --checkpoint '(.*)'/)[1]));
  }
  await searches[2].closed;
  const saved = cached().map((name) => nodesIn(join(CACHE, name)));
  assert.equal(saved.length, 3);
  assert.ok(nodesOnRestart() >= Math.max(...saved));

  // A repeatable search, or one of another position, begins afresh.
  assert.ok(answer(...SOLVE, '--nodes=1').nodes < 100);
  assert.doesNotMatch(run([...SOLVE, '--moves=e3', '--time=0.000001']).stderr, /Going on/);
  for (const name of cached()) fs.truncateSync(join(CACHE, name), 120);
  const { status, stderr } = run([...SOLVE, '--time=0.000001']);
  assert.equal(status, 0);
  assert.match(stderr, /checkpoint is cut short; it is passed over/);
});

test('the cache drops its oldest checkpoints, but not that of a very long search', () => {
  fs.mkdirSync(CACHE, { recursive: true });
  const others = ['notes.txt', '00000000000000aa-1.checkpoint', '00000000000000bb-1.checkpoint'];
  for (const [age, name] of others.entries()) {
    fs.writeFileSync(join(CACHE, name), '');
    fs.truncateSync(join(CACHE, name), 3 * 2 ** 30);
    fs.utimesSync(join(CACHE, name), 1000 + age, 1000 + age);
  }
  // The first block of a search of 2^40 nodes.
  const precious = join(CACHE, '00000000000000cc-1.checkpoint');
  const words = BigUint64Array.of((24n << 32n) | 1n, 0x32e3285421dc96b5n, 0n, 0n, 1n << 40n);
  fs.writeFileSync(precious, Buffer.concat([Buffer.from('TRMSOLVE'), Buffer.from(words.buffer)]));
  fs.truncateSync(precious, 5 * 2 ** 30);
  fs.utimesSync(precious, 900, 900);
  run([...SOLVE, '--time=60'], '', { env: FAST_CLOCK });
  assert.deepEqual(
    others.map((name) => fs.existsSync(join(CACHE, name))),
    [true, false, true],
  );
  assert.ok(fs.existsSync(precious));
  assert.equal(cached().length, 3);
});

test('one search at a time has a checkpoint, under any name, until it dies', async (t) => {
  const first = start(t, ['--checkpoint=shared.checkpoint']);
  while (!fs.existsSync(join(scratch, 'shared.checkpoint'))) await sleep(10);
  fs.symlinkSync('shared.checkpoint', join(scratch, 'link'));
  for (const path of ['./shared.checkpoint', 'link']) {
    const { status, stderr } = run([...SOLVE, '--nodes=1', '--checkpoint', path]);
    assert.equal(status, 1);
    assert.match(stderr, /another program is writing to it/);
  }
  await first.end('SIGKILL');
  assert.ok(answer(...SOLVE, '--nodes=1', '--checkpoint=link').nodes > 1000);
  assert.ok(fs.lstatSync(join(scratch, 'link')).isSymbolicLink());
});

// The keys of a checkpoint's wins and nodes. An empty block parts the two.
function keysIn(name) {
  const file = fs.readFileSync(join(scratch, name));
  const keys = [];
  let isWin = true;
  for (let at = 24 + file.readUInt32LE(12); at < file.length;) {
    const end = at + 24 + file.readUInt32LE(at + 12);
    at += 24;
    isWin &&= at < end;
    for (; at < end; at += isWin ? 16 : 16 + 8 * (file.readUInt32LE(at + 12) % 1024)) {
      keys.push(file.readBigUInt64LE(at) ^ (isWin ? file.readBigUInt64LE(at + 8) : 1n));
    }
  }
  return keys;
}

test('going on with less memory keeps all that the checkpoint held, once', () => {
  const goOn = (...args) => {
    answer(...SOLVE, '--moves=e3 b6', '--checkpoint=large.checkpoint', ...args);
    return keysIn('large.checkpoint');
  };
  const large = goOn('--hash=128', '--nodes=1000000');
  assert.ok(large.length > 1000);
  for (let run = 0; run < 2; run++) {
    const keys = goOn('--hash=4', '--nodes=300000');
    const kept = new Set(keys);
    assert.equal(large.filter((key) => !kept.has(key)).length, 0);
    assert.equal(kept.size, keys.length);
  }
});

test('where the proof cannot be written, the verdict is given and the search kept', () => {
  fs.symlinkSync('/dev/full', join(scratch, 'full.proof.part'));
  const prove = [...SOLVE, '--moves=e4', '--proof=full.proof', '--json'];
  const { status, stdout, stderr } = run(prove);
  assert.deepEqual([status, JSON.parse(stdout).verdict], [1, 'win']);
  assert.match(stderr, /full\.proof: .*No space/);
  assert.deepEqual([fs.existsSync(join(scratch, 'full.proof')), cached().length], [false, 1]);
  const again = run(prove);
  assert.match(again.stderr, /Going on from/);
  assert.ok(answer('proof', 'verify', 'full.proof').valid);
  assert.deepEqual(cached(), []);
});

test('where the checkpoint cannot be written, the last one stays and the cache steps in', () => {
  const goOn = [...SOLVE, '--nodes=50000', '--checkpoint=full.checkpoint'];
  const { nodes } = answer(...goOn);
  const draft = join(scratch, 'full.checkpoint.part');
  fs.writeFileSync(draft, 'a download');
  const { status, stderr } = run(goOn);
  assert.equal(status, 1);
  assert.match(stderr, /full\.checkpoint\.part: it is in the way/);
  assert.equal(fs.readFileSync(draft, 'utf8'), 'a download');
  assert.equal(nodesIn(join(scratch, 'full.checkpoint')), nodes);
  assert.ok(nodesIn(join(CACHE, cached()[0])) > nodes);
});

test('a limit on file size does not cost the verdict', () => {
  const prove = [TREMOLO, ...SOLVE, '--moves=e4', '--proof=capped.proof', '--json'];
  const { status, stdout, stderr } = spawnSync('sh', ['-c', 'ulimit -f 0; "$@"', 'sh', ...prove], {
    cwd: scratch,
    encoding: 'utf8',
  });
  assert.equal(status, 1);
  assert.equal(JSON.parse(stdout).verdict, 'win');
  assert.match(stderr, /capped\.proof: .*too large/);
  assert.ok(!fs.existsSync(join(scratch, 'capped.proof.part')));
});

test('a cache that cannot be written does not fail a search that ends by its limit', () => {
  const env = { ...FAST_CLOCK, XDG_CACHE_HOME: '/dev/null' };
  const { status, stdout, stderr } = run([...SOLVE, '--time=60', '--json'], '', { env });
  assert.deepEqual([status, JSON.parse(stdout).verdict], [0, 'unknown']);
  assert.match(stderr, /warning: the search is not saved/);
});

test('a search that could not be saved says when it is saved again', async (t) => {
  const part = join(scratch, 'again.checkpoint.part');
  fs.symlinkSync('/dev/full', part);
  const search = start(t, ['--checkpoint=again.checkpoint'], FAST_CLOCK);
  await search.says(/goes on, but is not saved.*No space/);
  fs.rmSync(part, { force: true });
  await search.says(/is not saved.*The search is saved/s);
  await search.end('SIGKILL');
  assert.ok(nodesIn(join(scratch, 'again.checkpoint')) > 0);
});
