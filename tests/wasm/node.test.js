// The npm package under Node.js, as a command and as a module, against the build for this machine.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { test } from 'node:test';
import { testEngine } from '../support/engine.js';
import { output, scratch } from '../support/tremolo.js';
import { COMMAND, PACKAGE } from './installed.js';

writeFileSync(join(scratch, 'client.js'), "export * from 'tremolo-engine';");
const { startEngine } = await import(join(scratch, 'client.js'));

async function start(t, options) {
  const engine = await startEngine(options);
  t.after(() => engine.terminate());
  return engine;
}

const say = (input) => execFileSync(COMMAND, ['--seed=1'], { input, encoding: 'utf8' });
const lastInfos = (said) => said.replace(/ nps \d+ time \d+/g, '').match(/^.*\nbestmove.*/gm);

testEngine([COMMAND], undefined, { hasBuiltInProofs: false });

test('longer searches end as on this machine', () => {
  const input = ['losing', 'tremendous', 'italian', 'scottish']
    .map((name) => `setoption name UCI_Variant value ${name}\nucinewgame\ngo nodes 200000\n`)
    .join('');
  assert.equal(lastInfos(say(input)).length, 4);
  assert.deepEqual(lastInfos(say(input)), lastInfos(output(['--seed=1'], input)));
});

test('a Hash that WebAssembly cannot give is an error, and the engine plays on', () => {
  // In 32 bits the bytes of 4096 and 4097 MB would count as 0 and 1 MB.
  for (const [variant, megabytes] of [
    ['losing', 2047],
    ['losing', 4096],
    ['losing', 4097],
    ['tremendous', 1048576],
  ]) {
    const options = `setoption name UCI_Variant value ${variant}\nsetoption name Hash value`;
    const complaint = `info string error: cannot allocate ${megabytes} MB of hash; using 16 MB`;
    assert.match(
      say(`${options} ${megabytes}\nisready\ngo nodes 99\n`),
      RegExp(`^${complaint}\nreadyok\n[^]*bestmove \\w`),
    );
  }
});

test('a search that is done waits for stop or ponderhit', async (t) => {
  const engine = await start(t);
  for (const [go, release] of [
    ['go infinite depth 1', 'stop'],
    ['go ponder depth 1', 'ponderhit'],
  ]) {
    await engine.ask(go, 'info depth 1');
    assert.doesNotMatch((await engine.ask('isready', 'readyok')).join(), /bestmove/);
    assert.match((await engine.ask(release, 'bestmove')).at(-1), /^bestmove \w/);
  }
});

test('a running search hears ponderhit, and answers stop before the next isready', async (t) => {
  const engine = await start(t);
  await engine.ask('go ponder movetime 1', 'info depth');
  assert.match((await engine.ask('ponderhit', 'bestmove')).at(-1), /^bestmove \w/);
  const said = await engine.ask('go infinite\nstop\nisready', 'readyok');
  assert.match(said.at(-2), /^bestmove \w/);
});

test('an endless search ends at the next go, at quit, and with the input', () => {
  assert.equal(lastInfos(say('go infinite\ngo infinite\n')).length, 2);
  assert.equal(lastInfos(say('go movetime 99999999\nquit\ngo depth 1\n')).length, 1);
  assert.doesNotMatch(say('go perft 99\nstop\n'), /Nodes searched/);
});

test('each question gets its own answer, also after more input than is buffered', async (t) => {
  const engine = await start(t);
  engine.send(`debug ${'x'.repeat(300_000)}`);
  const answers = ['e2e3', 'g1h3'].map((move) =>
    engine.ask(`go depth 2 searchmoves ${move}`, 'bestmove'),
  );
  const ended = engine.close();
  const moves = (await Promise.all(answers)).map((lines) => lines.at(-1).split(' ')[1]);
  assert.deepEqual(moves, ['e2e3', 'g1h3']);
  assert.equal(await ended, 0);
  await assert.rejects(engine.ask('isready', 'readyok'), /has ended/);
});

test('a question fails if the engine ends first', async (t) => {
  const warnings = [];
  const engine = await start(t, { args: ['--fast'], onWarning: (line) => warnings.push(line) });
  await assert.rejects(engine.ask('uci', 'uciok'), /ended/);
  assert.equal(await engine.ended, 2);
  assert.match(warnings.join(), /unknown flag "--fast"/);
});

test('a damaged or missing tremolo-engine.wasm is named', () => {
  const copy = join(scratch, 'copy');
  cpSync(PACKAGE, copy, { recursive: true });
  for (const spoil of [(path) => truncateSync(path, 9999), rmSync]) {
    spoil(join(copy, 'tremolo-engine.wasm'));
    const { status, stderr } = spawnSync('node', [join(copy, 'cli.js')], { encoding: 'utf8' });
    assert.equal(status, 1);
    assert.match(stderr, /copy\/tremolo-engine\.wasm did not load: \w/);
  }
});

test('its types serve a strict project, and catch a mistake', () => {
  const check = (call) => {
    const client = `import { type Engine, startEngine } from 'tremolo-engine';
      const engine: Engine = await startEngine({ onLine: (line) => line.length });
      export const lines: string[] = await engine.${call};`;
    writeFileSync(join(scratch, 'typed.ts'), client);
    const flags = ['--strict', '--noEmit', '--module', 'node16', '--target', 'es2022', 'typed.ts'];
    return String(spawnSync(resolve('node_modules/.bin/tsc'), flags, { cwd: scratch }).stdout);
  };
  assert.equal(check("ask('uci', 'uciok')"), '');
  assert.match(check("ask('uci')"), /Expected 2 arguments/);
});
