import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { PHONE, launchBrowser, visitor } from '../support/browser.js';
import { startServer } from '../support/server.js';
import { seesArrows, seesFen } from './board.js';

const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
after(() => Promise.all([browser.close(), server.stop()]));

test('en passant, castling and promotion in one Italian series', async (t) => {
  const player = await visitor(t, browser, server);
  const fen = '8/8/7k/1Pp5/8/8/6PP/4K2R w K c6 0 5';
  await player.begin('Share this screen', { variant: 'italian', fen });
  await player.click('b5', 'c6');
  await player.seesPieces(6);
  await player.drag('e1', 'g1');
  await seesFen(player, '8/8/2P4k/8/8/8/6PP/5RK1');
  await player.click('f1', 'f6');
  await player.sees('a check is allowed only on move 5 of this series');
  await player.type('c7; Ta1');
  await player.sees('move 5 of 5');
  await player.click('c7', 'c8');
  const menu = player.page.getByRole('dialog').getByRole('button');
  await menu.first().waitFor();
  const offered = await menu.evaluateAll((buttons) => buttons.map((button) => button.title));
  assert.deepEqual(offered, ['queen', 'rook', 'bishop', 'knight']);
  await player.picture('italian-promotion');
  await player.press('queen');
  await player.sees('bxc6 O-O c7 Ra1 c8=Q');
  await player.press('Submit');
  await player.sees('Black to move: move 1 of 6');
});

test('a check ends a Scottish series, and the record keeps its numbers', async (t) => {
  const player = await visitor(t, browser, server, PHONE);
  await player.page.goto('/');
  await player.choose(/Scottish/);
  await player.picture('phone-new-game');
  await player.press('Share this screen');
  for (const [series, next] of [
    ['1. e4', 'move 1 of 2'],
    ['2 d5, e6', 'move 1 of 3'],
    ['3. Bb5 +', 'move 1 of 4, in check'],
  ]) {
    await player.type(series);
    await player.sees('ready to submit');
    await player.press('Submit');
    await player.sees(next);
  }
  await player.type('c6 cxb5');
  await player.sees('move 3 of 4');
  await player.page.reload();
  await player.sees('c6 cxb5');
  await player.picture('phone-scottish');
  const pgn = await player.page.request.get(`/game/${player.gameId()}.pgn`);
  assert.match(await pgn.text(), /"Scottish Progressive"[^]*1\. e4 2\. d5 e6 3\. Bb5\+ \*/);
  await player.page.goto('/games');
  await player.sees('Scottish Progressive Chess');
});

test('a typed game is imported in the current variant and the chosen language', async (t) => {
  const player = await visitor(t, browser, server);
  const text = player.page.getByLabel('Paste a FEN or PGN');
  await player.page.goto('/analysis?variant=italian');
  await text.fill('1 e4; 2 e5, Re7; 3 Dh5, Cc3, D:e5 matto');
  await player.press('Import');
  await player.sees('series 2, move 2 (Re7)');
  await player.page.getByRole('radio', { name: 'Italian', exact: true }).check();
  await player.press('Import');
  await player.sees('White wins by checkmate');
  await player.picture('analysis-italian', true);
  await text.fill('4k3/8/8/8/8/8/8/4K2R w K - 0 3');
  await player.press('Import');
  await player.sees('White to move: move 1 of 3');
});

test('the editor sets castling rights and en passant', async (t) => {
  const player = await visitor(t, browser, server);
  const fen = 'r3k3/8/8/2pPp3/8/8/8/4K2R w q - 0 3';
  await player.page.goto(`/editor?${new URLSearchParams({ variant: 'scottish', fen })}`);
  for (const name of ['White O-O', 'White O-O-O', 'e6', 'c6'])
    await player.page.getByRole('checkbox', { name, exact: true }).check();
  await player.click('h1', 'h2');
  await player.sees('Not possible here: White O-O, White O-O-O');
  await player.click('h2', 'h1');
  await player.sees('Not possible here: White O-O-O');
  await player.picture('editor-scottish', true);
  await player.press('Analyse');
  await seesFen(player, 'r3k3/8/8/2pPp3/8/8/8/4K2R w Kq c6e6 0 3');
});

const BEFORE_BLUNDER = {
  variant: 'scottish',
  fen: 'rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 2',
};

async function submitBlunder(player) {
  await player.type('e5 Ke7');
  await player.sees('ready to submit');
  await player.press('Submit');
}

test('an easy level warns of a mate, which can be seen, avoided or risked', async (t) => {
  const player = await visitor(t, browser, server);
  await player.begin('Play the computer', { ...BEFORE_BLUNDER, choices: ['Black'] });
  await submitBlunder(player);
  await player.sees('This series allows mate');
  await seesArrows(player, 'threat', 0);
  await player.press('Show the mate');
  await player.sees('Qh5 Qxe5#');
  await seesArrows(player, 'threat', 2);
  await player.picture('mate-warning');
  await player.press('Take the series back');
  await player.sees('Your turn: move 1 of 2');
  await submitBlunder(player);
  await player.press('Play it anyway');
  await player.sees('Ke7', '.moves');
});

test('no warning comes between people, at a high level, or when it is off', async (t) => {
  const player = await visitor(t, browser, server);
  const playsUnwarned = async (opponent, choices) => {
    await player.begin(opponent, { ...BEFORE_BLUNDER, choices });
    await submitBlunder(player);
    await player.sees('Ke7', '.moves');
  };
  await playsUnwarned('Share this screen', []);
  await playsUnwarned('Play the computer', ['Black', /^4$/]);
  await player.refuseWarnings();
  await playsUnwarned('Play the computer', ['Black', /^1$/]);
});

test('a player asks whether a series is safe, before and after it is played', async (t) => {
  const player = await visitor(t, browser, server);
  await player.begin('Play the computer', { ...BEFORE_BLUNDER, choices: ['Black', /^4$/] });
  await player.press('Show threats');
  await player.sees('As it stands, the position allows mate');
  await player.type('e5 Ke7');
  await player.press('Is this series safe?');
  await player.sees('2 moves, 1 to spare: Qh5 Qxe5#');
  await seesArrows(player, 'threat', 2);
  await player.picture('series-unsafe');
  await player.page.reload();
  await player.press('Undo');
  await player.sees('move 2 of 2');
  await player.type('Nh6');
  await player.press('Submit');
  await player.press('Was my last series safe?');
  await player.sees("Black's series 2 is proved safe. White has no mate in series 3.");
  await seesFen(player, 'rnbqkb1r/pppp1ppp/7n/4p3/4P3/8/PPPP1PPP/RNBQKBNR');
});

test('the analysis board shows the mate that a series allows', async (t) => {
  const player = await visitor(t, browser, server);
  await player.page.goto('/analysis?variant=italian&moves=e4+e5');
  await player.sees('move 2 of 2');
  await player.type('Ke7');
  await player.sees(/This series allows mate: .*#/);
  await seesArrows(player, 'threat', 3);
  await player.picture('analysis-threat');
});
