// A turn on its way over a slow or broken link.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { PHONE, launchBrowser } from '../support/browser.js';
import { unreliableLink } from '../support/link.js';
import { post, startServer } from '../support/server.js';
import { keyOf } from './progress.js';
import { sitDown } from './seats.js';

const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
after(() => Promise.all([browser.close(), server.stop()]));

const onLink = (t, challenge) =>
  sitDown(t, browser, server, challenge, { device: PHONE, prepare: unreliableLink });
const SERIES = { variant: 'scottish', fen: 'r3k3/8/8/8/8/8/8/R3K3 w - - 0 3' };

test('a move that waited is refused aloud if it is illegal, or its position is gone', async (t) => {
  const { player, page, prepared: link, reply, opponent, state } = await onLink(t, {});
  await player.type('e3');
  await player.sees('Black to move');
  await reply('b5');
  await player.sees('Your turn');
  await link.cut();
  await player.type('a3');
  link.mend();
  await player.sees('You must capture: Bxb5');
  assert.equal(await page.getByLabel('Type a move').inputValue(), 'a3');

  // On another device the game comes back to the same ply, where the move is legal too.
  await link.cut();
  await player.type('Bxb5');
  const [game, key] = [player.gameId(), await keyOf(player)];
  await post(server, 'offer', { game, kind: 'takeback' }, key);
  await opponent('offer', { kind: 'takeback' });
  await post(server, 'move', { game, ply: 0, moves: ['e4'] }, key);
  await reply('b5');
  link.mend();
  await player.sees('The position has changed');
  assert.deepEqual((await state()).san, ['e4', 'b5']);
});

test('a series that is on its way says so, and cannot be undone', async (t) => {
  const { player, page, prepared: link, state } = await onLink(t, SERIES);
  await player.type('Ra2 Ra3 Ra4');
  await player.sees('ready to submit');
  const held = link.hold(({ call }) => call === 'move');
  await player.press('Submit');
  await held;
  await player.sees('Sending your series…');
  assert.ok(await page.getByRole('button', { name: 'Undo' }).isDisabled());
  await link.cut();
  link.mend();
  await player.sees('Black to move');
  assert.deepEqual((await state()).san, ['Ra2', 'Ra3', 'Ra4']);
});

test('the draft of a game that has ended does not stay in the browser', async (t) => {
  const { player, page, opponent } = await onLink(t, SERIES);
  const drafts = () =>
    page.evaluate(() => Object.keys(localStorage).filter((name) => name.startsWith('draft')));
  await player.type('Ra2');
  await player.sees('move 2 of 3');
  assert.equal((await drafts()).length, 1);
  await page.goto('/health');
  await opponent('abort');
  await page.goto('/games');
  await player.sees('Game aborted');
  assert.deepEqual(await drafts(), []);
});
