import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { PHONE, launchBrowser, visitor } from '../support/browser.js';
import { startServer } from '../support/server.js';
import { seesFen } from './board.js';

const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
after(() => Promise.all([browser.close(), server.stop()]));

const EMPTY = `/editor?fen=${encodeURIComponent('8/8/8/8/8/8/8/8 w - - 0 1')}`;

test("an array from the editor becomes the player's start", async (t) => {
  const player = await visitor(t, browser, server, { hasTouch: true });
  await player.page.goto('/editor?variant=tremendous');
  await player.seesPieces(224);
  await player.picture('editor');
  await player.press('Clear');
  await player.sees('White must have one king');
  for (const [piece, square] of [
    ['white king', 'a1'],
    ['black king', 'p16'],
    ['white rook', 'c3'],
  ]) {
    await player.choose(piece);
    await player.click(square);
  }
  await player.seesPieces(3);
  await player.choose('Move pieces');
  await player.click('c3', 'j12');
  await player.page.locator('.board[data-fen*="/9R6/"]').waitFor();
  await player.press('Save as my start');
  await player.sees('Forget my start');
  await player.begin('Play the computer', { choices: [/Tremendous/] });
  await player.page.locator('.board[data-fen*="/9R6/"]').waitFor();
});

test('the mouse paints and erases by dragging, and each stroke is one step of Undo', async (t) => {
  const player = await visitor(t, browser, server);
  const { page } = player;
  await page.goto(EMPTY);
  await player.choose('white pawn');
  await player.drag('a2', 'h2');
  await seesFen(player, '8/8/8/8/8/8/PPPPPPPP/8 ');
  await player.press('Flip');
  await player.choose('black bishop');
  await player.drag('h8', 'd4');
  await seesFen(player, '7b/6b1/5b2/4b3/3b4/8/PPPPPPPP/8 ');
  await player.choose('Erase');
  await player.drag('c2', 'f2');
  await seesFen(player, '7b/6b1/5b2/4b3/3b4/8/PP4PP/8 ');
  await player.press('Clear');
  await seesFen(player, '8/8/8/8/8/8/8/8 ');
  await page.getByLabel('FEN', { exact: true }).clear();
  await page.getByLabel('FEN', { exact: true }).pressSequentially('k7/8/8/8/8/8/8/K7 b');
  await seesFen(player, 'k7/8/8/8/8/8/8/K7 b');
  for (const fen of [
    '8/8/8/8/8/8/8/8 ',
    '7b/6b1/5b2/4b3/3b4/8/PP4PP/8 ',
    '7b/6b1/5b2/4b3/3b4/8/PPPPPPPP/8 ',
  ]) {
    await player.press('Undo');
    await seesFen(player, fen);
  }
  await page.keyboard.press('Control+z');
  await seesFen(player, '8/8/8/8/8/8/PPPPPPPP/8 ');
  await page.keyboard.press('Control+y');
  await seesFen(player, '7b/6b1/5b2/4b3/3b4/8/PPPPPPPP/8 ');
  await player.choose('black bishop');
  await player.click('h8');
  await seesFen(player, '8/6b1/5b2/4b3/3b4/8/PPPPPPPP/8 ');
  assert.ok(await page.getByRole('button', { name: 'Redo' }).isDisabled());
});

test('a finger paints without scrolling the page, and a pinch paints nothing', async (t) => {
  const player = await visitor(t, browser, server, PHONE);
  const { page } = player;
  const screen = await page.context().newCDPSession(page);
  // Each step names the squares under the fingers.
  const touches = async (...steps) => {
    for (const [index, squares] of steps.entries()) {
      const points = await Promise.all(squares.map(player.pointOf));
      await screen.send('Input.dispatchTouchEvent', {
        type: squares.length > (steps[index - 1]?.length ?? 0) ? 'touchStart' : 'touchMove',
        touchPoints: points.map(([x, y], id) => ({ x, y, id })),
      });
    }
    await screen.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  };
  await page.goto('/editor?variant=tremendous');
  await player.press('Clear');
  await player.choose('white rook');
  await page.evaluate(() => scrollTo(0, 0));
  await touches(['c1'], ['c6'], ['c16']);
  await player.seesPieces(16);
  assert.equal(await page.evaluate(() => scrollY), 0);
  await player.picture('phone-editor');
  await touches(['h8'], ['h8', 'j8'], ['f8', 'l8']);
  await page.locator('.viewport.zoomed').waitFor();
  await player.press('Undo');
  await player.seesPieces(0);
});
