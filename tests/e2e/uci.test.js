import assert from 'node:assert/strict';
import { test } from 'node:test';
import { answer, output, startEngine, tremendousFen } from '../support/tremolo.js';

const hasBestMove = (lines) => lines.some((line) => line.startsWith('bestmove'));

test("lichess-bot's options are declared and accepted", async (t) => {
  const send = startEngine(t, ['--hash=2']);
  const declared = (await send('uci', 'uciok')).join('\n');
  const options = {
    'Move Overhead': 100,
    Threads: 64,
    Hash: 8,
    SyzygyPath: './no where/',
    UCI_ShowWDL: true,
    MultiPV: 2,
    Ponder: true,
    'Skill Level': 20,
    UCI_AnalyseMode: true,
    UCI_Chess960: true,
  };
  for (const [name, value] of Object.entries(options)) {
    assert.ok(declared.includes(`option name ${name} type`), name);
    const replies = await send(`setoption name ${name} value ${value}\nisready`, 'readyok');
    assert.doesNotMatch(replies.join('\n'), /error/);
  }
  assert.match(
    declared,
    /UCI_Variant type combo default antichess var antichess var tremendous var italian var scottish var giveaway var suicide$/m,
  );
  const replies = await send('position startpos moves\ngo depth 2 searchmoves 0000', 'bestmove');
  assert.match(replies.at(-2), /multipv 2/);
});

test('the variant may be set before or after a new game', async (t) => {
  const send = startEngine(t);
  const variant = 'setoption name UCI_Variant value';
  const series = 'position startpos moves i7h9\ngo nodes 500';
  for (const opening of [
    `${variant} tremendous\nucinewgame`,
    `ucinewgame\n${variant} tremendous`,
  ]) {
    assert.match((await send(`${opening}\n${series}`, 'bestmove')).at(-1), /^bestmove \w+,\w+$/);
    const losing = await send(`${variant} antichess\ngo depth 1`, 'bestmove');
    assert.match(losing.at(-1), /^bestmove [a-h][12][a-h][34]/);
  }
});

test('a bad variant or position gets an error and no move', async (t) => {
  const send = startEngine(t);
  const faults = [
    'position fen 8/8 w',
    'position startpos moves e2e3 e2e4',
    'position',
    `position startpos moves ${'g1f3 '.repeat(2 ** 21)}`,
    'position startpos\nsetoption name UCI_Variant value atomic',
  ];
  for (const fault of faults) {
    const replies = await send(`${fault}\ngo depth 1`, 'bestmove');
    assert.match(replies.at(-2), /^info string error/);
    assert.equal(replies.at(-1), 'bestmove (none)');
  }
});

test('unknown input never ends the engine', async (t) => {
  const send = startEngine(t);
  const noise = ['xyzzy quit', '\0\xff', '', 'stop', 'ponderhit', 'setoption', 'debug on'];
  await send(`${noise.join('\r\n')}\nsetoption name Hash value -5\nisready`, 'readyok');
  assert.match((await send('go depth x nodes 9 what', 'bestmove')).at(-1), /^bestmove [a-h]/);
});

test('under ponder and infinite even an only move waits', async (t) => {
  const send = startEngine(t);
  for (const [mode, release] of [
    ['ponder', 'ponderhit'],
    ['ponder', 'stop'],
    ['infinite', 'stop'],
  ]) {
    const go = `position startpos moves e2e3 b7b5\ngo ${mode} depth 1`;
    assert.ok(!hasBestMove([...(await send(go, 'info')), ...(await send('isready', 'readyok'))]));
    assert.match((await send(release, 'bestmove')).at(-1), /^bestmove f1b5/);
  }
});

test('a second go waits its turn, and the client is still heard', async (t) => {
  const send = startEngine(t);
  const second = 'position startpos moves e2e3 b7b5\ngo depth 99';
  assert.ok(!hasBestMove(await send(`go movetime 99999999\n${second}\nisready`, 'readyok')));
  assert.doesNotMatch((await send('stop', 'bestmove')).at(-1), /f1b5/);
  assert.match((await send('', 'bestmove')).at(-1), /^bestmove f1b5/);
  assert.equal(output([], 'go nodes 2000\r'.repeat(3)).match(/^bestmove/gm).length, 3);
});

test('a line past the limit is refused, and the next is read', () => {
  const answers = output([], `position ${'x'.repeat(2 ** 24)}\ngo nodes 1\n`);
  assert.match(answers, /^.*longer than 8 MB\n.*error: position.*\nbestmove \(none\)\n$/);
});

test('a long series can be stopped, and is whole', async (t) => {
  const send = startEngine(t, ['--variant=tremendous']);
  const fen = tremendousFen('Ka1 Nb1 kp16 nh9', 'w - - 0 300');
  assert.ok(!hasBestMove(await send(`position fen ${fen}\ngo infinite\nisready`, 'readyok')));
  const moves = (await send('stop', 'bestmove')).at(-1).split(' ')[1];
  assert.match(answer('show', '--fen', fen, '--moves', moves).fen, / b - - \d 301$/);
});

test('a progressive series is played by its own rules', () => {
  const fen = '7k/6pp/8/8/8/8/8/R3K3 w Q - 0 3';
  for (const variant of ['italian', 'scottish']) {
    const go = `setoption name UCI_Variant value ${variant}\nposition fen ${fen} moves e1c1\ngo nodes 20000\n`;
    const moves = /^bestmove (\S+)/m.exec(output([], go))[1];
    const { result } = answer('show', '--variant', variant, '--fen', fen, `--moves=O-O-O ${moves}`);
    assert.equal(result, '1-0');
  }
});

test('go obeys searchmoves, mate and perft', () => {
  assert.match(output([], 'go depth 3 searchmoves h2h4 nodes 900\n'), /^bestmove h2h4/m);
  assert.match(output([], 'position fen 8/8/8/1p6/8/2K5/8/8 w\ngo mate 1\n'), /score mate 1 /);
  assert.match(output([], 'position fen 8/8/8/1p6/2K5/8/8/8 b\ngo mate 1\n'), /score mate -1 /);
  assert.match(output([], 'go perft 3\n'), /^Nodes searched: 8067$/m);
});

test('a finished position gets its score, in which mate 0 is a loss', () => {
  const endings = [
    ['antichess', '8/8/8/8/8/8/8/k7 w', 'mate 1 wdl 1000 0 0'],
    ['antichess', '8/8/8/p7/P7/8/8/8 b', 'mate 1 wdl 1000 0 0'],
    ['antichess', '8/8/8/8/8/8/8/k7 b', 'mate 0 wdl 0 0 1000'],
    ['italian', 'k7/1Q6/1K6/8/8/8/8/8 b - - 0 2', 'mate 0'],
    ['italian', 'k7/2Q5/1K6/8/8/8/8/8 b - - 0 2', 'cp 0'],
  ];
  for (const [variant, fen, score] of endings) {
    const options = `setoption name UCI_ShowWDL value true\nsetoption name UCI_Variant value ${variant}`;
    const replies = output([], `${options}\nposition fen ${fen}\ngo\n`);
    assert.equal(replies, `info depth 0 score ${score}\nbestmove (none)\n`);
  }
});

test('under the names giveaway and suicide, a client may castle', () => {
  const ask = (variant, position) =>
    output(
      [],
      `setoption name UCI_Variant value ${variant}\nposition fen ${position}\ngo perft 2\n`,
    );
  const start = 'r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R w KQkq - 0 1';
  const castled = ask('antichess', '2kr3r/pppppppp/8/8/8/8/PPPPPPPP/R4RK1 w');
  assert.match(castled, /^g1h1: /m);
  assert.equal(ask('giveaway', `${start} moves e1g1 e8c8`), castled);
  assert.equal(ask('suicide', `${start} moves e1g1 e8c8`), castled);
  assert.match(ask('antichess', `${start} moves e1g1`), /error: position: move 1/);
  for (const hindered of ['k7/8/8/8/8/8/8/RN2K3', 'k7/8/8/8/8/8/4p3/R3K3', 'k7/8/8/8/8/8/8/4K3']) {
    assert.match(ask('giveaway', `${hindered} w Q - 0 1 moves e1c1`), /error: position: move 1/);
  }
});

test('the last info is sent again after ponderhit, and never that of another search', async (t) => {
  const send = startEngine(t);
  for (const moves of ['e2e3 b7b5', 'e2e3']) {
    const pondered = await send(`position startpos moves ${moves}\ngo ponder depth 1`, 'info');
    const lines = [...pondered, ...(await send('ponderhit', 'bestmove'))];
    assert.ok(lines.some((line, i) => line === lines[i + 1]));
  }
  const replies = await send(
    'position startpos moves g2g3 b7b6\ngo ponder depth 1\nponderhit',
    'bestmove',
  );
  for (const line of replies.slice(0, -1)) assert.match(line, / pv [a-h][1-3]/);
});

test('Ten Series follows the variant until it is set', () => {
  assert.match(
    output([], 'uci\n'),
    /name Ten Series type combo default auto var auto var true var false/,
  );
  assert.match(
    output(['uci', '--ten-series'], 'uci\n'),
    /name Ten Series type combo default true /,
  );
  const isDrawn = (variant, ...values) => {
    const fields = 'w - - 9 1';
    const fen =
      variant === 'italian'
        ? `7n/8/8/4k3/8/8/8/KR6 ${fields}`
        : tremendousFen('Ka1 Qb1 kh9', fields);
    const lines = values.map((value) => `setoption name Ten Series value ${value}\n`).join('');
    const go = `setoption name UCI_Variant value ${variant}\nposition fen ${fen}\ngo nodes 2000\n`;
    return / score cp 0 .*\nbestmove/.test(output([], lines + go));
  };
  assert.deepEqual([isDrawn('tremendous'), isDrawn('italian')], [false, true]);
  assert.deepEqual([isDrawn('tremendous', true), isDrawn('italian', false)], [true, false]);
  assert.equal(isDrawn('tremendous', true, 'auto'), false);
});

test('a drawn position still gets a move', () => {
  for (const fen of ['k7/8/8/8/8/8/8/K7 w - - 120 90', 'b7/8/8/8/8/8/8/B7 w']) {
    assert.match(output([], `position fen ${fen}\ngo depth 3\n`), /score cp 0 .*\nbestmove a1/);
  }
});

test('UCI_ShowWDL gives the chances that analyse gives', () => {
  const ask = (fen) =>
    output([], `setoption name UCI_ShowWDL value true\nposition fen ${fen}\ngo depth 3\n`);
  assert.match(ask('8/8/8/1p6/8/2K5/8/8 w'), /^info depth.* mate 1 wdl 1000 0 0 /);
  assert.match(ask('8/8/8/1p6/2K5/8/8/8 b'), / wdl 0 0 1000 /);
  assert.match(ask('b7/8/8/8/8/8/8/B7 w'), / wdl 0 1000 0 /);
  const fen = 'rnbqkbnr/pppp1ppp/4p3/8/8/4P3/PPPP1PPP/RNBQKBNR w';
  const { score, chances } = answer('analyse', '--depth=3', '--threads=1', '--fen', fen);
  const { win, draw, loss } = chances;
  assert.ok(ask(fen).includes(` wdl ${win} ${draw} ${loss} `));
  assert.equal(win + draw + loss, 1000);
  assert.ok(Math.abs(win + draw / 2 - 1000 / (1 + Math.exp(-score / 200))) < 2);
  assert.doesNotMatch(output([], 'go depth 1\n'), /wdl/);
});

test('draws are likelier with fewer men', () => {
  const ask = (fen) =>
    answer('analyse', '--nodes=3000', '--threads=1', '--tables=none', '--fen', fen);
  assert.ok(ask('rnbqkbnr/pppp1ppp/4p3/8/8/4P3/PPPP1PPP/RNBQKBNR w').chances.draw < 350);
  assert.ok(ask('k6k/8/8/8/8/8/8/K6K w').chances.draw > 800);
});

const lastInfo = (...lines) =>
  output([], `${lines.join('\n')}\n`)
    .match(/^info depth.*/gm)
    .at(-1);
const WON_BY_BLACK = ['position startpos moves e2e4', 'go nodes 400000'];

test('a weak level knows nothing of what a strong one found', () => {
  assert.match(lastInfo(...WON_BY_BLACK), /score mate/);
  const weakened = ['setoption name Skill Level value 6', 'go nodes 100000'];
  assert.match(lastInfo(...WON_BY_BLACK, ...weakened), /score cp/);
});

test('an announced win is kept when there is no time to find it again', () => {
  assert.match(lastInfo(...WON_BY_BLACK, 'go nodes 1'), /score mate \d/);
});

test('games open differently, unless a seed or an option says not to', async (t) => {
  const openings = async (args, option, time = 'movetime 100000000') => {
    const send = startEngine(t, args);
    if (option) await send(`setoption name ${option}\nisready`, 'readyok');
    const seen = new Set();
    for (let game = 0; game < 30; game++) {
      let moves = '';
      await send('ucinewgame\nisready', 'readyok');
      for (let ply = 0; ply < 4; ply++) {
        const replies = await send(
          `position startpos moves${moves}\ngo nodes 2000 ${time}`,
          'bestmove',
        );
        assert.doesNotMatch(replies.join('\n'), /multipv 2/);
        moves += ` ${replies.at(-1).split(' ')[1]}`;
      }
      seen.add(moves);
    }
    return seen.size;
  };
  assert.ok((await openings([])) > 1);
  assert.equal(await openings(['--seed=3']), 1);
  assert.equal(await openings([], null, ''), 1);
  assert.equal(await openings([], 'Varied Openings value false'), 1);
  assert.equal(await openings([], 'UCI_AnalyseMode value true'), 1);
});

test('flags preset their options', async (t) => {
  const declared = (await startEngine(t, ['--hash=2', '--threads=3'])('uci', 'uciok')).join('\n');
  assert.match(declared, /name Hash type spin default 2 /);
  assert.match(declared, /name Threads type spin default 3 /);
});
