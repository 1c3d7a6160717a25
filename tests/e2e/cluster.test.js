import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test as anyTest } from 'node:test';
import { advanceClock, manualClock } from '../support/clock.js';
import { start, startServer, startWorker, until } from '../support/cluster.js';
import { answerCall, encode, startMock, startSteppedMock, submit } from '../support/gearman.js';
import { freePort } from '../support/job-server.js';
import { answer, output, run, scratch } from '../support/tremolo.js';

const test = (name, body) => anyTest(name, { timeout: 120_000 }, body);

const LONGEST_SILENCE_MS = 5000;
const SOLVE = ['solve', '--hash=16', '--threads=1', '--tables=none', '--store=none'];
const PLAY = ['train', 'play', '--nodes=20', '--positions=9000', '--seed=3'];
const rookEnding = (clock) => `--fen=8/8/8/3k4/8/8/8/R7 w - - ${clock} 1`;
const bytesOf = (name) => readFileSync(join(scratch, name));
const sizeOf = (name) => statSync(join(scratch, name), { throwIfNoEntry: false })?.size ?? 0;

output(['tables', 'build', '--men=2', '--dir=tables']);

async function startCluster(t, workerCount, ...workerFlags) {
  const server = await startServer(t);
  const workers = Array.from({ length: workerCount }, () => startWorker(t, server, ...workerFlags));
  await Promise.all(workers.map((worker) => worker.says(/serves/)));
  return { server, workers };
}

// Gives a mock the replies of a real worker, which no coordinator knows of.
async function startRelay(t, ...workerFlags) {
  const { server } = await startCluster(t, 1, ...workerFlags);
  return ({ head, body }, changes) =>
    submit(t, server, encode({ head: { ...head, ...changes }, body }));
}

// The mock is the only worker until it is refused. Then an honest one finishes the work.
async function answerDespite(t, args, serve, cause, identity) {
  const server = await startServer(t);
  startMock(t, server, serve, identity);
  const coordinator = start(t, server, ...args);
  await coordinator.says(/refused worker mock: .*\n/);
  assert.match(coordinator.stderr, cause);
  startWorker(t, server);
  return coordinator.answer();
}

// What an undisturbed run writes.
async function usualGames(t) {
  if (!sizeOf('usual.data')) {
    const { server } = await startCluster(t, 1);
    await start(t, server, ...PLAY, '--out=usual.data').answer();
  }
  return bytesOf('usual.data');
}

test('two workers make one ordinary proof', async (t) => {
  const { server, workers } = await startCluster(t, 2);
  const solved = await start(t, server, ...SOLVE, '--moves=e3 Nf6', '--proof=a.proof').answer();
  assert.equal(solved.verdict, 'win');
  assert.ok(solved.remote_jobs > 10);
  const checked = answer('proof', 'verify', 'a.proof', '--tables=none');
  assert.deepEqual([checked.valid, checked.nodes], [true, solved.proof_nodes]);
  assert.deepEqual(await Promise.all(workers.map((worker) => worker.kill('SIGTERM'))), [0, 0]);
});

test('a worker uses just those of its tables that the coordinator has', async (t) => {
  output(['tables', 'build', '--dir=some', 'KvR']);
  const { server } = await startCluster(t, 1, '--tables=tables');
  const flags = [...SOLVE, '--tables=some', '--fen=8/8/7R/8/N7/8/8/1k6 w'];
  const solved = await start(t, server, ...flags).answer();
  assert.deepEqual([solved.verdict, solved.needs_tables], ['win', true]);
  assert.ok(solved.remote_jobs > 0);
});

test('a job has room for the names of most endings', async (t) => {
  cpSync(join(scratch, 'tables'), join(scratch, 'most'), { recursive: true });
  // This search reads none of these, so they can be empty. It lacks RNvK, and so has no full set.
  const longer = (men) => [...'KQRBNP'].slice('KQRBNP'.indexOf(men.at(-1))).map((man) => men + man);
  const sides = [[...'KQRBNP']];
  while (sides.length < 4) sides.push(sides.at(-1).flatMap(longer));
  for (const white of sides.slice(1).flat())
    for (const black of sides.slice(0, 5 - white.length).flat())
      if (`${white}v${black}` !== 'RNvK')
        writeFileSync(join(scratch, 'most', `${white}v${black}.table`), '');
  const { server } = await startCluster(t, 1, '--tables=tables');
  const flags = [...SOLVE, '--tables=most', '--fen=8/8/7R/8/N7/8/8/1k6 w', '--time=20'];
  const solved = await start(t, server, ...flags).answer();
  assert.ok(solved.verdict === 'win' && solved.remote_jobs > 0);
});

test('the coordinator builds on the store, and adds to it', async (t) => {
  const { server } = await startCluster(t, 1);
  const stored = [...SOLVE.slice(0, -1), '--store=store', '--nodes=9000000'];
  const part = answer(...stored, '--moves=e3 h6 Ba6');
  const whole = await start(t, server, ...stored, '--moves=e3 h6').answer();
  assert.equal(whole.verdict, 'win');
  assert.ok(whole.remote_jobs > 0 && whole.nodes < part.nodes / 2, `${whole.nodes} nodes`);
  assert.equal(answer(...stored, '--moves=e3 h6').nodes, 0);
});

test('verdicts are those of one machine, with the clock, repetitions and unequal tables', async (t) => {
  const { server } = await startCluster(t, 1, '--tables=tables');
  const repeating = (moves) => ['--fen=8/8/8/8/8/1k6/8/R7 b', `--moves=${moves}`];
  const cases = [
    ['win', rookEnding(0)],
    ['loss', '--fen=8/p7/8/1P1k4/8/8/8/R7 w', '--tables=tables'],
    ['loss', '--moves=e4 b5'],
    ['draw', rookEnding(96)],
    ['win', ...repeating('Kb4 Rh1 Kb3 Ra1 Kb4 Rh1 Kb3')],
    ['win', '--moves=Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8 e4'],
  ];
  for (const [verdict, ...flags] of cases) {
    const solved = await start(t, server, ...SOLVE, ...flags).answer();
    assert.equal(solved.verdict, verdict, flags.join(' '));
  }
});

test('a forged proof is rejected, and the verdict stands', async (t) => {
  const relay = await startRelay(t, '--tables=tables');
  const bareWin = ({ head }) => {
    const numbers = Float32Array.from(head.mover_attacks ? [0, Infinity] : [Infinity, 0]);
    const body = Buffer.concat([Buffer.from(numbers.buffer), Buffer.alloc(2)]);
    return { head: { ...head, moves: 0, hints: 0 }, body };
  };
  const proveWith = (job, changes) => relay(job, { nodes: 20_000_000, ...changes });
  const freshClock = (job) => proveWith(job, { fen: job.head.fen.replace(' 96 ', ' 0 ') });
  const moreTables = (job) => proveWith(job, { table_men: 2 });
  const otherPosition = (job) => proveWith(job, { fen: answer('show', '--moves=d4').fen });
  const forgeries = [
    [bareWin, /ends in a position that is not won/, '--moves=e4 b5', 'loss'],
    [otherPosition, /is illegal|no answer/, '--moves=e4', 'win'],
    [freshClock, /fifty-move rule spoils the win/, rookEnding(96), 'draw'],
    [moreTables, /needs the tables of 2 men/, rookEnding(0), 'win'],
  ];
  for (const [forge, cause, position, verdict] of forgeries) {
    assert.equal((await answerDespite(t, [...SOLVE, position], forge, cause)).verdict, verdict);
  }
});

test('a coordinator names its own damaged table, and blames no worker', async (t) => {
  cpSync(join(scratch, 'tables'), join(scratch, 'damaged'), { recursive: true });
  truncateSync(join(scratch, 'damaged/KvR.table'), sizeOf('damaged/KvR.table') - 1);
  const { server } = await startCluster(t, 1, '--tables=tables');
  const position = '--fen=8/8/k7/8/8/8/8/R4k2 w'; // both captures end in that table
  const coordinator = start(t, server, ...SOLVE, position, '--tables=damaged');
  await coordinator.says(/tremolo: .*\n/);
  assert.match(
    coordinator.stderr,
    /cannot check a worker's reply: damaged\/KvR.table: .*cut short/,
  );
  assert.equal(await coordinator.ended, 1);
});

test('an illegal game is rejected, and played again', async (t) => {
  const relay = await startRelay(t);
  const a1ToH7 = 55 * 64;
  const forge = async (job) => {
    const reply = await relay(job);
    reply.body.writeUInt16LE(a1ToH7, 4 + 6 * 200);
    return reply;
  };
  const cause = /game \d+: its move is illegal at \S+ [wb] /;
  await answerDespite(t, [...PLAY, '--out=forged.data'], forge, cause);
  assert.deepEqual(bytesOf('forged.data'), await usualGames(t));
});

test('another format, version or network is refused at both ends', async (t) => {
  const relay = await startRelay(t);
  const strangers = [
    [{ format: 99 }, /it has job format 99, and this Tremolo has 1/],
    [{ version: '0.0.1' }, /it has version 0.0.1, and this Tremolo has \d/],
    [{ network: 'other' }, /it has the built-in network other, and this Tremolo has \w{16}/],
  ];
  const { head } = await relay({ head: { kind: 'call' } });
  for (const [identity, cause] of strangers) {
    await answerDespite(t, [...SOLVE, '--moves=e4'], assert.fail, cause, identity);
    assert.match((await relay({ head }, { kind: 'solve', ...identity })).head.cause, cause);
  }
});

test('a worker names the fault in a bad job, and goes on', async (t) => {
  const { server } = await startCluster(t, 1);
  const ask = async (head) => (await submit(t, server, encode({ head }))).head;
  const task = { kind: 'solve', mover_attacks: true, table_men: 0, nodes: 100 };
  const job = { ...(await ask({ kind: 'call' })), ...task, fen: '8/8/8/8/8/8/1r6/R7 w' };
  assert.match((await submit(t, server, 'no job')).head.cause, /no head/);
  assert.match((await ask({ ...job, kind: 'other' })).cause, /no known kind/);
  assert.match((await ask({ ...job, nodes: -1 })).cause, /"nodes" is -1/);
  assert.match((await ask({ ...job, endings: ['KvR', 7] })).cause, /endings: expected an ending/);
  assert.match((await ask({ ...job, fen: '8/8/8/8/8/8/8/R7 w' })).cause, /game is over/);
  assert.equal((await ask(job)).kind, 'solve');
});

test('the job of a silent worker goes to another, and its late reply does not count', async (t) => {
  const relay = await startRelay(t);
  const server = await startServer(t);
  const clock = manualClock(join(scratch, 'late.clock'));
  const coordinator = start(t, { ...server, clock }, ...PLAY, '--out=late.data');
  let jobs = 0;
  startMock(t, server, async (job) => {
    if (jobs++ === 0) {
      advanceClock(clock, LONGEST_SILENCE_MS + 1);
      await coordinator.says(/mock has gone/);
    }
    return relay(job);
  });
  assert.equal((await coordinator.answer()).remote_jobs, jobs - 1);
  assert.deepEqual(bytesOf('late.data'), await usualGames(t));
});

test('a long job is not taken back while its worker sends a status, but when it gives up', async (t) => {
  const server = await startServer(t);
  const clock = manualClock(join(scratch, 'long.clock'));
  const coordinator = start(t, { ...server, clock }, ...PLAY, '--out=long.data');
  const next = startSteppedMock(t, server, ['call', 'play']);
  answerCall(await next('call'));
  const job = await next('play');
  for (const name of ['first', 'second', 'third']) {
    advanceClock(clock, LONGEST_SILENCE_MS);
    job.sendStatus();
    // A newcomer on the same connection shows when the coordinator has heard that status.
    answerCall(await next('call'), { name });
    await coordinator.says(RegExp(`${name} has joined`));
  }
  assert.doesNotMatch(coordinator.stderr, /mock has gone/);
  job.giveUp();
  await coordinator.says(/mock has gone/);
  assert.equal(await coordinator.kill('SIGINT'), 1);
  assert.match(coordinator.stderr, /the same command goes on/);
});

test('a worker keeps sending its status during a job, and gives the job up at Ctrl-C', async (t) => {
  const { server, workers } = await startCluster(t, 1);
  const { head } = await submit(t, server, encode({ head: { kind: 'call' } }));
  const endless = { kind: 'solve', mover_attacks: true, table_men: 0, nodes: 2_000_000_000 };
  const job = encode({ head: { ...head, ...endless, fen: answer('show').fen } });
  let statuses = 0;
  const reply = submit(t, server, job, () => statuses++);
  await until(() => statuses >= 2);
  assert.equal(await workers[0].kill('SIGINT'), 0);
  assert.match(workers[0].stderr, /the same command joins again/);
  assert.equal(await reply, null);
});

test('the games are the same after a worker, the server and the coordinator are killed', async (t) => {
  const grows = (size = sizeOf('killed.data')) => until(() => sizeOf('killed.data') > size);
  const { server, workers } = await startCluster(t, 2);
  const args = [...PLAY, '--out=killed.data'];
  const first = start(t, server, ...args, '--positions=1000000');
  await grows();
  await workers[0].kill();
  await server.kill();
  await startServer(t, server.port);
  await first.says(/answers/);
  await grows();
  await first.kill();
  startWorker(t, server, '--threads=2');
  const positions = `--positions=${Math.round(sizeOf('killed.data') / 29) + 5000}`;
  await start(t, server, ...args, positions).answer();
  answer(...PLAY, '--out=calm.data', positions);
  assert.deepEqual(bytesOf('killed.data'), bytesOf('calm.data'));
});

test('a search outlasts the server, and goes on after Ctrl-C, also without a cluster', async (t) => {
  const { server } = await startCluster(t, 1);
  const coordinator = start(t, server, ...SOLVE);
  await coordinator.says(/joined/);
  await server.kill();
  await startServer(t, server.port);
  await coordinator.says(/answers[^]*joined[^]*[1-9]\d* M nodes/);
  await coordinator.kill('SIGINT');
  const stopped = await coordinator.answer();
  const resume = [...SOLVE, '--nodes=1', '--checkpoint', coordinator.stderr.match(/'(.*)'/)[1]];
  const resumed = answer(...resume);
  assert.ok(resumed.nodes > stopped.nodes);
  assert.ok(resumed.standings.some(({ to_win }) => to_win > 1));
  assert.equal((await start(t, server, ...resume).answer()).remote_jobs, 1);
});

test('training sends each network to the workers', async (t) => {
  const { server } = await startCluster(t, 1);
  const small = ['--nodes=20', '--positions=1500', '--seed=3', '--threads=1'];
  const train = (...args) => start(t, server, 'train', ...small, ...args).answer();
  assert.equal((await train('all', '--out=bred', '--generations=2')).remote_jobs, 2);
  assert.ok(existsSync(join(scratch, 'bred/2.nnue')));
  await train('play', '--out=own.data', '--network=bred/2.nnue');
  await train('play', '--out=built-in.data');
  assert.notDeepEqual(bytesOf('own.data'), bytesOf('built-in.data'));
});

test('a bad address is refused, and a server that is not there is given up', async (t) => {
  for (const address of ['localhost', ':4730', 'localhost:0', 'localhost:99999', 'a:1/b']) {
    const { status, stderr } = run(['worker', `--cluster=${address}`]);
    assert.equal(status, 2);
    assert.match(stderr, /--cluster: expected HOST:PORT/);
  }
  const absent = { port: await freePort() };
  const commands = [['worker'], SOLVE, [...PLAY, '--out=none.data']];
  for (const program of commands.map((args) => start(t, absent, ...args))) {
    assert.equal(await program.ended, 1);
    assert.match(program.stderr, /cannot reach the job server at 127.0.0.1:\d+, after \d+ tries/);
  }
});
