// Reading and playing a series on a phone: captures, numbers, one screen, and fingers.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { PHONE, launchBrowser, visitor } from '../support/browser.js';
import { PUZZLES } from '../support/puzzles.js';
import { startServer } from '../support/server.js';
import { tremendousFen } from '../support/tremolo.js';
import { seesArrows, seesFen } from './board.js';
import { sitDown } from './seats.js';

const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
after(() => Promise.all([browser.close(), server.stop()]));

const onPhone = (t, challenge) => sitDown(t, browser, server, challenge, { device: PHONE });
const boxesOf = (page, selector) =>
  page.$$eval(selector, (all) => all.map((each) => each.getBoundingClientRect().toJSON()));
const classesOf = (page, selector) =>
  page.$$eval(selector, (all) => all.map((each) => each.className).sort());
const overlap = (a, b) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
const button = (page, name) => page.getByRole('button', { name, exact: true });

// One-square steps, there and back again, with three captures.
const CROWDED = {
  fen: tremendousFen('Ka1 Rc2 Nh9 Bh8 Qi8 kf16 rh10', 'b - - 0 12'),
  control: { initial: 600 },
};
const STEPS = 'Rxh9 Rh10 Rh9 Rxh8 Rh9 Rh8 Rxi8 Ri9 Rh9 Rh8 Ri8 Rj8';

test('a series shows what it took, and no number hides another or an arrowhead', async (t) => {
  const { player, page, reply } = await onPhone(t, CROWDED);
  await reply(STEPS);
  await seesArrows(player, 'played', 12);
  await player.picture('phone-crowded');
  assert.deepEqual(await page.locator('.badge.takes').allTextContents(), ['1', '4', '7']);
  assert.deepEqual(
    await classesOf(page, '.victim'),
    ['bishop', 'knight', 'queen'].map((role) => `${role} white victim gone`),
  );
  await page.locator('.player.top').getByLabel('Took 1 queen, 1 bishop, 1 knight').waitFor();

  const badges = await boxesOf(page, '.badge rect');
  assert.equal(badges.length, 12);
  for (const [index, badge] of badges.entries()) {
    assert.ok(badge.height >= 16, `number ${index + 1} is ${badge.height} pixels high`);
    assert.ok(
      !badges.slice(0, index).some((other) => overlap(badge, other)),
      `number ${index + 1}`,
    );
  }
  for (const { x, y, width, height } of await boxesOf(page, '.arrow')) {
    const [left, top] = [x + width / 2, y + height / 2];
    const middle = { left, top, right: left, bottom: top };
    assert.ok(!badges.some((badge) => overlap(badge, middle)));
  }

  await page.locator('.series').getByText('Rxh8').tap();
  await seesArrows(player, 'played', 4);
  await player.sees('Earlier position');
  assert.deepEqual(await classesOf(page, '.victim'), [
    'bishop white victim replaced',
    'knight white victim gone',
  ]);
  await player.press('Back to your turn');

  await player.click('c2', 'c3');
  await seesArrows(player, 'faded', 12);
  await button(page, 'Last series').tap();
  await seesArrows(player, 'played', 12);
  await player.sees('Rxi8', '.series');
  await player.click('m3');
  await seesArrows(player, 'draft', 1);
  await player.sees('move 2 of 13');
});

test('an earlier series has its arrows, and en passant takes the right pawn', async (t) => {
  const fen = '4k3/8/8/8/2pP4/8/8/4K3 b - d3 0 2';
  const { player, page, reply } = await onPhone(t, { variant: 'scottish', fen });
  await reply('cxd3 Kd7');
  await player.sees('Your turn');
  await player.type('Kd2 Kc3 Kb3');
  await player.press('Submit');
  await seesArrows(player, 'played', 3);
  await page.locator('.moves').getByText('Kd7').tap();
  await seesArrows(player, 'played', 2);
  const [[victim], [x, y]] = [await boxesOf(page, '.victim.pawn'), await player.pointOf('d4')];
  assert.ok(overlap(victim, { left: x, right: x, top: y, bottom: y }));
});

test('the board, the stepper, Submit and two offers share one screen', async (t) => {
  const { player, page, reply, opponent } = await onPhone(t, CROWDED);
  await reply(STEPS);
  await seesArrows(player, 'played', 12);
  const before = await button(page, 'Submit').boundingBox();
  for (const kind of ['draw', 'takeback']) await opponent('offer', { kind });
  await player.sees('Your opponent asks for a take-back');
  const boxes = await boxesOf(page, '.viewport, .recall, .turn-controls button, .status, .offer');
  assert.equal(boxes.length, 12);
  for (const { top, bottom, left, right } of boxes)
    assert.ok(top >= 0 && bottom <= 720 && left >= 0 && right <= 390, `${top} to ${bottom}`);
  assert.ok(boxes[0].width > 380);
  assert.deepEqual(await button(page, 'Submit').boundingBox(), before);
});

test('a series that takes much does not move the board', async (t) => {
  const fen = tremendousFen('Kp1 Qb9 Qc9 Rd9 Re9 Bf9 Bg9 Nh9 Ni9 kl16 ra9', 'b - - 0 8');
  const { player, page, reply } = await onPhone(t, { fen, control: { days: 14 } });
  await player.sees('here', '.player.top');
  const before = await boxesOf(page, '.viewport');
  await reply('Rxb9 Rxc9 Rxd9 Rxe9 Rxf9 Rxg9 Rxh9 Rxi9');
  await seesArrows(player, 'played', 8);
  await player.picture('phone-spoils');
  assert.deepEqual(await boxesOf(page, '.viewport'), before);
  assert.ok(await page.$eval('.spoils', (all) => all.scrollWidth <= all.clientWidth));
});

// The first finger lands on one square, and the second on another, before they spread.
async function pinch(player, first, second, factor) {
  const [a, b] = [await player.pointOf(first), await player.pointOf(second)];
  const spread = (by) =>
    [a, b].map((point) =>
      point.map((part, i) => (a[i] + b[i]) / 2 + by * (part - (a[i] + b[i]) / 2)),
    );
  const moves = [0.3, 0.6, 1].map((part) => ['Move', ...spread(1 + part * (factor - 1))]);
  await player.touch(['Start', a], ['Start', a, b], ...moves, ['End']);
}

test('a pinch moves nothing, keeps the chosen piece, and outlasts a reload', async (t) => {
  const fen = tremendousFen('Ka1 Rd4 Rd7 kp16 rp15', 'w - - 0 3');
  const { player, page } = await onPhone(t, { fen });
  const view = () =>
    page.$eval('.viewport', (it) => [it.scrollWidth, it.scrollLeft, it.scrollTop].map(Math.round));
  const [width] = await view();
  // The first finger lands on a piece, and then on a square to which the chosen piece can go.
  await pinch(player, 'd7', 'g7', 0.5);
  await player.click('d4');
  const between = await player.pointOf('f5');
  await pinch(player, 'e4', 'g6', 2);
  await page.waitForFunction(
    (w) => document.querySelector('.viewport').scrollWidth > w,
    1.9 * width,
  );
  const moved = await player.pointOf('f5');
  assert.ok(Math.hypot(moved[0] - between[0], moved[1] - between[1]) < 4);
  await player.click('g4');
  await player.sees('move 2 of 3');
  assert.equal((await page.locator('.series').textContent()).trim(), 'Rg4');
  assert.equal(await page.locator('main .failure').textContent(), '');

  const zoomed = await view();
  await page.reload();
  await player.sees('move 2 of 3');
  (await view()).forEach((part, index) => assert.ok(Math.abs(part - zoomed[index]) <= 1));
});

test('on the small board a finger drags and taps, and a pinch is no move', async (t) => {
  const { player, page, reply, state } = await onPhone(t, {});
  const [from, to] = [await player.pointOf('a2'), await player.pointOf('a4')];
  await player.touch(['Start', from], ['Move', [from[0], from[1] - 30]], ['Move', to]);
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await player.touch(['End']);
  await player.sees('Black to move');
  await reply('h6');
  await player.sees('Your turn');
  await player.click('e2');
  await pinch(player, 'e4', 'g5', 1.5);
  await player.click('e3');
  await player.sees('Black to move');
  await player.click('d2', 'd3');
  await reply('Nc6');
  await player.sees('d3', '.moves');
  assert.deepEqual((await state()).san, ['a4', 'h6', 'e3', 'Nc6', 'd3']);
});

test('a hint pans a zoomed board to its piece', async (t) => {
  const player = await visitor(t, browser, server, PHONE);
  const { page } = player;
  const puzzle = PUZZLES.find(({ variant }) => variant === 'tremendous');
  await page.goto(`/puzzles/${puzzle.id}`);
  await seesFen(player, puzzle.fen);
  await page.getByLabel('Zoom').fill('3');
  await page.getByLabel('Zoom').blur();
  const isInView = () => {
    const [ring, view] = ['.hinted', '.viewport'].map((name) =>
      document.querySelector(name)?.getBoundingClientRect(),
    );
    const [x, y] = [ring?.x + ring?.width / 2, ring?.y + ring?.height / 2];
    return x > view.left && x < view.right && y > view.top && y < view.bottom;
  };
  // No square is in view from both corners.
  for (const [corner, text] of [
    [0, 'gives mate on'],
    [9999, 'Now move'],
    [0, /^Play .*\.$/],
  ]) {
    await page.$eval('.viewport', (view, at) => view.scrollTo(at, at), corner);
    await page.keyboard.press('h');
    await player.sees(text);
    await page.waitForFunction(isInView);
  }
});
