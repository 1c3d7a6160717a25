// A player knows where they stand: on the home page, in the tab's title, and in a game.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { PHONE, launchBrowser, visitor } from '../support/browser.js';
import { unreliableLink } from '../support/link.js';
import { connect, post, startServer } from '../support/server.js';
import { sitDown } from './seats.js';

const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
after(() => Promise.all([browser.close(), server.stop()]));

const hasTitle = (page, title) => page.waitForFunction((text) => document.title === text, title);
const topOf = async (locator) => (await locator.boundingBox()).y;

test('the home page shows a game first, with its board, and keeps it live', async (t) => {
  const table = await sitDown(t, browser, server, { control: { days: 3 } }, { device: PHONE });
  const { player, page, reply, opponent, state } = table;
  await hasTitle(page, '(1) Your turn: Anonymous – Bo · Tremolo');
  await player.type('e3');
  await page.getByRole('link', { name: 'Play' }).click();
  await player.sees('Their turn');
  await player.sees('You have White');
  await hasTitle(page, 'Tremolo');
  await reply('e6');
  await player.sees('Your turn');
  await player.sees('3 days left');
  await hasTitle(page, '(1) Tremolo');
  const board = page.locator(`.own-games .diagram[data-fen="${(await state()).fen}"]`);
  assert.equal(await board.locator('piece').count(), 32);

  const tops = [await topOf(board)];
  for (const name of ['Game', 'Your colour', 'Time', 'Start', 'Computer level'])
    tops.push(await topOf(page.getByRole('group', { name, exact: true })));
  tops.push(await topOf(page.getByRole('button', { name: 'Play the computer' })));
  tops.push(await topOf(page.getByLabel('Your name')));
  tops.push(await topOf(page.getByRole('button', { name: 'Invite a friend' })));
  assert.deepEqual(
    tops,
    [...tops].sort((a, b) => a - b),
  );

  await opponent('resign');
  await player.sees('You won. White wins by resignation');
  await hasTitle(page, 'Tremolo');
});

// The headless browser allows no notifications and gives every tab the focus, so both are stood in for.
test('a player who has asked for it is notified, unless they are looking', async (t) => {
  const prepare = (page) =>
    page.addInitScript(() => {
      Notification.requestPermission = async () => {
        Object.defineProperty(Notification, 'permission', { value: 'granted' });
        return 'granted';
      };
    });
  const { player, page, reply, opponent } = await sitDown(t, browser, server, {}, { prepare });
  await player.type('e3');
  await page.getByRole('link', { name: 'Play' }).click();
  const registered = page.context().waitForEvent('serviceworker');
  await page.locator('main').getByLabel('Notify me').click();
  const worker = await registered;
  await worker.evaluate(() => {
    const focus = [true, false];
    self.clients.matchAll = async () => [{ focused: focus.shift() }];
    self.shown = new Promise((resolve) => {
      self.registration.showNotification = async (title, { body, renotify }) =>
        resolve([title, body, renotify]);
    });
  });
  await opponent('offer', { kind: 'draw' });
  await player.sees('Your opponent offers a draw');
  await reply('e6');
  assert.deepEqual(await worker.evaluate(() => self.shown), [
    'Your turn',
    'Anonymous – Bo · Losing Chess',
    true,
  ]);
});

test('a game tells who is there, what was declined, and who lost', async (t) => {
  const prepare = (page) => page.clock.install();
  const { player, page, black, reply, opponent } = await sitDown(
    t,
    browser,
    server,
    {},
    { prepare },
  );
  await player.sees('here', '.player.top');
  await black.call('leave');
  await player.sees('away', '.player.top');
  await player.type('e3');
  await player.press('Ask to take back');
  await player.sees('You ask for a take-back');
  await opponent('decline', { kind: 'takeback' });
  await player.sees('Your opponent declined the take-back');
  await reply('b5');
  await player.sees('here', '.player.top');
  await player.drag('a2', 'a3');
  await player.sees(/^You must capture: Bxb5$/);
  await player.press('Previous move (←)');
  await player.sees('Earlier position');
  await player.press('Back to your turn');
  await player.press('Resign');
  await page.clock.runFor(500);
  await player.press('Resign?');
  await player.sees('You lost. Black wins by resignation');
});

test('a name is asked for when inviting and joining, and stays in a rematch', async (t) => {
  const [host, guest] = [await visitor(t, browser, server), await visitor(t, browser, server)];
  await host.page.goto('/');
  await host.page.getByLabel('Your name').fill('Ada ');
  await host.press('Invite a friend');
  await guest.page.goto(await host.page.getByLabel('Whoever opens this link').inputValue());
  await guest.sees('Join as Black');
  await guest.page.getByLabel('Your name').fill('Cy');
  await guest.page.keyboard.press('Enter');
  await host.press('Abort');
  await guest.press('Rematch');
  await host.press('Accept');
  await hasTitle(guest.page, '(1) Your turn: Cy – Ada · Tremolo');
});

test('in a silent cut the clock stops, and a move arrives once, whichever half was lost', async (t) => {
  const prepare = async (page) => {
    await page.clock.install();
    return unreliableLink(page);
  };
  const table = await sitDown(t, browser, server, { control: { initial: 600 } }, { prepare });
  const { player, page, prepared: link, reply, state } = table;
  const clock = page.getByRole('timer', { name: "white's clock" });
  await player.type('e3');
  await player.sees('Black to move');
  for (const [answer, lost, move] of [
    ['Nc6', 'all', 'a3'],
    ['h6', 'replies', 'b3'],
  ]) {
    await reply(answer);
    await page.locator('.player.bottom .clock.running').waitFor();
    link.lose(lost);
    await player.type(move);
    await page.clock.runFor(8000);
    await player.sees('Connecting…', 'body');
    await page.locator('.clock.running').waitFor({ state: 'detached' });
    const stopped = await clock.textContent();
    // The first new socket meets silence too.
    await page.clock.runFor(6000);
    assert.equal(await clock.textContent(), stopped);
    link.mend();
    await page.clock.runFor(14_000);
    await player.sees(move, '.moves');
    await page.locator('.player.top .clock.running').waitFor();
    assert.equal(await page.locator('main .failure').textContent(), '');
  }
  assert.deepEqual((await state()).san, ['e3', 'Nc6', 'a3', 'h6', 'b3']);
});

test('errors are sentences, and a key may be typed as a phone types it', async (t) => {
  const player = await visitor(t, browser, server, PHONE);
  const { page } = player;
  await page.goto('/?variant=losing&fen=x');
  for (const [fen, message] of [
    ['8/8/8/8/8/8/8/K7 w', /^The game is over already: Black wins/],
    ['8/8/8/8/8/8/8/8 w', /^That FEN cannot be used\. There is no piece on it$/],
    [
      'k7/8/8/8/8/8/8/K7 x',
      /^That FEN cannot be used\. For the side to move, give w or b, not "x"$/,
    ],
  ]) {
    await page.getByLabel('FEN').fill(fen);
    await player.press('Play the computer');
    await player.sees(message);
  }

  const { key, socket } = await connect(server);
  socket.close();
  await post(server, 'create', { opponent: 'friend' }, key);
  await page.goto('/games');
  const field = page.getByLabel('A key from another');
  assert.equal(await field.getAttribute('autocapitalize'), 'off');
  await field.fill('short');
  await player.press('Use it');
  await player.sees(/^That is not a key of \d+ letters/);
  await field.fill(` ${key.slice(0, 9).toUpperCase()} ${key.slice(9)}. `);
  await player.press('Use it');
  await player.sees('Waiting');
});
