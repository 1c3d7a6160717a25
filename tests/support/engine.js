// What any build of tremolo-engine must do, with `tremolo uci` of the same source as the reference.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { before, test } from 'node:test';
import { answer, output, scratch, startEngine } from './tremolo.js';

const VARIANTS = ['losing', 'tremendous', 'italian', 'scottish'];
const FOLDER = 'Données de Łukasz 象棋';
const timeout = 120_000;
const ROOK_ENDING = 'position fen 8/8/8/3k4/8/8/8/R7 w - - 0 1';

const script = (lines, end = '\n') => lines.map((line) => line + end).join('');
const setting = (name, value) => `setoption name ${name} value ${value}`;

// Whether a round's "info" is sent depends on the clock, so only the last of a search counts.
const conclusions = (said) =>
  said
    .replace(/ nps \d+ time \d+/g, '')
    .split('\n')
    .filter((line, i, all) => !(line.startsWith('info depth') && /^info depth/.test(all[i + 1])));

// `command` starts the engine, and `pathOf` gives a path of this machine as the engine would see it.
export function testEngine(command, pathOf = (path) => path, { hasBuiltInProofs = true } = {}) {
  const run = (args, input, env) => {
    const options = { input, cwd: scratch, encoding: 'utf8', env: { ...process.env, ...env } };
    const result = spawnSync(command[0], [...command.slice(1), ...args], { ...options, timeout });
    assert.ifError(result.error);
    return result;
  };
  const say = (lines, env, end) => {
    const { status, stdout, stderr } = run(['--seed=1'], script(lines, end), env);
    assert.equal(status, 0, stderr);
    return stdout;
  };
  const sayAsReference = (lines) => {
    const said = say(lines);
    assert.deepEqual(conclusions(said), conclusions(output(['--seed=1'], script(lines))));
    return said;
  };
  const inFolder = (...names) => join(scratch, FOLDER, ...names);

  before(() => {
    mkdirSync(inFolder());
    output(['tables', 'build', '--men=2', `--dir=${inFolder('tables')}`]);
    const places = [`--proof=${inFolder('é.proof')}`, `--store=${inFolder('store')}`];
    output(['solve', '--moves=e4', '--nodes=9999999', '--tables=none', ...places]);
  });

  test('bench counts the nodes that tremolo does', () => {
    for (const variant of VARIANTS) {
      const { nodes } = JSON.parse(run(['bench', '--json', '--variant', variant]).stdout);
      assert.equal(nodes, answer('bench', `--variant=${variant}`).nodes, variant);
    }
  });

  test('it declares and plays what tremolo does, in every variant', () => {
    const searches = VARIANTS.flatMap((name) => [setting('UCI_Variant', name), 'go nodes 3000']);
    assert.equal(sayAsReference(['uci', ...searches]).match(/^bestmove \w/gm).length, 4);
  });

  test('lines may end with CRLF, and hold any byte', () => {
    const lines = [setting('MultiPV', 2), '\x1a', 'position startpos moves e2e3', 'go depth 3'];
    const said = say(lines, {}, '\r\n');
    assert.deepEqual(conclusions(said), conclusions(say(lines)));
    assert.match(said, /^info string error: unknown command "\?"\n[^\r]*multipv 2[^\r]*bestmove/);
  });

  test('it reads tables, proofs and networks from a path with spaces and accents', () => {
    const afterE4 = 'position startpos moves e2e4';
    for (const [option, name, position] of [
      ['TablesPath', 'tables', ROOK_ENDING],
      ['ProofFile', 'é.proof', afterE4],
      ['StorePath', 'store', afterE4],
    ]) {
      const go = [position, 'go nodes 1'];
      assert.match(say(go), /score cp/, option);
      assert.match(say([setting(option, pathOf(inFolder(name))), ...go]), /score mate \d/, option);
      sayAsReference([setting(option, `${FOLDER}/${name}`), ...go]);
    }
    cpSync(resolve('assets/losing.nnue'), inFolder('réseau'));
    assert.match(sayAsReference([setting('EvalFile', `${FOLDER}/réseau`)]), /from EvalFile/);
  });

  test(`it ${hasBuiltInProofs ? 'knows' : 'lacks'} the built-in proofs`, () => {
    const said = say(['position startpos moves e2e3 f7f6', 'go depth 1']);
    assert.match(said, hasBuiltInProofs ? /score mate \d/ : /score cp/);
  });

  test("it finds the user's tables", () => {
    cpSync(inFolder('tables'), inFolder('data/tremolo/tables'), { recursive: true });
    const env = { XDG_DATA_HOME: pathOf(inFolder('data')) };
    assert.match(say([ROOK_ENDING, 'go nodes 1'], env), /score mate \d/);
  });

  test('a missing or damaged file is named', () => {
    cpSync(inFolder('tables'), inFolder('damaged'), { recursive: true });
    cpSync(inFolder('store'), inFolder('bad store'), { recursive: true });
    const [index] = readdirSync(inFolder('bad store/own/index')).sort();
    for (const name of ['damaged/KvR.table', 'rubbish', `bad store/own/index/${index}`]) {
      writeFileSync(inFolder(name), 'rubbish');
    }
    for (const [option, name, complaint] of [
      ['TablesPath', 'damaged', /damaged\/KvR.table: this is no table/],
      ['TablesPath', 'nowhere', /nowhere has no full set/],
      ['StorePath', 'bad store', /bad store\/own\/index\/.*damaged/],
      ['ProofFile', 'nowhere', /nowhere: No such file/],
      ['ProofFile', 'rubbish', /rubbish: this is no proof/],
      ['ProofFile', 'tables', /tables: Is a directory/],
      ['EvalFile', 'rubbish', /rubbish: this is no network/],
      ['SeriesEvalFile', 'nowhere/else', /nowhere\/else: No such file/],
    ]) {
      const said = sayAsReference([
        setting(option, `${FOLDER}/${name}`),
        ROOK_ENDING,
        'go nodes 9',
      ]);
      assert.match(said, new RegExp(`error: .*${FOLDER}/${complaint.source}[^]*bestmove a1`));
    }
  });

  test('with threads it searches until it is stopped, and is heard meanwhile', async (t) => {
    const send = startEngine(t, [...command.slice(1), '--threads=2'], command[0]);
    for (const variant of ['losing', 'tremendous']) {
      const twice = 'go movetime 99999999\ngo movetime 99999999';
      const heard = await send(`${setting('UCI_Variant', variant)}\n${twice}\nisready`, 'readyok');
      assert.doesNotMatch(heard.join(), /bestmove|error/);
      assert.match((await send('stop', 'bestmove')).at(-1), /^bestmove \w/);
      assert.match((await send('', 'bestmove')).at(-1), /^bestmove \w/);
    }
  });

  test('each go gets one move, whichever commands follow it at once', () => {
    const searches = ['go depth 2', 'go infinite', 'go ponder depth 1', 'go ponder movetime 1'];
    const others = ['', 'stop', 'ponderhit', 'isready', 'ucinewgame'];
    const pairs = others.flatMap((first) => others.map((second) => [first, second]));
    const lines = searches.flatMap((go) => pairs.flatMap((pair) => [go, ...pair]));
    for (const end of [[], ['quit']]) {
      const said = say([setting('Hash', 1), ...lines, ...end]);
      assert.equal(said.match(/^bestmove \w/gm).length, searches.length * pairs.length);
      assert.equal(said.match(/^readyok/gm).length, lines.filter((l) => l === 'isready').length);
    }
  });

  test('bad arguments are named', () => {
    for (const [args, complaint] of [
      [['--hash=-1'], /--hash: expected a whole number from 0 to/],
      [['--threads', '0'], /--threads: expected/],
      [['--seed=18446744073709551616'], /--seed: expected/],
      [['--nodes'], /--nodes needs a value/],
      [['--variant=échecs'], /--variant: .*"échecs"/],
      [['--ten-series', '--no-ten-series'], /contradict/],
      [['--fast'], /unknown flag "--fast"/],
      [['solve'], /unexpected "solve"/],
    ]) {
      const { status, stderr } = run(args);
      assert.equal(status, 2, args[0]);
      assert.match(stderr, complaint);
    }
    assert.equal(run(['--version']).stdout, output(['--version']));
  });
}
