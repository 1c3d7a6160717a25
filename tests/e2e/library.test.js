// The commands of the library of games.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, copyFileSync, existsSync, mkdtempSync } from 'node:fs';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { expectedExploration, inOrder, makeGames, matches, pgnOf } from '../support/library.js';
import { TREMOLO, output, parseLines, run, scratch, seededRandom } from '../support/tremolo.js';

const GAMES = makeGames(300, 3);
const START = GAMES[0].keys[0];
let libraries = 0;

function newLibrary(path = join(scratch, `library-${libraries++}.db`)) {
  const command = (args, input) => run(['games', ...args, `--library=${path}`], input);
  const lines = (args, input) => parseLines(command([...args, '--json'], input).stdout);
  return {
    path,
    run: command,
    add: (pgn, ...flags) => lines(['import', '-', ...flags], pgn).at(-1),
    ask: (...args) => lines(args).at(-1),
    list: (...flags) => lines(['list', ...flags]),
  };
}

const flagsOf = (filter) => Object.entries(filter).map(([name, value]) => `--${name}=${value}`);
const withTags = (tags, moves) =>
  `${Object.entries(tags)
    .map(([name, value]) => `[${name} "${value}"]\n`)
    .join('')}\n${moves}\n\n`;

test('counts agree with chessops after many imports and removals', () => {
  const library = newLibrary();
  const random = seededRandom(4);
  for (let count = 0; count < GAMES.length;) {
    const more = GAMES.slice(Math.max(count - 2, 0), (count += 1 + random(25)));
    assert.equal(library.add(pgnOf(more)).refused, 0);
  }
  const doomed = { player: 'bruno', result: 'loss' };
  const kept = GAMES.filter((game, index) => !matches(game, doomed) && index !== 9);
  assert.equal(library.ask('remove', '10').removed, 1);
  assert.equal(library.ask('remove', ...flagsOf(doomed)).removed, GAMES.length - kept.length - 1);
  for (let round = 0; round < 40; round++) {
    const game = GAMES[random(GAMES.length)];
    const ply = random(Math.min(game.keys.length, round % 2 ? 7 : 99));
    const filter = [{}, { player: 'anna', color: 'black' }, { speed: 'blitz' }][round % 3];
    const found = library.ask('explore', `--fen=${game.keys[ply]} 7 40`, ...flagsOf(filter));
    assert.deepEqual(inOrder(found), expectedExploration(kept, game.keys[ply], filter));
    const counts = found.moves.map(({ games }) => games);
    assert.deepEqual(
      counts,
      [...counts].sort((a, b) => b - a),
    );
  }
  const in2021 = kept.filter(({ date }) => date.startsWith('2021'));
  assert.equal(library.list('--since=2021', '--until=2021').length, in2021.length);
  assert.equal(library.run(['export']).stdout, output(['replay', '--pgn', '-'], pgnOf(kept)));
  library.ask('remove', '--all');
  library.add(GAMES[0].pgn);
  assert.equal(library.list()[0].id, GAMES.length + 1);
});

test('positions differ by en passant, castling, the series and the variant', () => {
  const library = newLibrary();
  const games = (variant, moves) =>
    library.ask('explore', `--variant=${variant}`, `--moves=${moves}`).games;
  library.add('1. a4 h6 2. a5 b5 *\n\n1. e4 h6 2. a3 *');
  const board = 'rnbqkbnr/p1ppppp1/7p/Pp6/8/8/1PPPPPPP/RNBQKBNR';
  assert.equal(library.ask('explore', `--fen=${board} w - b6 0 3`).games, 1);
  assert.equal(library.ask('explore', `--fen=${board} w - - 0 3`).games, 0);
  assert.equal(games('losing', 'a3 h6 e4'), 1);
  library.add('1. Nf3 2. a6 h6 3. Rg1 Rh1 e3 *\n\n1. e4 2. Nf6 Nc6 *', '--variant=italian');
  assert.equal(games('italian', 'Nf3 h6 a6 e3 Rg1 Rh1'), 1);
  assert.equal(games('italian', 'Nf3 h6 a6 Ng1 Nf3 e3'), 0);
  assert.equal(games('italian', 'e4 Nc6 Nf6'), 1);
  assert.equal(games('italian', 'e4 Nc6 Nf6 Nf3 Ng1'), 0);
  assert.equal(games('scottish', 'e4'), 0);
});

test('export loses nothing, in any variant', () => {
  const pgn = [
    withTags(
      { Event: 'A \\"quoted\\" one', White: '<b>Zoë</b>', Own: 'tag', Result: '1-0' },
      '{ First } 1. e3 $1 $14 { [%eval 0.3] [%clk 0:02:59.5] } b5 ({ Or } 1... c5 (1... e6 2. b4)' +
        ' 2. Bb5 { deep } (2. b4)) (1... b6) 2. Bxb5 ; a } brace\n1-0',
    ),
    withTags(
      { FEN: '8/PP6/8/8/8/8/4pppp/8 w - - 3 9' },
      '9. a8=K h1=R 10. b8=N g1=B (10... e1=Q) *',
    ),
    withTags({ Variant: 'Scottish', TenSeries: 'on' }, '1. e4 2. d5 e6 (2... c6) 3. Bb5+ 0-1'),
    withTags({ FEN: 'k15/7R8/16/16/16/16/16/16/16/16/16/16/16/16/16/15K w' }, '1. Rp15 2. Kb16 *'),
  ].join('');
  const library = newLibrary();
  assert.deepEqual(library.add(gzipSync(pgn)), { added: 4, duplicates: 0, refused: 0 });
  const exported = library.run(['export']).stdout;
  assert.equal(exported, output(['replay', '--pgn', '-'], pgn));
  assert.equal(library.add(exported).duplicates, 4);
  assert.equal(library.list('--variant=tremendous').length, 1);
  assert.equal(statSync(library.path).mode & 0o777, 0o600);
});

test('a game is known by its moves and by who played it, when and where', () => {
  const library = newLibrary();
  const tags = {
    Site: 'https://lichess.org/abcdefgh',
    White: 'Anna',
    Black: 'Bruno',
    UTCDate: '2024.03.18',
  };
  const added = (change, moves = '1. e3 b5 *') =>
    library.add(withTags({ ...tags, ...change }, moves)).added;
  assert.equal(added({ Event: 'Rated game' }), 1);
  const sameGame = {
    White: 'anna',
    Event: 'rated game',
    Date: '2024.03.18',
    Round: '-',
    GameId: 'abcdefgh',
  };
  assert.equal(added(sameGame, '1. e3 { [%eval 0.1] [%clk 0:01:00] } b5?! *'), 0);
  const others = [
    { White: 'Carla' },
    { White: 'Bruno', Black: 'Anna' },
    { Date: '2024.03.19' },
    { UTCTime: '10:00:00' },
    { Round: '2' },
    { Site: 'https://lichess.org/ijklmnop' },
    { Site: 'FICS' },
    { Site: 'FICS', WhiteElo: '1900' },
  ];
  for (const change of others) assert.equal(added(change), 1, JSON.stringify(change));
  assert.equal(added({ Site: 'FICS', Annotator: 'Carla', ECO: 'A00' }), 0);
  const nameless = { Site: 'FICS', White: '?', Black: '?' };
  assert.equal(added(nameless) + added({ ...nameless, Annotator: 'Carla' }), 2);
  assert.equal(added(nameless, '1. e3 { [%clk 0:01:00] } b5 *'), 0);
  assert.equal(added({}, '1. e3 b6 *'), 1);
  const club = { Site: 'https://example.org/club' };
  assert.equal(added({ ...club, Event: 'Spring' }) + added({ ...club, Event: 'Cup' }), 2);
});

test('names are kept whole, and those in Latin-1 are found too', () => {
  const library = newLibrary();
  const long = 'é'.repeat(2000);
  const pgn = withTags({ White: `${long}a`, Black: ' Zoë ' }, '1. e3 b5 1-0');
  const { stderr } = library.run(['import', '-'], Buffer.from(pgn, 'latin1'));
  assert.match(stderr, /game 1: names that are not UTF-8 .* --encoding/);
  assert.equal(library.add(pgn).duplicates, 1);
  const [game] = library.list('--player=ZOË');
  assert.deepEqual([game.white, game.black], [`${long}a`, 'Zoë']);
  assert.equal(library.ask('insight', `--player=${long}a`).white.wins, 1);
  assert.equal(library.ask('explore', `--player=${long}b`).games, 0);
});

test('a file that was cut short leaves no fragment beside the whole game', () => {
  const whole = [1, 2].map((Round) => withTags({ Round, Result: '1-0' }, '1. e3 b5 1-0')).join('');
  for (const end of ['[Result', ' b5', ' 1-0']) {
    const library = newLibrary();
    const { stderr } = library.run(['import', '-'], whole.slice(0, whole.lastIndexOf(end)));
    assert.match(stderr, /game 2: .*cut short/);
    assert.deepEqual(library.add(whole), { added: 1, duplicates: 1, refused: 0 });
  }
  assert.equal(newLibrary().add(whole.replaceAll(' 1-0', '')).added, 2);
});

// Permissions do not bind root, who therefore runs a copy of the program as nobody.
test('a library in a read-only place can be read', (t) => {
  const folder = mkdtempSync(join(scratch, 'read-only-'));
  chmodSync(scratch, 0o711);
  t.after(() => chmodSync(folder, 0o700));
  const library = newLibrary(join(folder, 'a?b%.db'));
  library.add(pgnOf(GAMES));
  copyFileSync(TREMOLO, join(folder, 'tremolo'));
  chmodSync(library.path, 0o444);
  chmodSync(folder, 0o555);
  const options = { cwd: folder, encoding: 'utf8', ...(process.getuid() || { uid: 65534 }) };
  const games = (...args) =>
    spawnSync('./tremolo', ['games', ...args, `--library=${library.path}`], options);
  const { stdout, stderr } = games('export');
  assert.equal(stdout, library.run(['export']).stdout, stderr);
  assert.match(games('import', '-').stderr, /read-only/);
});

test('a bad game is listed and skipped, and bad usage changes nothing', () => {
  const library = newLibrary();
  writeFileSync(
    join(scratch, 'mixed.pgn'),
    `${GAMES[0].pgn}[Event "Bad"]\n\n1. e3 e3 *\n\n${GAMES[1].pgn}`,
  );
  const { status, stdout, stderr } = library.run(['import', 'absent.pgn', 'mixed.pgn', '--json']);
  assert.deepEqual([status, JSON.parse(stdout)], [1, { added: 2, duplicates: 0, refused: 1 }]);
  assert.match(stderr, /absent.pgn: No such file.*\n.*mixed.pgn: game 2, line 13: .*e3/);
  for (const [args, expected, message] of [
    [['remove'], 2, /usage/],
    [['remove', '1', '--player=Anna'], 2, /usage/],
    [['remove', '--player='], 2, /--player: the name is empty/],
    [['remove', '1', '99'], 1, /no game "99"/],
    [['explore', '--color=white'], 2, /--color: .*name the player/],
    [['list', '--since=2023-02-29'], 2, /--since: expected a date/],
    [['list', '--speed=fast'], 2, /--speed: expected bullet/],
    [['explore', '--moves=e5'], 1, /--moves/],
    [['import', '-', '--player=Anna'], 2, /no filter/],
  ]) {
    const refusal = library.run(args);
    assert.equal(refusal.status, expected, args.join(' '));
    assert.match(refusal.stderr, message);
  }
  assert.equal(library.list().length, 2);
});

test('the default library is made by the first import, and not before', () => {
  const path = join(process.env.XDG_DATA_HOME, 'tremolo', 'library.db');
  assert.match(output(['games', 'explore']), /No game reached/);
  assert.ok(!existsSync(path));
  assert.match(output(['games', 'import', '-'], '1. e3 b5 1-0'), /^1 game added/);
  assert.match(output(['games', 'explore', `--library=${path}`]), /^e3 +1 +100% +0% +0%$/m);
});

test('a file that is damaged, newer or foreign is named and left untouched', () => {
  const good = newLibrary();
  good.add(withTags({ Own: 'findable' }, '1. e3 b5 *') + pgnOf(GAMES));
  const bytes = readFileSync(good.path);
  const changed = (place, value) => Buffer.from(bytes).fill(value, place, place + 1);
  for (const [contents, message, action = ['import', '-']] of [
    ['x', /not a library/],
    [GAMES[0].pgn, /not a database/],
    [readFileSync('tests/release/games.db'), /not a library/],
    [bytes.subarray(0, 20000), /malformed/],
    [changed(63, 99), /version 99/],
    [changed(bytes.indexOf('findable'), 'F'), /is damaged, in game 1/, ['export']],
  ]) {
    const library = newLibrary();
    writeFileSync(library.path, contents);
    const { status, stderr } = library.run(action, GAMES[0].pgn);
    assert.equal(status, 1);
    assert.match(stderr, message);
    assert.ok(stderr.includes(library.path));
    assert.deepEqual(readFileSync(library.path), Buffer.from(contents));
  }
});

function startImport(library, file) {
  const args = ['games', 'import', file, '--json', `--library=${library.path}`];
  return spawn(TREMOLO, args, { cwd: scratch, stdio: ['ignore', 'pipe', 'inherit'] });
}

test('imports that run at once add each game once', async () => {
  const library = newLibrary();
  writeFileSync(join(scratch, 'all.pgn'), pgnOf(GAMES));
  const children = Array.from({ length: 6 }, () => startImport(library, 'all.pgn'));
  const answers = await Promise.all(children.map((child) => child.stdout.toArray()));
  assert.equal(
    answers.reduce((sum, text) => sum + JSON.parse(text).added, 0),
    GAMES.length,
  );
  assert.deepEqual(inOrder(library.ask('explore')), expectedExploration(GAMES, START));
});

// More games than one segment of the index holds.
test('an import that is killed leaves whole games, and the next completes it', async () => {
  const copies = Array.from({ length: 120 }, (_, copy) => copy);
  const text = copies.map((copy) => pgnOf(GAMES).replaceAll('Round "', `$&${copy}.`)).join('');
  writeFileSync(join(scratch, 'many.pgn'), text);
  const library = newLibrary();
  library.add(pgnOf(GAMES));
  for (const size of [1, 2e6]) {
    const child = startImport(library, 'many.pgn');
    const isWriting = () => statSync(`${library.path}-wal`, { throwIfNoEntry: false })?.size > size;
    const watch = setInterval(() => isWriting() && child.kill('SIGKILL'), 1);
    await once(child, 'exit');
    clearInterval(watch);
    assert.ok(library.ask('explore').games >= GAMES.length);
  }
  await once(startImport(library, 'many.pgn'), 'exit');
  const all = [0, ...copies].flatMap(() => GAMES);
  const long = GAMES.find((game) => game.keys.length > 40);
  for (const key of [START, long.keys[3], long.keys[40]]) {
    assert.deepEqual(
      inOrder(library.ask('explore', `--fen=${key}`)),
      expectedExploration(all, key),
    );
  }
  const check = spawnSync('sqlite3', ['-readonly', library.path, 'PRAGMA integrity_check']);
  assert.equal(String(check.stdout), 'ok\n');
});

// Libraries store keys of positions and players, and fingerprints. Computing one in another way would
// lose the games in those that exist, so it needs a migration that builds them afresh.
test('the stored form of games and of the index is pinned', () => {
  const library = newLibrary();
  library.add(pgnOf(GAMES.slice(0, 40)));
  library.add(
    '[Site "https://example.org/1"]\n1. e4 { A } 2. e5 (2. d5) f6 *',
    '--variant=italian',
  );
  const sql = 'SELECT fingerprint, hex(line), hex(notes) FROM games; SELECT hex(data) FROM blocks';
  const { stdout } = spawnSync('sqlite3', ['-readonly', library.path, sql]);
  assert.equal(
    createHash('sha1').update(stdout).digest('hex'),
    '00a6851350de43aaec8578bd7898bb6248533c05',
  );
});
