// The analysis board: notes, drawings, the order of variations, the explorer and the layout.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { PHONE, launchBrowser, visitor } from '../support/browser.js';
import { startServer } from '../support/server.js';
import { answer, scratch } from '../support/tremolo.js';
import { seesFen } from './board.js';

const DESKTOP = { viewport: { width: 1280, height: 800 } };
const library = `${scratch}/library.db`;
const [server, browser] = await Promise.all([
  startServer({ args: [`--library=${library}`] }),
  launchBrowser(),
]);
after(() => Promise.all([browser.close(), server.stop()]));

const GAME = `[White "<i>Ann</i>"] [Black "Bob"] [WhiteElo "2101"] [BlackElo "?"]
[TimeControl "180+0"] {Start} 1. e3 {[%clk 0:02:58]} b5 {[%clk 0:02:51]} 2. Bxb5 {[%clk 0:02:40]}
Bb7 3. Bxd7 Bxg2 4. Bxe8 Bxh1 5. Bxf7 Qxd2 6. Bxg8 Qxc2 7. Bxh7 Qxb1 8. Rxb1 Rxh7 9. Qh5 Rxh5
10. Nf3 Bxf3 11. Kd1 Bxd1 12. h4 Rxh4 13. e4 Rxe4 14. Bf4 Rxf4 15. Rxd1 Rxf2 16. Rd2 Rxd2 0-1`;

async function withGame(t, pgn, options = DESKTOP) {
  const player = await visitor(t, browser, server, options);
  await player.page.goto('/analysis');
  await player.page.getByLabel('Paste a FEN or PGN').fill(pgn);
  await player.press('Import');
  await player.page.locator('.moves .move').first().waitFor();
  return player;
}

// The PGN that the board writes, without its tags and in one line.
async function movetext(player) {
  await player.open('Study');
  const field = player.page.getByLabel('Paste a FEN or PGN');
  await field.fill('');
  await player.press('Show PGN');
  await player.page.waitForFunction((element) => element.value, await field.elementHandle());
  return (await field.inputValue())
    .replace(/^\[\w+ ".*$/gm, '')
    .replace(/\s+/g, ' ')
    .trim();
}

const moveNamed = ({ page }, name) => page.locator('.moves').getByRole('button', { name });

// The moves of the list, in its order, with those of variations in brackets.
const lists = ({ page }, expected) =>
  page.waitForFunction((text) => {
    const written = (move) => {
      const san = move.textContent.replace(/^\d+\S /, '');
      return move.closest('.variation') ? `(${san})` : san;
    };
    return [...document.querySelectorAll('.moves .move')].map(written).join(' ') === text;
  }, expected);

const seesShapes = ({ page }, circles, arrows) =>
  page.waitForFunction(
    (counts) =>
      ['circle', 'line'].every(
        (tag, index) => document.querySelectorAll(`.cg-shapes ${tag}`).length === counts[index],
      ),
    [circles, arrows],
  );

// Wholly on the screen, with nothing over its top or its bottom.
const isInView = ({ page }, selector) =>
  page.waitForFunction((selector) => {
    const element = document.querySelector(selector);
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const shows = (y) => element.contains(document.elementFromPoint((left + right) / 2, y));
    return left >= 0 && right <= innerWidth && shows(top + 2) && shows(bottom - 2);
  }, selector);

const overflowOf = ({ page }) =>
  page.evaluate(() => {
    const { scrollWidth, clientWidth, scrollHeight, clientHeight } = document.documentElement;
    return { across: scrollWidth - clientWidth, down: scrollHeight - clientHeight };
  });

test('the players, their ratings, their clocks and the result are shown', async (t) => {
  const player = await withGame(t, GAME);
  const bars = () => player.page.locator('.player').allTextContents();
  await moveNamed(player, 'b5').first().click();
  await player.sees('2:58');
  await player.sees('0-1', '.moves');
  assert.deepEqual(await bars(), ['Bob12:51', '<i>Ann</i>210102:58']);
  await player.page.keyboard.press('Home');
  await player.page.keyboard.press('f');
  await player.sees('Ann', '.player:first-child');
  assert.deepEqual(await bars(), ['<i>Ann</i>210103:00', 'Bob13:00']);
});

test('comments and marks are kept as they are typed, beside the hidden commands', async (t) => {
  const player = await withGame(t, '1. e3 {old [%cal Gf1b5] [%note x]} b5');
  const { page } = player;
  await moveNamed(player, 'e3').click();
  await page.keyboard.press('c');
  const comment = page.getByLabel('Comment after 1. e3');
  assert.equal(await comment.inputValue(), 'old');
  await comment.clear();
  await comment.pressSequentially('<b>f</b> is best');
  await player.sees('<b>f</b> is best', '.moves');
  await page.reload();
  await player.sees('<b>f</b> is best', '.moves');
  await seesShapes(player, 0, 1);

  await moveNamed(player, 'b5').click();
  await page.getByLabel('Comment before 1… b5').fill('Then');
  for (const name of ['Good move', 'Blunder', 'White is better', 'Novelty'])
    await player.press(name);
  await lists(player, 'e3 b5?? ± N');
  await player.picture('analysis-notes');
  await player.press('First move (Home)');
  await page.getByLabel('Comment on the start').fill('A plan');
  const colorOf = (name) =>
    moveNamed(player, name).evaluate((move) => getComputedStyle(move).color);
  assert.notEqual(await colorOf('b5'), await colorOf('e3'));
  assert.match(
    await movetext(player),
    /^\{ A plan \} 1\. e3 \{ <b>f<\/b> is best .*\[%cal Gf1b5\].*\[%note x\].* Then .*b5 \$4 \$16 \$146 \*$/,
  );
});

test('the right button draws in four colours, and a click erases nothing', async (t) => {
  const player = await withGame(t, '1. e3');
  const { mouse, keyboard } = player.page;
  const draw = async (from, to, ...keys) => {
    for (const key of keys) await keyboard.down(key);
    await mouse.move(...(await player.pointOf(from)));
    await mouse.down({ button: 'right' });
    await mouse.move(...(await player.pointOf(to)));
    await mouse.up({ button: 'right' });
    for (const key of keys) await keyboard.up(key);
  };
  await draw('a1', 'b7');
  await draw('h2', 'h4', 'Shift');
  await draw('d4', 'd4', 'Alt');
  await draw('e5', 'e5');
  await draw('e5', 'e5', 'Shift', 'Alt');
  await draw('c3', 'c3');
  await draw('c3', 'c3');
  await player.click('a5');
  await seesShapes(player, 2, 2);
  await player.press('Previous move (←)');
  await seesShapes(player, 0, 0);
  assert.match(await movetext(player), /^1\. e3 \{ \[%cal Ga1b7,Rh2h4\] ?\[%csl Bd4,Ye5\] \} \*$/);
});

test('on the large board a pen draws by touch, by keyboard and by dragging', async (t) => {
  const player = await visitor(t, browser, server, PHONE);
  const { page } = player;
  await page.goto('/analysis?variant=tremendous');
  await player.open('Notes');
  await player.press('Draw in red');
  await player.click('p16', 'p16', 'f7', 'e9', 'a10', 'p16');
  await seesShapes(player, 1, 2);
  await player.picture('analysis-pen');
  await player.press('Draw in blue');
  await page.getByRole('application').focus();
  for (const key of ['Enter', 'ArrowUp', 'ArrowUp', 'Enter']) await page.keyboard.press(key);
  await seesShapes(player, 1, 3);
  await page.waitForTimeout(700); // the mouse is ignored for so long after a touch
  await player.drag('b2', 'c12');
  await seesShapes(player, 1, 4);
  await player.press('Erase');
  await seesShapes(player, 0, 0);
  await player.press('Undo');
  await page.reload();
  await seesShapes(player, 1, 4);
  assert.match(await movetext(player), /\[%csl Rp16\] ?\[%cal Rf7e9,Ra10p16,Bi8i10,Bb2c12\]/);
  await player.click('f7', 'e9');
  await lists(player, 'Nfe9');
});

test('variations are reordered and deleted, and quick presses undo and redo each step', async (t) => {
  const player = await withGame(t, '1. e3 b5 (1... c5) (1... e6 2. a3 (2. b4 Bxb4)) 2. Bxb5');
  const { page } = player;
  const steps = ['e3 b5 (c5) (e6) (a3) (b4) (Bxb4) Bxb5'];
  const edit = async (move, button, expected) => {
    await moveNamed(player, move).click();
    await player.press(button);
    await lists(player, expected);
    steps.push(expected);
  };
  await edit('a3', 'Move up', 'e3 b5 (e6) (a3) (b4) (Bxb4) (c5) Bxb5');
  await edit('Bxb4', 'Promote', 'e3 b5 (e6) (b4) (a3) (Bxb4) (c5) Bxb5');
  await edit('e6', 'Move down', 'e3 b5 (c5) (e6) (b4) (a3) (Bxb4) Bxb5');
  await edit('a3', 'Main line', 'e3 e6 (b5) (Bxb5) (c5) a3 (b4) (Bxb4)');
  await edit('c5', 'Delete', 'e3 e6 (b5) (Bxb5) a3 (b4) (Bxb4)');
  await page.getByRole('button', { name: 'Undo' }).dblclick();
  await lists(player, steps[3]);
  for (let count = 0; count < 3; count++) await page.keyboard.press('Control+z');
  await lists(player, steps[0]);
  for (const key of ['Control+Shift+Z', 'Control+y']) await page.keyboard.press(key);
  await lists(player, steps[2]);
  await page.getByRole('button', { name: 'Redo' }).dblclick();
  await lists(player, steps[4]);
  await moveNamed(player, 'a3').click();
  await player.type('Bxa3');
  await player.sees('Bxa3', '.moves');
  await page.keyboard.press('Control+z');
  await lists(player, steps[4]);
});

test('in a list of 10,000 moves, a step or a keystroke redraws only its own rows', async (t) => {
  const player = await withGame(t, 'Nf3 Nf6 Ng1 Ng8 '.repeat(2500));
  const { page } = player;
  assert.equal(await page.locator('.moves .move').count(), 10_000);
  await page.keyboard.press('End');
  await isInView(player, '.moves > :nth-child(5000) [aria-current=true]');
  await page.evaluate(() => {
    window.changes = 0;
    const all = { subtree: true, childList: true, attributes: true, characterData: true };
    const observer = new MutationObserver(({ length }) => (window.changes += length));
    observer.observe(document.querySelector('.moves'), all);
  });
  for (const key of ['Home', 'ArrowRight', 'c']) await page.keyboard.press(key);
  // Finding it by its label would take Playwright seconds on this page.
  await page.locator('textarea[name=comment]').fill('early');
  await page.locator('.moves > .comment', { hasText: 'early' }).waitFor();
  const changes = await page.evaluate(() => window.changes);
  assert.ok(changes > 0 && changes < 50, `${changes} changes`);
});

test('a series is listed whole, and a variation says where it leaves it', async (t) => {
  const player = await withGame(t, '[Variant "Italian"] 1. e4 2. e5 (2. d5 dxe4) Nc6 (Nf6) 3. d4');
  await player.sees('2… move 2:', '.moves');
  assert.deepEqual(await player.page.locator('.moves > div').allTextContents(), [
    '1.e4',
    '2.e5Nc6',
    '2. d5dxe4',
    '2… move 2: Nf6',
    '3.d4',
  ]);
});

const LIBRARY = [
  ['Ann', '<b>Bob</b>', '1. e3 e6 2. b4 Bxb4 1-0'],
  ['Ann', 'Cy', '1. b4 e6 2. e3 Bxb4 1/2-1/2'],
  ['Cy', 'Ann', '1. e3 d5 2. e4 0-1'],
  ['Cy', '<b>Bob</b>', '1. e3 e6 2. a3 1-0'],
  ...Array.from({ length: 12 }, (_, index) => [`P${index}`, 'Cy', '1. g3 0-1']),
].map(([white, black, moves]) => {
  return `[Variant "Antichess"]\n[White "${white}"]\n[Black "${black}"]\n\n${moves}\n\n`;
});

test('the explorer counts games by position and player, and opens them there', async (t) => {
  const player = await visitor(t, browser, server, DESKTOP);
  const { page } = player;
  const row = (name) => page.getByRole('row', { name });
  const games = page.getByRole('region', { name: 'Games that reached' }).getByRole('link');
  await page.goto('/analysis');
  await player.open('Explorer');
  assert.equal(
    await page.getByRole('link', { name: 'Import some' }).getAttribute('href'),
    '/games/library',
  );

  writeFileSync(`${scratch}/library.pgn`, LIBRARY.join(''));
  answer('games', 'import', `--library=${library}`, `${scratch}/library.pgn`);
  await page.reload();
  await player.press('More games');
  await games.nth(15).waitFor();
  await row('e3 3 White won 2, drawn 0, Black won 1').click();
  await row(/^d5 1 .* loses in \d+$/).waitFor();
  await player.picture('analysis-explorer');
  await player.type('e6 b4');
  await row('Bxb4 2 White won 1, drawn 1, Black won 0').waitFor();
  await games.getByText('<b>Bob</b>').waitFor();

  await player.press('First move (Home)');
  await page.getByLabel('Player', { exact: true }).fill('An');
  await page.locator('option[value=Ann]').waitFor({ state: 'attached' });
  await player.sees('No game of An reached this position.');
  await page.getByLabel('Player', { exact: true }).fill('Ann');
  await row(/^All 3 /).waitFor();
  await player.choose('Black');
  await row(/^All 1 /).waitFor();
  await page.goto('/analysis?moves=e3');
  await row(/^All 1 /).waitFor();
  await games.click();
  await player.sees('Ann', '.player:last-child');
  await seesFen(player, 'rnbqkbnr/pppppppp/8/8/8/4P3/');
  await lists(player, 'e3 d5 e4');
});

test('at 1280×800 the board, the current move and the stepper stay in view', async (t) => {
  const player = await withGame(t, GAME.replace('Rd2 Rxd2', 'Rd2 (16. Rd3) Rxd2'));
  await player.open('Review');
  await player.press('Review');
  await player.page.locator('.turning-point').first().waitFor();
  await player.page.locator('.variation .move', { hasText: '16. Rd3' }).dispatchEvent('click');
  await isInView(player, '.variation [aria-current=true]');
  for (const tab of ['Review', 'Explorer', 'Solve', 'Notes', 'Study']) {
    await player.open(tab);
    for (const step of ['First move (Home)', 'Next move (→)', 'Last move (End)'])
      await player.press(step);
    for (const part of ['.squares', '.moves [aria-current=true]', '.stepper'])
      await isInView(player, part);
    assert.deepEqual(await overflowOf(player), { across: 0, down: 0 });
    await player.picture(`analysis-${tab}`);
  }
});

test('on a phone the board stays in view, and nothing scrolls sideways', async (t) => {
  const player = await withGame(t, GAME.replace('Bob', 'B'.repeat(200)), PHONE);
  const { page } = player;
  await isInView(player, '.moves [aria-current=true]');
  const panelTop = async () => (await page.getByRole('tabpanel').boundingBox()).y;
  // Playwright's own taps scroll first.
  const tapInPlace = async (locator) => {
    const { x, y, width, height } = await locator.boundingBox();
    await page.touchscreen.tap(x + width / 2, y + height / 2);
  };
  await player.open('Review');
  await player.press('Review');
  await page.locator('.turning-point').last().getByRole('button').first().tap();
  for (const tab of ['Review', 'Explorer', 'Solve', 'Notes', 'Study']) {
    await isInView(player, '.squares');
    await tapInPlace(page.getByRole('tab', { name: tab }));
    await isInView(player, '.stepper');
    await page.waitForFunction(
      () =>
        document.querySelector('[role=tabpanel]:not([hidden])').getBoundingClientRect().top < 500,
    );
    const [top, fen] = [await panelTop(), await page.locator('.board').getAttribute('data-fen')];
    await tapInPlace(page.getByRole('button', { name: 'Previous move (←)' }));
    await page.locator(`.board:not([data-fen="${fen}"])`).waitFor();
    assert.ok(Math.abs((await panelTop()) - top) < 30, `a step leaves ${tab} in its place`);
    assert.equal((await overflowOf(player)).across, 0);
    await player.picture(`analysis-phone-${tab}`);
  }
  await page.getByRole('button', { name: 'More', exact: true }).tap();
  await player.picture('phone-menu');
  await page.getByRole('link', { name: 'Editor' }).tap();
  await player.sees('Clear');
  assert.ok(await page.getByRole('link', { name: 'Learn' }).isHidden());
});
