import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { PHONE, launchBrowser, visitor } from '../support/browser.js';
import { unreliableLink } from '../support/link.js';
import { startServer } from '../support/server.js';

const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
after(() => Promise.all([browser.close(), server.stop()]));

// One lesson of the page, with its own board.
async function lessonOf({ page }, title) {
  const card = page.locator('.lesson', { has: page.getByRole('heading', { name: title }) });
  const status = card.getByRole('status');
  await status.getByText('White to move').waitFor();
  const tap = async (square) => {
    const box = (edge, label) => card.locator(edge).getByText(label, { exact: true }).boundingBox();
    const [file, rank] = [await box('.files', square[0]), await box('.ranks', square.slice(1))];
    await page.touchscreen.tap(file.x + file.width / 2, rank.y + rank.height / 2);
  };
  return {
    card,
    says: (text) => status.getByText(text).waitFor(),
    press: (name) => card.getByRole('button', { name }).click(),
    // Each move, such as "a2-a3", waits until the one before it has been answered.
    async tries(...moves) {
      await card.locator('.board').scrollIntoViewIfNeeded();
      for (const move of moves) {
        const before = await status.textContent();
        for (const square of move.split('-')) await tap(square);
        if (move !== moves.at(-1)) await status.filter({ hasNotText: before }).waitFor();
      }
    },
  };
}

for (const variant of ['losing', 'tremendous', 'italian', 'scottish']) {
  test(`every exercise of ${variant} can be solved`, async (t) => {
    const player = await visitor(t, browser, server);
    await player.page.goto(`/learn/${variant}`);
    await player.sees('Show me');
    const exercises = await player.page.locator('.lesson', { hasText: 'Show me' }).all();
    for (const exercise of exercises) await exercise.getByText('Show me').click();
    for (const exercise of exercises) await exercise.getByText('A solution: ').waitFor();
    assert.equal(exercises.length, 4);
    await player.picture(`learn-${variant}`, true);
  });
}

const TRIES = {
  losing: [
    ['Captures are compulsory', 'a2-a3', 'a3 is not allowed: you must capture: Bxb5 or Nxb5.'],
    ['Lose everything', 'g3-g4', /^Rg4 fails: Black has nothing to take, and may play R/],
  ],
  italian: [
    ['Check only with', 'b1-b8', /^Rb8 is not allowed: a check is allowed only on move 3/],
    [
      'Progressive checkmate',
      'e5-d6 d6-c7 h3-h8',
      'Kd6 Kc7 Rh8+ fails: Black gets out of check with Ka7.',
    ],
    ['En passant', 'a1-a2 d5-d6 d6-d7', /^Ka2 d6 d7 fails: .* only with the first move, by dxc6/],
  ],
  scottish: [['A check ends', 'b1-b8', /^Rb8\+ fails: the check ends .* the knight on a5/]],
  tremendous: [
    [
      'Turns grow',
      'd4-d11 d11-d12 d12-d13',
      /^Rxd11 Rd12 Rd13 fails: .* the knights on k6 and k11/,
    ],
  ],
};

test('on a phone, a lesson says in SAN why a try fails', async (t) => {
  const player = await visitor(t, browser, server, PHONE);
  for (const [variant, tries] of Object.entries(TRIES)) {
    await player.page.goto(`/learn/${variant}`);
    for (const [title, moves, reason] of tries) {
      const lesson = await lessonOf(player, title);
      await lesson.tries(...moves.split(' '));
      await lesson.says(reason);
      await player.picture(`lesson-${variant}-${title}`);
    }
  }
});

test('the lesson on progressive checkmate allows no check with a first move', async (t) => {
  const player = await visitor(t, browser, server, PHONE);
  for (const [variant, check, solution] of [
    ['italian', 'h3-a3', ['e5-d6', 'd6-c7']],
    ['tremendous', 'h11-a11', ['e13-d14', 'd14-c15']],
  ]) {
    await player.page.goto(`/learn/${variant}`);
    const lesson = await lessonOf(player, 'Progressive checkmate');
    await lesson.tries(check, ...solution, check);
    await lesson.says(/^Well done: K\w+ K\w+ Ra\d+#\..*White wins by progressive checkmate/);
  }
});

test('a lesson obeys Start again on a slow link, and outlasts a drop', async (t) => {
  const player = await visitor(t, browser, server, PHONE);
  const link = await unreliableLink(player.page);
  await player.page.goto('/learn/losing');
  const lesson = await lessonOf(player, 'Lose everything');
  const reply = () => link.hold(({ moves }) => moves?.at(-1) === 'c6c3');
  await Promise.all([reply(), lesson.tries('g3-c3')]);
  await lesson.press('Start again');
  await lesson.says('White to move');
  link.release();
  await Promise.all([reply(), lesson.tries('g3-c3')]);
  await link.cut();
  link.mend();
  await lesson.says('White to move');
  await lesson.tries('h2-h3');
  await lesson.says('Well done: Rc3 Rxc3 h3 Rxh3#.');
});
