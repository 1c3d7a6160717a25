import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { PHONE, launchBrowser, visitor } from '../support/browser.js';
import { post, startServer } from '../support/server.js';
import { tremendousFen } from '../support/tremolo.js';
import { seesFen } from './board.js';
import { playOut, squaresOf } from './seats.js';

const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
after(() => Promise.all([browser.close(), server.stop()]));

const SMALL = {
  variant: 'tremendous',
  fen: tremendousFen('Ka1 Rb2 Rc3 Qd1 kh16 nh9 rp12 bm14', 'w - - 0 1'),
};
const THREE = { ...SMALL, fen: SMALL.fen.replace(/1$/, '3') };
const stateOf = async (player, at = server) =>
  (await post(at, 'game', { game: player.gameId() })).game;

async function pair(t, choices = [], at = server) {
  const [white, black] = [await visitor(t, browser, at), await visitor(t, browser, at)];
  await white.begin('Invite a friend', { choices });
  await black.page.goto(await white.page.getByLabel('Whoever opens this link').inputValue());
  await black.press('Join the game');
  await white.sees('Your turn');
  return [white, black];
}

test('a whole game of Losing Chess against the engine, and its review', async (t) => {
  const player = await visitor(t, browser, server);
  await player.page.goto('/');
  await player.sees('Lobby');
  await player.picture('home');
  await player.begin('Play the computer');
  const game = await playOut(player, server, async ([move], { moves, fen }) => {
    await seesFen(player, fen);
    if (moves.length === 8) await player.picture('losing');
    const way = move.length > 4 ? 2 : (moves.length / 2) % 3;
    if (way === 0) await player.drag(...squaresOf(move));
    else if (way === 1) await player.click(...squaresOf(move));
    else await player.type(move);
  });
  assert.ok(game.moves.length > 10);
  await player.sees(/wins by|Draw by/, '#announcer');
  await player.page.getByRole('link', { name: 'Review' }).click();
  await player.sees('Turning points');
  await player.page.locator('.turning-point').first().click();
  await player.sees(/depth \d/);
  await player.picture('review');
});

test('a whole game of Tremendous Chess against the engine, and a rematch', async (t) => {
  const player = await visitor(t, browser, server);
  await player.begin('Play the computer', SMALL);
  await player.refuseWarnings();
  const game = await playOut(player, server, async (moves) => {
    await player.type(moves.join(' '));
    await player.press('Submit');
  });
  assert.ok(game.turns.length > 2);
  await player.press('Rematch');
  await player.sees('Your turn: move 1 of 2');
});

test('a whole game of Scottish chess against the engine, and its review', async (t) => {
  const player = await visitor(t, browser, server);
  await player.begin('Play the computer', { choices: [/Scottish/] });
  await player.refuseWarnings();
  await playOut(player, server, async (moves) => {
    await player.type(moves.join(' '));
    await player.press('Submit');
  });
  await player.page.getByRole('link', { name: 'Review' }).click();
  await player.sees(/turning point/i);
});

test('two browsers play, premove and take back, while a third watches', async (t) => {
  const [white, black] = await pair(t);
  const watcher = await visitor(t, browser, server);
  await watcher.page.goto(white.page.url());
  await black.drag('b7', 'b5');
  await white.drag('e2', 'e3');
  await white.sees('with a forced capture');
  await white.sees('Black: b5', '#announcer');
  assert.equal(await white.page.locator('.forced').count(), 2);
  await white.drag('a2', 'a3');
  await white.sees('you must capture: Bxb5');
  await white.click('f1', 'b5');
  await watcher.sees('Bxb5');
  assert.equal(await watcher.page.getByRole('link', { name: 'Review' }).count(), 0);

  await white.drag('h2', 'h3');
  await white.press('Ask to take back');
  await black.press('Accept');
  await white.seesPieces(32);
  await white.click('f1', 'b5');
  await black.sees('Your turn');
  await black.press('Resign');
  await black.press('Resign?');
  await watcher.sees('White wins by resignation');
  assert.deepEqual((await stateOf(white)).san, ['e3', 'b5', 'Bxb5']);
});

test('a seek is accepted from the lobby, and a name stays text', async (t) => {
  const [seeker, taker] = [await visitor(t, browser, server), await visitor(t, browser, server)];
  const name = '<img src=x onerror=alert(1)>';
  await taker.page.goto('/');
  await seeker.page.goto('/games');
  await seeker.page.getByLabel('Name in new games').fill(name);
  await seeker.press('Save');
  await seeker.sees('Name saved', '#announcer');
  await seeker.begin('Seek anyone', { choices: ['Antichess960'] });
  await taker.sees(name);
  await taker.press('Accept');
  await seeker.sees('Your turn');
  await taker.sees(name, '.player.top');
});

test('promotion offers the king, and assumes nothing', async (t) => {
  const player = await visitor(t, browser, server);
  await player.begin('Share this screen', { variant: 'losing', fen: '8/P7/8/7p/8/8/8/8 w' });
  await player.drag('a7', 'a8');
  await player.page.getByRole('dialog').press('Enter');
  await player.picture('promotion');
  await player.page.keyboard.press('Escape');
  await player.page.locator('cg-board piece.pawn.white').waitFor();
  await player.click('a7', 'a8');
  await player.press('king');
  await player.page.locator('cg-board piece.king.white').waitFor();
  assert.deepEqual((await stateOf(player)).san, ['a8=K']);
});

test('a draft is private, can be undone, and survives a reload', async (t) => {
  const player = await visitor(t, browser, server);
  await player.begin('Play the computer', THREE);
  await player.click('b2', 'b10');
  await player.sees('move 2 of 3');
  await player.click('b10', 'b16');
  await player.sees('a check is allowed only on move 3');
  await player.drag('c3', 'c9');
  await player.sees('move 3 of 3');
  await player.page.reload();
  await player.sees('Rb10 Rc9');
  assert.deepEqual((await stateOf(player)).moves, []);
  await player.press('Undo');
  await player.sees('move 2 of 3');
  await player.type('Rc9 Rxh9');
  await player.press('Submit');
  await player.page.locator('.badge.played').getByText('2').waitFor();
  assert.deepEqual((await stateOf(player)).san.slice(0, 3), ['Rb10', 'Rc9', 'Rxh9+']);
});

test('a series can be entered faster than the server answers', async (t) => {
  const player = await visitor(t, browser, server);
  let held = Promise.resolve();
  await player.page.routeWebSocket(/socket/, (page) => {
    page.connectToServer().onMessage((message) => held.then(() => page.send(message)));
  });
  await player.begin('Share this screen', THREE);
  let release;
  held = new Promise((resolve) => (release = resolve));
  for (const move of ['b2b4', 'b4d4', 'd4d6']) {
    await player.click(...squaresOf(move));
    await player.page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 5)));
  }
  release();
  await player.sees('Rb4 Rd4 Rd6');
});

test('a flag falls', async (t) => {
  const [white, black] = await pair(t, [/^Clock/]);
  await white.type('e3');
  await black.sees('Your turn');
  await black.type('e6');
  await white.page.locator('.clock.running').waitFor();
  await post(server, 'advance_clock', { ms: 300_000 });
  await black.sees('Black wins on time');
  await white.sees('0:00.0');
});

test('a reload, a restart and another device resume the game', async (t) => {
  const first = await startServer();
  const [white, black] = await pair(t, [], first);
  await white.type('e3');
  await black.sees('Your turn');
  await black.page.reload();
  await black.type('e6');
  await white.sees('e6');
  await first.stop('SIGKILL');
  await white.sees('Connecting', 'body');
  const second = await startServer({ db: first.db, port: first.port });
  t.after(() => second.stop());

  await white.page.goto('/games');
  await white.page.getByText('Show my key').click();
  const phone = await visitor(t, browser, second, PHONE);
  await phone.page.goto('/games');
  await phone.page
    .getByLabel('A key from another')
    .fill(await white.page.getByLabel('Private key').inputValue());
  await phone.press('Use it');
  await phone.sees('Your turn');
  await phone.picture('phone-games');
  await phone.page.getByRole('link', { name: /Anonymous/ }).click();
  await phone.sees('Ask to take back');
  await phone.click('a2', 'a3');
  await black.sees('a3');
  await phone.picture('phone-losing');
});

test('the keyboard alone can move, and an only move can play itself', async (t) => {
  const player = await visitor(t, browser, server);
  await player.begin('Share this screen');
  await player.press('Settings');
  await player.page.getByLabel('Play an only move').check();
  await player.page.keyboard.press('Escape');
  await player.page.getByRole('application').focus();
  for (const key of ['ArrowDown', 'ArrowDown', 'Enter', 'ArrowUp', 'Enter'])
    await player.page.keyboard.press(key);
  await player.sees('Black to move');
  await player.type('b5');
  await player.sees('Bxb5');
});

test('the full array is playable on a phone, with zoom and pan', async (t) => {
  const player = await visitor(t, browser, server, { ...PHONE, colorScheme: 'dark' });
  const { page } = player;
  await page.goto('/');
  await player.sees('Lobby');
  await player.picture('phone-home');
  await player.begin('Play the computer', { choices: [/Tremendous/, /^Clock/] });
  await player.seesPieces(224);
  await player.click('i7', 'h9');
  await player.press('Submit');
  await player.sees('move 1 of 3');
  await page.locator('.badge.played').getByText('2').waitFor();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  await player.picture('phone-tremendous');

  await page.getByLabel('Zoom').fill('2');
  const scrolled = () => page.locator('.viewport').evaluate((view) => view.scrollLeft);
  const before = await scrolled();
  await player.touch(['Start', [300, 300]]);
  for (let x = 290; x > 130; x -= 10) await player.touch(['Move', [x, 300]]);
  // Touches that go nowhere first, so that the board does not glide on.
  for (let step = 0; step < 12; step++) await player.touch(['Move', [140, 300 + (step % 2)]]);
  await player.touch(['End']);
  assert.ok((await scrolled()) > before + 100);
  // The computer's two moves may have taken one of these knights.
  const record = await page.locator('main').innerText();
  const knight = ['m7', 'k7'].find((square) => !record.includes(`x${square}`));
  await player.click(knight, 'l9');
  await player.sees('move 2 of 3');
  await player.picture('phone-zoomed');
});

test('Tremendous Chess has the ten-series draw by choice, and the computer agrees to one', async (t) => {
  const player = await visitor(t, browser, server, PHONE);
  const { page } = player;
  const rule = page.getByLabel('Ten series without a capture');
  await page.goto('/');
  await page.evaluate(() =>
    localStorage.setItem('setup', '{"variant":"italian","ten_series":true}'),
  );
  await page.reload();
  assert.equal(await rule.isChecked(), true);
  await player.choose(/Tremendous/);
  assert.equal(await rule.isChecked(), false);
  await rule.check();
  await player.press('Share this screen');
  await player.sees('with ten-series draw');

  for (const [men, answer] of [
    ['Ka1 rb16 rc15 rp3 kp14', 'The computer declines the draw'],
    ['Ka1 Qb2 kp15', 'Draw by agreement'],
  ]) {
    const fen = tremendousFen(men, 'w - - 10 11');
    await page.goto(`/?${new URLSearchParams({ variant: 'tremendous', fen })}`);
    await rule.uncheck();
    await player.press('Play the computer');
    await player.press('Offer draw');
    await player.press('Offer draw?');
    await player.sees(answer);
    await player.picture(`phone-${answer.split(' ').at(-1)}`, true);
  }
});
