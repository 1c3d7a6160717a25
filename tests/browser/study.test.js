import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { PHONE, launchBrowser, visitor } from '../support/browser.js';
import { startServer } from '../support/server.js';
import { seesFen } from './board.js';

const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
after(() => Promise.all([browser.close(), server.stop()]));

test('the analysis board keeps variations, and exchanges PGN, FEN and links', async (t) => {
  const player = await visitor(t, browser, server, { colorScheme: 'dark' });
  const { page } = player;
  const text = page.getByLabel('Paste a FEN or PGN');
  await page.goto('/analysis');
  await text.fill('1. e3 {<b>best</b>} b5 2. a3');
  await player.press('Import');
  await player.sees('move 2. a3: you must capture');
  await text.fill('1. e3 {<b>best</b>} b5');
  await player.press('Import');
  await player.sees('<b>best</b>', '.moves');
  await player.sees('Bxb5', '.engine-lines');
  await player.press('Previous move (←)');
  await player.sees('Black to move');
  await player.type('c5 Bb5');
  await player.sees('Bb5', '.variation');
  await player.sees(/depth \d/);
  await player.picture('analysis', true);
  await player.press('Main line');
  await player.press('Show PGN');
  await page.waitForFunction(() => document.querySelector('textarea').value.includes('[Event'));
  assert.match(
    await text.inputValue(),
    /1\. e3 \{ <b>best<\/b> \} 1\.\.\. c5 \(1\.\.\. b5\) 2\. Bb5 \*/,
  );

  const fen = await page.getByLabel('FEN', { exact: true }).inputValue();
  await page.waitForURL(/moves=e2e3\+c7c5\+f1b5/);
  for (const address of [page.url(), await page.getByLabel('Link to this position').inputValue()]) {
    await page.goto(address);
    await seesFen(player, fen);
  }
  const chooser = page.getByLabel('Open a file');
  const buffer = Buffer.from('6nB/6P1/8/4p3/2p1P3/2P5/8/8 w\n');
  await chooser.setInputFiles({ name: 'end.fen', mimeType: 'text/plain', buffer });
  await player.sees('White wins by stalemate');
  assert.equal(await chooser.inputValue(), '', 'the same file can be chosen again');
});

test('a game in progress between people has no analysis', async (t) => {
  const player = await visitor(t, browser, server);
  await player.begin('Share this screen');
  await player.page.goto(`/analysis?game=${player.gameId()}`);
  await player.sees('no analysis of it yet');
});

test('the editor and the analysis board take a FEN in any of its forms', async (t) => {
  const { page, press } = await visitor(t, browser, server);
  const board = '8/8/8/8/2k5/8/8/R7';
  const shows = (fen) => page.locator(`.board[data-fen="${fen}"]`).waitFor();
  const forms = [`${board}_b_-_-_7_9`, `${board}[] w - - hmvc 99; fmvn 80;`];
  const fens = [`${board} b - - 7 9`, `${board} w - - 99 80`];
  await page.goto('/editor');
  for (const [index, form] of forms.entries()) {
    await page.getByLabel('FEN', { exact: true }).fill(form);
    await shows(fens[index]);
  }
  await page.goto('/analysis?variant=tremendous');
  for (const [index, form] of [`FEN: ${forms[0]}`, forms[1]].entries()) {
    await page.getByLabel('Paste a FEN or PGN').fill(form);
    await press('Import');
    await shows(fens[index]);
  }
});

async function shownPgn(player) {
  const text = player.page.getByLabel('Paste a FEN or PGN');
  await text.fill('');
  await player.press('Show PGN');
  await player.page.waitForFunction(() => document.querySelector('textarea').value);
  return text.inputValue();
}

test('a result belongs to the line that was recorded with it', async (t) => {
  const player = await visitor(t, browser, server);
  await player.page.goto('/analysis');
  const tags = '[White "A"] [Termination "Time forfeit"] [PlyCount "2"]';
  await player.page.getByLabel('Paste a FEN or PGN').fill(`${tags} 1. e3 e6 0-1`);
  await player.press('Import');
  await player.sees('e6', '.moves');
  await player.press('Delete');
  await player.type('c5');
  await player.sees('c5', '.moves');
  const changed = await shownPgn(player);
  assert.match(changed, /\[White "A"\][^]*\[Result "\*"\][^]*1\. e3 c5 \*/);
  assert.doesNotMatch(changed, /Termination|PlyCount/);
  await player.press('Previous move (←)');
  await player.type('e6');
  await player.sees('e6', '.variation');
  await player.press('Main line');
  assert.match(await shownPgn(player), /"Time forfeit"[^]*1\. e3 e6 \(1\.\.\. c5\) 0-1/);
});

test('a file is unpacked, and one that is not UTF-8 asks for its encoding', async (t) => {
  const player = await visitor(t, browser, server, PHONE);
  const open = (name, buffer) =>
    player.page.getByLabel('Open a file').setInputFiles({ name, mimeType: 'text/plain', buffer });
  await player.page.goto('/analysis');
  await open('club.pgn.gz', gzipSync(Buffer.from('[Event "?"]\n[White "Müller"] 1. g3', 'latin1')));
  await player.sees('club.pgn.gz, line 2: this is not UTF-8 text');
  await player.picture('phone-encoding', true);
  await player.choose(/Latin-1/);
  await player.sees('g3', '.moves');
  assert.match(await shownPgn(player), /\[White "Müller"\]/);
  await open('month.pgn.gz', gzipSync('1. e3 *\n'.repeat(200_000)));
  await player.sees('month.pgn.gz: unpacked, it is larger than the limit of 1 MB');
});
