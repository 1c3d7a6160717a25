// Diagrams and printable games, from the commands and from the site.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { connect, http, post, startServer } from '../support/server.js';
import { output, run, seededRandom } from '../support/tremolo.js';

const server = await startServer();
after(() => server.stop());

const LETTERS = { pawn: 'p', knight: 'n', bishop: 'b', rook: 'r', queen: 'q', king: 'k' };
const all = (text, pattern) => [...text.matchAll(pattern)].map((match) => match.slice(1));
const arrowsIn = (svg) => all(svg, /class="arrow".*<title>(\w+)/g).flat();
const svgOf = (variant, moves, ...flags) =>
  output(['show', '--svg', `--variant=${variant}`, `--moves=${moves}`, ...flags]);

// The board as it is seen, from its top left corner, in the form of a FEN.
function boardIn(svg, size) {
  const rows = Array.from({ length: size }, () => Array(size).fill('1'));
  for (const [color, role, x, y] of all(svg, /^<use \S+"#(\w+)-(\w+)" x="(\d+)" y="(\d+)"/gm))
    rows[y / 100][x / 100] = color === 'White' ? LETTERS[role].toUpperCase() : LETTERS[role];
  return rows.map((row) => row.join('').replace(/1+/g, (ones) => ones.length)).join('/');
}

async function randomLine(variant, plies) {
  const [client, random] = [await connect(server), seededRandom(plies)];
  const line = { moves: [], turn: [], position: await client.call('position', { variant }) };
  while (line.moves.length < plies) {
    const { legal, played } = line.position;
    const quiet = legal.filter(({ san }) => !/[+#]/.test(san));
    const { uci } = quiet[random(quiet.length)];
    line.moves.push(uci);
    line.turn = played ? [...line.turn, uci] : [uci];
    line.position = await client.call('position', { variant, moves: line.moves });
  }
  return line;
}

test('a diagram has the position and its last turn, alike from the command and the site', async () => {
  for (const [variant, size, plies] of [
    ['losing', 8, 15],
    ['italian', 8, 21],
    ['scottish', 8, 13],
    ['tremendous', 16, 120],
  ]) {
    const { moves, turn, position } = await randomLine(variant, plies);
    const [svg, flipped] = [[], ['--flip']].map((flag) => svgOf(variant, moves.join(' '), ...flag));
    const [board] = position.fen.split(' ');
    assert.equal(boardIn(svg, size), board);
    assert.equal(boardIn(flipped, size), board.match(/\d+|./g).reverse().join(''));
    assert.deepEqual(arrowsIn(svg), turn);

    const badges = all(svg, /"number"><rect x="(\d+)" y="(\d+)" width="(\d+)".*>(\d+)<\/text/g);
    assert.deepEqual(
      badges.map((badge) => Number(badge[3])),
      turn.length > 1 ? turn.map((_, index) => index + 1) : [],
    );
    for (const [index, [x, y, width]] of badges.entries())
      for (const other of badges.slice(0, index))
        assert.ok(Math.max(Math.abs(x - other[0]), Math.abs(y - other[1])) >= width);

    const address = `/diagram.svg?${new URLSearchParams({ variant, moves: moves.join(' ') })}`;
    const served = await http(server, `${address}&fbclid=1&ten_series=true`);
    assert.deepEqual(
      [served.text, served.headers['content-type']],
      [svg, 'image/svg+xml; charset=utf-8'],
    );
    assert.equal((await http(server, `${address}&orientation=black`)).text, flipped);
  }
});

test('a diagram shows what was taken, also en passant, and a check', () => {
  const taken = (svg) => all(svg, /"capture"><path d="M(\d+) (\d+).*"#([\w-]+)"/g);
  assert.deepEqual(taken(svgOf('losing', 'e4 h6 e5 d5 exd6')), [['304', '304', 'Black-pawn']]);
  assert.deepEqual(taken(svgOf('italian', 'e4 a6 a5 Nf3 Be2 O-O')), []);
  assert.match(svgOf('italian', 'e4 e5 Ke7 Qh5 Nc3 Qxe5'), /"check" cx="450" cy="150"/);
});

test('the longest series has all its arrows, and numbers on the last', () => {
  const fen = `--fen=k15/${'16/'.repeat(14)}2N12K w - - 0 999`;
  const moves = Array.from({ length: 999 }, (_, ply) => (ply % 2 ? 'd3c1' : 'c1d3'));
  const svg = svgOf('tremendous', moves.join(' '), fen);
  assert.deepEqual([arrowsIn(svg).length, svg.includes('>999</text>')], [999, true]);
});

test('a bad request for a picture names its fault', async () => {
  const fault = async (path) => {
    const { status, error } = JSON.parse((await http(server, path)).text);
    return `${status} ${error}`;
  };
  assert.match(await fault('/diagram.svg?moves=e5'), /^400 e5/);
  assert.match(await fault('/diagram.svg?fen=%ff<svg>&%ff=1&x'), /^400 bad FEN/);
  assert.match(await fault('/diagram.svg?orientation=up'), /^400 orientation/);
  assert.match(await fault('/diagram.svg?antichess960=960'), /^400 antichess960/);
  assert.match(await fault('/game/nothing.html'), /^404 /);
  assert.match((await post(server, 'printable', { pgn: '1. e3 * 1. e5' })).error, /e5/);
  assert.match((await post(server, 'printable', { pgn: '' })).error, /no game/);
  const tooMany = '1. e3 b5 * '.repeat(5001);
  assert.match((await post(server, 'printable', { pgn: tooMany })).error, /fewer games/);
  assert.equal(run(['show', '--svg', '--json']).status, 2);
  assert.equal(run(['replay', '--html', '--pgn', '-']).status, 2);
  assert.equal(run(['show', '--svg', '--moves=e5']).stdout, '');
});

// The text of each paragraph, and each diagram as its arrows.
const passagesIn = (html) =>
  all(html.split('</header>')[1], /<p[^>]*>([^]*?)<\/p>|<figure>([^]*?)<\/figure>/g).map(
    ([text, svg]) => (svg ? arrowsIn(svg) : text.replace(/<[^>]*>/g, '').trim()),
  );

test('a printable game has its comments, variations and diagrams in their order', async () => {
  const pgn = `[Variant "Italian Progressive"] [White "<script>Ann"] [Black "Bob & Co"]
    {Begin.} 1. e4 2. e5 (2. d5 c6) Ke7 $4 {<i>Bad</i> [%eval #1] [%cal Gd1h5,Gz9a1]} ({Or} 2... f6 (2... Nc6))
    3. Qh5 {first} Nc3 Qxe5# 1-0`;
  const html = output(['replay', '--html', '-'], pgn);
  assert.equal((await post(server, 'printable', { pgn })).html, html);
  assert.match(html, /<h1>&lt;script&gt;Ann – Bob &amp; Co<\/h1>/);
  assert.doesNotMatch(html, /<script|<i>/);
  assert.deepEqual(passagesIn(html), [
    'Begin.',
    '1. e4',
    ['e2e4'],
    '2. e5 Ke7?? &lt;i&gt;Bad&lt;/i&gt;',
    ['d1h5', 'e7e5', 'e8e7'],
    '2. d5 c6',
    'Or 2… move 2: f6',
    '2… move 2: Nc6',
    '3. Qh5 first 3… Nc3 Qxe5#',
    ['d1h5', 'b1c3', 'h5e5'],
    '1-0 White wins by checkmate.',
  ]);
});

test('Losing Chess gets a diagram at a comment, every eight moves and at the end', () => {
  const html = output(['replay', '--html', '-'], `e3 {Best.} h6 ${'Nf3 Nf6 Ng1 Ng8 '.repeat(5)}`);
  const passages = passagesIn(html);
  assert.deepEqual(passages.filter(Array.isArray), [['e2e3'], ['f3g1'], ['f6g8']]);
  assert.match(passages[2], /^1… h6 2\. Nf3 Nf6 3\. Ng1/);
});

test("the site's games have a diagram and a page to print", async () => {
  const client = await connect(server);
  await client.call('set_name', { name: '<Ann>' });
  const game = (await client.call('create', { variant: 'scottish', opponent: 'same-screen' })).game
    .id;
  await client.call('move', { game, ply: 0, moves: ['e4'] });
  await client.call('move', { game, ply: 1, moves: ['d5', 'dxe4'] });
  await client.call('resign', { game });
  const get = async (rest) => (await http(server, `/game/${game}${rest}`)).text;
  assert.equal(await get('.svg'), svgOf('scottish', 'e4 d5 dxe4'));
  assert.equal(await get('.svg?ply=2&orientation=black'), svgOf('scottish', 'e4 d5', '--flip'));
  assert.match(await get('.svg?ply=4'), /ply: expected a number from 0 to 3/);
  const html = await get('.html');
  assert.equal(html, output(['replay', '--html', '-'], await get('.pgn')));
  assert.match(html, /<h1>&lt;Ann&gt; – [^]*Black wins\./);
});
