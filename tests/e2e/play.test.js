import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { setTimeout as sleep } from 'node:timers/promises';
import { TREMOLO, answer, output, run, scratch, tremendousFen } from '../support/tremolo.js';

const play = (args, ...lines) =>
  output(['play', '--seed=1', '--nodes=2000', ...args], `${lines.join('\n')}\n`);
const lastLine = (text) => text.trimEnd().split('\n').at(-1);
const SMALL = `--fen=${tremendousFen('Ka1 Rb2 Rc3 kh16 nh9', 'w - - 0 3')}`;

for (const [variant, color] of [
  ['losing', 'white'],
  ['tremendous', 'black'],
  ['italian', 'white'],
  ['scottish', 'black'],
]) {
  test(`a whole game of ${variant} as ${color}, saved and loaded at every turn`, () => {
    const file = `${variant}.pgn`;
    let screen = play([`--variant=${variant}`, `--color=${color}`], `save ${file}`, 'hint');
    while (!screen.includes('the game is over')) {
      const hint = screen.slice(screen.lastIndexOf('Hint:') + 5).replaceAll('\n', ' ');
      screen = play([`--load=${file}`], hint, `save ${file}`, 'hint');
    }
    const { result, declared, plies } = answer('replay', file);
    assert.match(screen, new RegExp(`^${declared}: (White wins|Black wins|Drawn) by `, 'm'));
    assert.ok(plies > 3 && [declared, '*'].includes(result));
  });
}

test('a refused move says why', () => {
  const losing = play(['--two-players', '--fen=7k/8/8/1p6/8/2N5/P7/5B2 w'], 'a3', 'what');
  assert.match(losing, /^a3: you must capture: Bxb5 or Nxb5$/m);
  assert.match(losing, /what: neither a move nor a command/);
  const series = play([SMALL], 'Rb4 Rb16');
  assert.match(series, /move 2 of 3\nRb16: a check is allowed only on move 3 of this series/);
});

test('a game in Italian letters is answered in them, and saved in English', () => {
  const flags = ['--two-players', '--language=italian'];
  const typed = '1 e4; 2 e5, Re7; 3 h4, Th3, Ta3';
  const screen = play([...flags, '--variant=scottish'], typed, 'moves', 'save letters.pgn');
  assert.match(screen, /Legal moves.* Cf6 .* Re8/s);
  const loaded = play([...flags, '--load=letters.pgn'], 'history');
  assert.equal(lastLine(loaded), '1. e4 2. e5 Ke7 3. h4 Rh3 Ra3 *');
});

test('a check ends a Scottish turn, which can be taken back', () => {
  const opening = ['--two-players', '--variant=scottish', '--moves=e4 d5 e6'];
  assert.match(play(opening, 'Bb5'), /Black to move: move 1 of 4, in check/);
  assert.equal(lastLine(play(opening, 'a3 Bb5', 'undo')), 'White to move: move 2 of 3');
});

test('the last move is marked, without colour in a pipe', () => {
  const screen = play(['--two-players'], 'e3', 'flip');
  assert.ok(screen.includes(' 3  .  .  .  . [P] .  .  .  3') && screen.includes('h  g  f'));
  assert.ok(!screen.includes('\x1b'));
});

test("undo takes back the player's move, with the engine's answer", () => {
  assert.equal(lastLine(play([], 'e3', 'undo', 'history')), '*');
  assert.match(lastLine(play(['--color=black'], 'undo')), /no move of yours/);
  assert.equal(lastLine(play([SMALL], 'Rb4 Rb5', 'undo', 'history')), '3. Rb4 *');
  assert.equal(lastLine(play([SMALL], 'Rb4 Rb5 Rb6', 'undo 2', 'history')), '3. Rb4 *');
  assert.equal(lastLine(play(['--two-players'], 'e3', 'resign', 'history')), '1. e3 1-0');
  assert.equal(lastLine(play(['--two-players'], 'e3', 'resign', 'undo', 'history')), '1. e3 *');
});

test('draws need no claim', () => {
  const shuffle = 'Nf3 Nf6 Ng1 Ng8';
  assert.match(play(['--two-players'], shuffle, shuffle), /1\/2-1\/2: Drawn by threefold/);
  const late = ['--two-players', `--fen=${tremendousFen('Ka1 Rb2 kh16', 'w - - 9 1')}`];
  assert.match(play([...late, '--ten-series'], 'Rb3'), /Drawn by ten series/);
  assert.doesNotMatch(play(late, 'Rb3', 'save off.pgn'), /Drawn/);
  assert.match(play(['--two-players', '--load=off.pgn']), /move 1 of 2/);
  play([...late, '--ten-series'], 'save on.pgn');
  assert.match(play(['--load=on.pgn'], 'Rb3'), /Drawn by ten series/);
});

test('a forced mate waives the ten-series draw', () => {
  const late = (piece) => [
    '--two-players',
    '--variant=italian',
    `--fen=8/7k/8/8/8/8/1${piece}6/K7 w - - 9 1`,
  ];
  assert.match(play(late('R'), 'Rb3'), /Drawn by ten series/);
  assert.doesNotMatch(play(late('Q'), 'Qb3'), /Drawn/);
});

test('after ten quiet series the engine takes a draw, unless it sees a win', () => {
  const offer = (men, clock, ...more) =>
    lastLine(
      play([`--fen=${tremendousFen(men, `w - - ${clock} 3`)}`, '--nodes=100000'], 'draw', ...more),
    );
  assert.equal(offer('Ka1 kh16 rb9', 9), 'the engine plays on');
  assert.equal(offer('Kh8 kh16 rb9', 10), '1/2-1/2: Drawn by agreement');
  assert.equal(offer('Kh8 kh16 rb9', 10, 'undo', 'history'), '*');
  assert.equal(offer('Ka1 kh16 qp2 qo9', 10), 'the engine sees a win, and plays on');
  assert.equal(lastLine(play(['--two-players'], 'e3', 'draw', 'history')), '1. e3 1/2-1/2');
});

test('a failed save or load loses nothing', () => {
  writeFileSync(`${scratch}/bad.pgn`, '1. e3 b5 2. a3 *\n1. c4 *');
  const before = readdirSync(scratch);
  const screen = play(
    ['--two-players'],
    'g3',
    'save no/x.pgn',
    'save .',
    'load bad.pgn',
    'history',
  );
  assert.equal(screen.match(/^not saved: /gm).length, 2);
  assert.match(screen, /bad.pgn: game 1, line 1: move 2. a3/);
  assert.equal(lastLine(screen), '1. g3 *');
  assert.deepEqual(readdirSync(scratch), before);
  assert.equal(lastLine(play(['--two-players'], 'load bad.pgn 2', 'history')), '1. c4 *');
});

test('in a pipe, save replaces nothing that holds more, and save! does', () => {
  const files = {
    'several.pgn': '1. e3 b5 *\n\n1. c4 *\n',
    'notes.txt': 'Buy milk.\n',
    'longer.pgn': '1. e3 b5 2. Bxb5 *\n',
    'letter.txt': 'Dear Ann,\nI would begin\n1. e3\nand see you on Monday.\n',
    'position.fen': '8/8/8/8/2k5/8/8/R7 w - - 0 1\n',
    'other.pgn': '[Event "Club final"]\n\n1. e4 0-1\n',
    'notes.pgn': '[Event "Study"]\n\n1. e3 { The only win that is known } *\n',
  };
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(`${scratch}/${name}`, text);
    const screen = play(['--two-players', '--load=several.pgn'], `save ${name}`);
    assert.match(lastLine(screen), /^not saved: .* holds .*; save! replaces it/);
    assert.equal(readFileSync(`${scratch}/${name}`, 'utf8'), text);
  }
  play(['--two-players', '--load=longer.pgn'], 'undo', 'save ./longer.pgn', 'save! notes.txt');
  for (const name of ['longer.pgn', 'notes.txt']) assert.equal(answer('replay', name).plies, 2);
});

test('in a pipe, save goes over an earlier save or its own source, unless that is compressed', () => {
  const pgn = '[Event "Study"]\n[White "M\xfcller"]\n\n1. e3 *\n';
  writeFileSync(`${scratch}/begun.pgn`, pgn);
  writeFileSync(`${scratch}/latin.pgn`, pgn, 'latin1');
  writeFileSync(`${scratch}/packed.pgn.gz`, gzipSync(pgn));
  play(['--two-players'], 'c4', 'save earlier.pgn');
  play(['--two-players'], 'e3 b5', 'save earlier.pgn', 'save begun.pgn');
  play(['--two-players', '--load=latin.pgn', '--encoding=latin1'], 'b5', 'save latin.pgn');
  for (const name of ['earlier.pgn', 'begun.pgn', 'latin.pgn']) {
    assert.equal(answer('replay', name).plies, 2);
  }
  const screen = play(['--two-players', '--load=packed.pgn.gz'], 'save packed.pgn.gz');
  assert.match(lastLine(screen), /^not saved: .* is compressed/);
});

test('a loaded game keeps its players, unless flags say otherwise', () => {
  play(['--two-players'], '1. e3', 'save "two players.pgn"');
  assert.equal(lastLine(play(['--load=two players.pgn'], 'history')), '1. e3 *');
  play(['--color=black', '--level=2'], 'save black.pgn');
  assert.match(play(['--load=black.pgn']), /You play Black against level 2/);
  assert.match(play(['--load=black.pgn', '--color=white', '--level=1']), /White against level 1/);
});

test('saving goes through a link, and keeps the permissions', () => {
  writeFileSync(`${scratch}/real.pgn`, '', { mode: 0o600 });
  symlinkSync('real.pgn', `${scratch}/link.pgn`);
  play(['--two-players'], 'e3', 'save link.pgn');
  assert.equal(answer('replay', 'real.pgn').plies, 1);
  assert.equal(statSync(`${scratch}/real.pgn`).mode & 0o777, 0o600);
});

test('a start array can be kept for new games', () => {
  const newGame = (...args) => lastLine(play(['--variant=tremendous', ...args], 'fen'));
  const usual = newGame();
  assert.equal(`--fen=${newGame(SMALL, '--save-start')}`, SMALL);
  assert.equal(`--fen=${newGame()}`, SMALL);
  assert.equal(answer('show', '--variant=tremendous').fen, usual);
  assert.deepEqual([newGame('--forget-start'), newGame()], [usual, usual]);

  const settings = `${process.env.XDG_CONFIG_HOME}/tremolo/settings.ini`;
  const saved = readFileSync(settings, 'utf8');
  writeFileSync(settings, saved.replace('version=1', 'version=2'));
  assert.match(run(['play']).stderr, /settings.ini: version 2 .* newer Tremolo/);
  writeFileSync(settings, saved);
});

// Runs a command in a terminal of 80 columns. The result types keys, and waits for a pattern.
function openTerminal(t, command) {
  const socket = `${scratch}/tmux-${t.name.length}`;
  const tmux = (...args) =>
    execFileSync('tmux', ['-f', '/dev/null', '-S', socket, ...args], { encoding: 'utf8' });
  tmux('new-session', '-d', '-x', '80', '-y', '50', `${command}; cat`);
  t.after(() => tmux('kill-server'));
  return async (keys, pattern) => {
    if (keys.length > 0) tmux('send-keys', ...keys);
    for (let tries = 0; ; tries++) {
      const screen = tmux('capture-pane', '-e', '-p').trimEnd();
      if (pattern.test(screen)) return screen;
      assert.ok(tries < 1200, `no ${pattern} on the screen:\n${screen}`);
      await sleep(25);
    }
  };
}

test('a terminal gets colour, completion and history', async (t) => {
  const type = openTerminal(t, `NO_COLOR= ${TREMOLO} play --two-players`);
  assert.match(await type([], />$/), /48;5;/);
  await type(['Nh', 'Tab'], /> Nh3$/);
  await type(['Enter'], /Black to move: move 1\n>$/);
  await type(['und', 'Tab', 'Enter'], /White to move: move 1\n>$/);
  await type(['Up', 'Up'], /> Nh3$/);
});

test('NO_COLOR is obeyed, and Ctrl-C makes the engine move', async (t) => {
  const game = `${TREMOLO} play --color=black --level=8 --nodes=${2 ** 50}`;
  const type = openTerminal(t, `trap : INT; NO_COLOR=1 ${game}`);
  assert.doesNotMatch(await type([], /thinking/), /48;5;/);
  await type(['C-c'], /Tremolo plays .*Black to move.*>$/s);
  await type(['Nf'], /> Nf$/);
  await type(['C-c'], /to leave.\n>$/);
  await type(['history', 'Enter'], /^1\. \w+ \*/m);
});

const BEFORE_BLUNDER = ['--variant=scottish', '--moves=e4', '--color=black'];

test('only the easy levels warn of mate, and a script plays on', () => {
  const blunder = (flag, ...lines) => play([...BEFORE_BLUNDER, flag], ...lines, 'e5 Ke7');
  assert.match(blunder('--level=3'), /allows mate.\nThe mate: Qh5 Qxe5#\n.*Tremolo plays/s);
  for (const screen of [
    blunder('--level=4'),
    blunder('--two-players', 'level 1'),
    blunder('--level=1', 'warnings off'),
    blunder('--no-warnings', 'level 1'),
  ])
    assert.doesNotMatch(screen, /allows mate/);
  assert.match(blunder('--no-warnings', 'level 1', 'warnings on'), /allows mate/);
});

test('a series that allows mate can be taken back at a terminal', async (t) => {
  const flags = `${BEFORE_BLUNDER.join(' ')} --level=2 --nodes=2000`;
  const type = openTerminal(t, `${TREMOLO} play ${flags}`);
  await type([], />$/);
  await type(['e5 Ke7', 'Enter'], /allows mate.\n.*on\?$/);
  await type(['s', 'Enter'], /The mate: Qh5 Qxe5#\n.*on\?$/);
  await type(['t', 'Enter'], /Black to move: move 1 of 2\n>$/);
  await type(['e5 Ke7', 'Enter'], /on\?$/);
  await type(['p', 'Enter'], /Tremolo plays/);
});

test('safe judges moves without playing them, and the series that was played', () => {
  const ask = (...lines) => play([...BEFORE_BLUNDER, '--nodes=20000'], ...lines, 'history');
  const tried = ask('safe e5 Ke7');
  assert.match(tried, /This series allows mate.\nThe mate: Qh5 Qxe5#\n/);
  assert.match(tried, /series has 3 moves:\n {2}2 moves, 1 to spare: Qh5 Qxe5#\n/);
  assert.equal(lastLine(tried), '1. e4 *');
  assert.match(
    ask('e6 Nh6', 'safe'),
    /Black's series 2: e6 Nh6\nThis series is proved safe: White has no mate in series 3.\n.*\n {2}\d moves, \d too many/,
  );
  assert.match(ask('threats'), /As it stands, the position allows mate/);
  assert.match(ask('safe'), /you have played no series yet/);
  assert.match(ask('safe e5 Nc6 d4'), /go on past the end of the series/);
  assert.match(play([], 'safe'), /Losing Chess has no mate/);
  const two = (fen, line) => play(['--variant=italian', '--two-players', `--fen=${fen}`], line);
  assert.match(two('7k/8/8/8/8/8/8/K6R b - - 0 2', 'threats'), /Black is in check/);
  assert.match(
    two('rnbqkbnr/pppppppp/8/8/8/8/8/K6B b - - 0 10', 'threats'),
    /proved safe only up to \d of White's 11 moves/,
  );
});
