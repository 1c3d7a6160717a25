import assert from 'node:assert/strict';
import { openSync } from 'node:fs';
import { test } from 'node:test';
import { answer, answers, output, parseLines, run, tremendousFen } from '../support/tremolo.js';

test('every command has help with an example', () => {
  for (const command of [
    'show',
    'replay',
    'perft',
    'analyse',
    'bench',
    'uci',
    'play',
    'match',
    'mate',
    'train',
    'puzzles',
  ]) {
    assert.match(output(['--help']), new RegExp(`^  ${command} `, 'm'));
    assert.match(output([command, '--help']), new RegExp(`Example:\n.*tremolo ${command}`));
  }
});

test('a fault gets one line, and the exit status of its kind', () => {
  const faults = [
    [['show', '--fen', '8/8 w'], 1, /FEN: board/],
    [['show', '--moves', 'e3 b5 a3'], 1, /move 3 .*a3.*you must capture: Bxb5/],
    [['show', '--moves', 'e3\x1b[2J'], 1, /e3\?\[2J/],
    [['analyse', '--variant=tremendous', '--fen=k7/8/8/8/8/8/8/K7 w'], 1, /16 ranks, not 8/],
    [['replay', 'missing.pgn'], 1, /missing.pgn: No such file/],
    [['replay', '.'], 1, /Is a directory/],
    [['replay', '-'], 1, /holds no game/],
    [['replay', '--encoding=nonsense', '-'], 2, /--encoding.*nonsense/],
    [['replay'], 2, /name a PGN file/],
    [['show', '--variant', 'atomic'], 2, /--variant.*"atomic"/],
    [['show', '--language', 'french'], 2, /--language.*"french"/],
    [['show', '--variant=italian', '--moves=e4 d5 e6 Bb5'], 1, /series 3, move 1 \(Bb5\): a check/],
    [['show', '--antichess960', '960'], 2, /0 to 959/],
    [['show', '--frobnicate'], 2, /--frobnicate/],
    [['show', '--moves', 'e3', 'b5'], 2, /unexpected "b5"/],
    [['perft'], 2, /--depth/],
    [['perft', '--depth', '-1'], 2, /--depth.*"-1"/],
    [['analyse', '--time', 'nan'], 2, /--time/],
    [['play', '--level', '9'], 2, /--level/],
    [['frobnicate'], 2, /unknown command/],
  ];
  for (const [args, status, message] of faults) {
    const result = run(args);
    assert.deepEqual([result.status, result.stdout], [status, ''], args.join(' '));
    assert.match(result.stderr, /^tremolo: .*\n$/);
    assert.match(result.stderr, message);
  }
});

test('output that cannot be written is a failure', () => {
  const result = run(['show'], '', { stdio: ['pipe', openSync('/dev/full', 'w'), 'pipe'] });
  assert.equal(result.status, 1);
  assert.match(result.stderr, /cannot write/);
});

test('show gives the whole state', () => {
  assert.deepEqual(answer('show', '--fen=8/8/8/1p6/8/2K5/8/8 w', '--moves=Kc4'), {
    fen: '8/8/8/1p6/2K5/8/8/8 b - - 1 1',
    result: '*',
    reason: null,
    draw_claim: null,
    draw_waived: false,
    can_win: { white: true, black: true },
    legal: [{ uci: 'b5c4', san: 'bxc4#' }],
  });
  assert.match(answer('show', '--antichess960=0', '--moves', '').fen, /^bbqnnrkr/);
  const late = `--fen=${tremendousFen('Ka1 Rb2 kp16', 'w - - 10 11')}`;
  assert.equal(answer('show', late).draw_claim, null);
  assert.equal(answer('show', late, '--ten-series').draw_claim, 'ten-series');
  assert.equal(answer('show', late, '--no-ten-series').draw_claim, null);
  const plain = output(['--variant', 'tremendous', 'show', '--moves', 'i7h9 f10e8']);
  assert.match(plain, /move 2 of 2/);
  assert.ok(plain.split('\n').every((line) => line.length <= 80 || line.startsWith('FEN')));
});

test('a FEN reads alike in each form that it is pasted in', () => {
  const board = '8/8/8/8/2k5/8/8/R7';
  const fen = `${board} w - - 99 80`;
  const joined = fen.replaceAll(' ', '_');
  for (const form of [
    `${board} w - - hmvc 99; fmvn 80;`,
    `${board} W - - id "hmvc 3; fmvn 4"; fmvn 80;bm Ra4+;\thmvc 99`,
    `${fen} hmvc 99;`,
    `${fen} id long_hmvc_test; c0 fmvn;`,
    `${board}[] w - - 99 80`,
    `${board}/ w - - 99 80`,
    joined,
    `https://lichess.org/analysis/antichess/${joined}?color=white`,
    `example.org/editor?${new URLSearchParams({ variant: 'losing', fen, flip: 1 })}`,
    encodeURIComponent(fen),
    `FEN: ${fen}`,
    `[FEN "${fen}"]`,
    `“${fen}”`,
  ])
    assert.equal(answer('show', '--fen', form).fen, fen, form);

  const epd = `${board} w - - hmvc 99; fmvn 80;`;
  assert.equal(answer('solve', '--tables=none', '--fen', epd).verdict, 'draw');
  assert.equal(
    answers(['replay', '-'], `[FEN "${board}[]_w_-_- hmvc 99; fmvn 80;"] *`)[0].fen,
    fen,
  );
  assert.match(output(['uci'], `position fen ${joined}\ngo depth 1\n`), /^bestmove a1/m);
  const series = answer(
    'show',
    '--variant=italian',
    '--fen=7k/8/8/8/8/8/8/KR6 w - - fmvn 5; hmvc 4;',
  );
  assert.match(series.fen, / w - - 4 5$/);

  for (const [form, message] of [
    [`${board} w - - hmvc many;`, /hmvc: clock: expected a number .*"many"/],
    [`${board} w - - 0 1 hmvc 99;`, /clock: it is given as both 0 and 99/],
    [`${board}[Qn] w`, /pieces in hand/],
  ])
    assert.match(run(['show', '--fen', form]).stderr, message);
});

test('perft divides', () => {
  const args = ['perft', '--depth=2', '--divide', '--fen=k7/8/8/8/8/8/P7/8 w'];
  assert.equal(output(args), 'a2a3: 3\na2a4: 3\n6\n');
  assert.deepEqual(answer(...args), { depth: 2, nodes: 6, divide: { a2a3: 3, a2a4: 3 } });
});

test('replay reports a bad game, and goes on', () => {
  const pgn = '1. e3 b5 2. a3 *\n\n[Variant "Caf\xe9"]\n\n1. e4 *\n\n1. c4 1-0';
  const result = run(['replay', '--json', '-'], Buffer.from(pgn, 'latin1'));
  const [illegal, foreign, good] = parseLines(result.stdout);
  assert.equal(result.status, 1);
  assert.match(illegal.error, /game 1, line 1: move 2. a3/);
  assert.match(foreign.error, /"Caf\ufffd"/);
  assert.deepEqual([good.plies, good.result, good.declared, good.error], [1, '*', '1-0', null]);
});

test('replay keeps names as bytes, unless told their encoding', () => {
  const pgn = '\ufeff[White "Müller"]\n1. e3 *';
  const latin1 = Buffer.from(pgn.slice(1), 'latin1');
  assert.match(run(['replay', '--pgn', '-'], latin1).bytes.toString('latin1'), /"Müller"/);
  assert.match(output(['replay', '--pgn', '--encoding=latin1', '-'], latin1), /"Müller"/);
  const utf16 = Buffer.from(pgn, 'utf16le');
  assert.match(output(['replay', '--pgn', '--encoding=UTF-16', '-'], utf16), /"Müller"/);
  assert.match(run(['replay', '-'], utf16).stderr, /--encoding UTF-16/);
});

test('the Variant tag decides, and then --variant', () => {
  const games = answers(
    ['replay', '--variant=tremendous', '-'],
    '1. Nih9 *\n[Variant "GiveAway"] e3',
  );
  const ranks = games.map((game) => game.fen.split('/').length);
  assert.deepEqual(ranks, [16, 8]);
});

test('replay warns of a Result tag that the moves contradict', () => {
  const { stdout, stderr } = run(['replay', '--json', '-'], '[Result "1-0"] e3 0 - 1\n1. c4 1-0');
  assert.deepEqual(
    parseLines(stdout).map((game) => game.declared),
    ['1-0', '1-0'],
  );
  assert.match(
    stderr,
    /^tremolo: warning: .*game 1: the Result tag says 1-0, but the moves end with 0-1.*\n$/,
  );
});

test('replay warns of a won game that stops inside a series', () => {
  const { stderr } = run(['replay', '--variant=italian', '-'], '1. e4 2. e5 1-0\n1. e4 2. e5 *');
  assert.match(stderr, /^tremolo: warning: .*game 1: .* series 2 ends after 1 of its 2 moves\n$/);
});

test('--language picks the piece letters of files and of --moves', () => {
  const flags = ['--variant=italian', '--fen=7k/8/8/8/8/8/R7/2K5 w - - 0 3'];
  for (const [language, board] of [
    ['english', '7k/8/8/8/8/8/1R6/2K5'],
    ['it', '7k/8/8/8/8/8/RK6/8'],
  ]) {
    const fen = `${board} w - - 1 3 1`;
    assert.equal(answers(['replay', ...flags, `--language=${language}`, '-'], '3 Rb2')[0].fen, fen);
    assert.equal(answer('show', ...flags, `--language=${language}`, '--moves=Rb2').fen, fen);
  }
});

test('analyse is repeatable, and gives a whole turn', () => {
  const losing = ['analyse', '--nodes=20000', '--lines=3'];
  const { moves, lines, nodes } = answer(...losing);
  assert.deepEqual([moves.length, nodes], [1, 20000]);
  assert.equal(new Set(lines.map((line) => line.moves[0])).size, 3);
  assert.equal(output(losing), output(losing));

  const opening = ['--variant=tremendous', '--moves=i7h9 f10e8 e8f10 h9i7'];
  const series = answer('analyse', '--nodes=5000', ...opening).moves;
  assert.match(answer('show', opening[0], [opening[1], ...series].join(' ')).fen, / b - - \d 4$/);
  assert.deepEqual(answer('analyse', '--fen=8/8/8/8/8/8/8/k7 w').moves, []);
});

test('analyse says when a series allows mate, and shows it', () => {
  const analyse = (...flags) =>
    output(['analyse', '--variant=scottish', '--nodes=20000', ...flags]);
  assert.match(analyse('--moves=e4 e5 Ke7'), /^The last series allows mate.*wins in 1: .*#/s);
  assert.doesNotMatch(analyse('--moves=e4 e5 Ke7 Qh5'), /allows mate/);
  assert.match(
    analyse('--fen=7k/R7/8/8/8/8/8/KR6 b - - 0 2'),
    /^allows mate: K\w+ K\w+\n {2}the mate: .*#$/m,
  );
});
