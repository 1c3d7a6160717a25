import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { PHONE, launchBrowser, visitor } from '../support/browser.js';
import { unreliableLink } from '../support/link.js';
import { PUZZLES } from '../support/puzzles.js';
import { post, startServer } from '../support/server.js';
import { seesArrows, seesFen } from './board.js';
import { isSaved, keyOf, useKey } from './progress.js';

const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
after(() => Promise.all([browser.close(), server.stop()]));

const shelf = (name, level) =>
  PUZZLES.filter(
    ({ variant, grade, mate, retired }) => variant === name && grade === level && !mate && !retired,
  );

// A puzzle with known side lines, in place of the shipped set.
async function openOwn(page, fields) {
  const puzzle = { id: '0000000a', grade: 1, ...fields };
  await page.route('**/puzzles.jsonl', (route) =>
    route.fulfill({ body: `{}\n${JSON.stringify(puzzle)}\n` }),
  );
  await page.goto(`/puzzles/${puzzle.id}`);
}

const IN_TWO = {
  variant: 'scottish',
  fen: '8/1K6/8/8/8/4k3/8/2q5 b - - 0 4 1',
  moves: ['e3e4', 'e4d5', 'c1c6'],
  defence: ['b7a7', 'a7b8', 'b8a7', 'a7b8', 'b8a7'],
  mate: ['c6b5', 'd5c6', 'b5b7'],
};

// Bxc2 Qxg1 Bxh7 Rxh7
const LOSING = PUZZLES.find(({ id }) => id === '04fabe92');

const playing = (move) => (request) => request.moves?.at(-1) === move;

async function openLadder({ page }) {
  const fen = '7k/8/8/8/8/8/8/KRR5 w - - 0 3';
  await openOwn(page, { variant: 'scottish', fen, moves: ['b1b7', 'c1c8'] });
  await page.getByText('3 moves left').waitFor();
}

test('puzzles load only on their page, and a solved one is remembered', async (t) => {
  const player = await visitor(t, browser, server);
  const [first, second] = shelf('tremendous', 1);
  const requests = [];
  player.page.on('request', (request) => requests.push(request.url()));
  await player.page.goto('/');
  await player.sees('Play the computer');
  assert.doesNotMatch(requests.join(' '), /puzzles/);
  await player.page.getByRole('link', { name: 'Puzzles' }).click();
  await seesFen(player, first.fen);
  await player.type(first.moves.join(' '));
  await player.sees('Solved!');
  await player.sees('1 of 30 solved');
  await player.picture('puzzle-solved');
  await player.press('Next puzzle');
  await player.page.waitForURL(`**/puzzles/${second.id}`);
  await player.page.goto('/puzzles');
  await seesFen(player, second.fen);
  await player.press('Puzzle 1, solved');
  await seesFen(player, first.fen);
  await player.page.getByRole('link', { name: 'Open in analysis' }).click();
  await player.sees('Engine');
  await seesFen(player, first.fen);
  await player.page.goto('/puzzles/nothing');
  await player.sees('There is no such puzzle');
});

test('on a phone, a solution that was shown does not count', async (t) => {
  const player = await visitor(t, browser, server, PHONE);
  const [puzzle] = shelf('italian', 3);
  await player.page.goto('/puzzles');
  await player.choose('Italian');
  await player.choose('Hard');
  await seesFen(player, puzzle.fen);
  await player.press('Solution');
  await player.sees('That is a solution');
  await seesArrows(player, 'draft', puzzle.moves.length);
  await player.sees(`0 of ${shelf('italian', 3).length} solved`);
  await player.sees('Mate must fall on the last move');
  await player.picture('phone-puzzle', true);
  for (const width of [390, 320]) {
    await player.page.setViewportSize({ width, height: 844 });
    assert.equal(await player.page.evaluate(() => document.documentElement.scrollWidth), width);
  }
});

test('a wrong series can be tried again, and any mate solves', async (t) => {
  const player = await visitor(t, browser, server);
  await openLadder(player);
  await player.type('Ka2 Ka3 Ka4');
  await player.sees('That is no mate');
  await player.press('Try again');
  await player.sees('3 moves left');
  await player.click('c1', 'g1');
  await player.sees('2 moves left');
  await player.click('b1', 'b2');
  await player.sees('One move left');
  await player.click('b2', 'h2');
  await player.sees('Solved! White wins by checkmate');
});

test('a mate in two series takes any key that forces it, and refutes the others', async (t) => {
  const player = await visitor(t, browser, server);
  await openOwn(player.page, IN_TWO);
  await player.sees('Black mates in two series');
  await player.type('Kd4 Kd5 Qc5');
  await player.sees('That does not force mate');
  await seesArrows(player, 'threat', 5);
  await player.picture('puzzle-escape');
  await player.press('Undo');
  await player.sees('One move left');
  await player.type('Qc6');
  await player.sees('That forces mate. 6 moves left');
  await player.picture('puzzle-defence');
  await player.type('Qb5 Kc6 Qb7');
  await player.sees('Solved!');
  await player.press('Solution');
  await player.sees('That is a solution');
});

test('a retired puzzle opens by its link, and is not dealt', async (t) => {
  const player = await visitor(t, browser, server);
  await player.page.goto('/puzzles/50ffb1b4');
  await player.sees('This puzzle has been retired');
  await player.sees(`0 of ${shelf('italian', 1).length} solved`);
  await player.press('Next puzzle');
  await seesFen(player, shelf('italian', 1)[0].fen);
  await player.choose('In two');
  await player.sees('mates in two series');
});

test('hints go step by step, also off the stored line', async (t) => {
  const player = await visitor(t, browser, server);
  const hints = async (text) => {
    await player.page.keyboard.press('h');
    await player.sees(text);
  };
  await openLadder(player);
  await hints('In the end the rook on c1 gives mate on c8');
  await hints('Now move the rook on b1');
  await hints('Play Rb7');
  await seesArrows(player, 'engine', 1);
  await player.picture('puzzle-hint');
  await player.click('c1', 'c7');
  await player.sees('2 moves left');
  await hints('In the end the rook on b1 gives mate on b8');
  await player.page.keyboard.press('u');
  await player.sees('3 moves left');
  await player.type('Ka2 Ka3');
  await player.sees('One move left');
  await player.page.keyboard.press('Escape');
  await hints('There is no mate from here');
});

test('on a phone, a Losing puzzle has hints, and a solution that does not count', async (t) => {
  const player = await visitor(t, browser, server, PHONE);
  const [puzzle] = shelf('losing', 1);
  await player.page.goto('/puzzles');
  await player.choose('Losing');
  await seesFen(player, puzzle.fen);
  await player.sees('Your move');
  await player.press('Hint');
  await player.sees(new RegExp(`Move the \\w+ on ${puzzle.moves[0].slice(0, 2)}`));
  await player.page.locator('.hinted').waitFor({ state: 'attached' });
  await player.press('Hint');
  await seesArrows(player, 'engine', 1);
  await player.picture('phone-losing-puzzle', true);
  await player.press('Solution');
  await player.sees('That is a solution');
  await player.sees(/: 0 of \d+ solved/);
});

test('a Losing puzzle refuses only refuted moves, and any win solves it', async (t) => {
  const player = await visitor(t, browser, server);
  const plays = async (move, text, button) => {
    await player.sees('Your move');
    await player.type(move);
    await player.sees(text);
    await player.press(button);
  };
  await openOwn(player.page, {
    variant: 'losing',
    fen: '8/8/8/2p5/8/2K5/8/8 w - - 0 1',
    moves: ['c3b4', 'c5b4'],
    also: [['c3b2', 'c3c2', 'c3d2', 'c3d4']],
    unsettled: [['c3b3']],
  });
  await plays('Kd3', 'Kd3 does not win', 'Take back');
  await plays('Kb3', 'Kb3 loses', 'Take back');
  await player.sees('0 of 1 solved');
  await player.sees('Your move');
  await player.type('Kc2');
  await player.sees('Kc2 wins. The defence played c4');
  await plays('Kd3', 'Solved!', 'Restart');
  await player.sees('1 of 1 solved');
});

test("a browser's old puzzles go to its key once, and follow that key alone", async (t) => {
  const [first, second, third] = shelf('tremendous', 1);
  const player = await visitor(t, browser, server);
  await player.page.goto('/health');
  await player.page.evaluate(
    (id) => localStorage.setItem('solved puzzles', JSON.stringify([id])),
    first.id,
  );
  await player.page.goto('/puzzles');
  await seesFen(player, second.fen);
  await player.type(second.moves.join(' '));
  await player.sees('2 of 30 solved');
  await isSaved(player);
  const key = await keyOf(player);

  const phone = await visitor(t, browser, server, PHONE);
  await useKey(phone, key);
  await phone.page.goto('/puzzles');
  await seesFen(phone, third.fen);
  await phone.sees('2 of 30 solved');

  // Another player takes over the browser from another tab, and then gives it back.
  const tab = { page: await player.page.context().newPage() };
  await useKey(tab, (await post(server, 'hello')).key);
  await player.sees('0 of 30 solved');
  await useKey(tab, key);
  await player.sees('2 of 30 solved');
});

test('a solved puzzle that could not be saved waits for its own key', async (t) => {
  const player = await visitor(t, browser, server);
  const { page } = player;
  await page.route('**/api/save_progress', (route) => route.abort());
  await openLadder(player);
  await player.type('Rb7 Rc8');
  await player.sees('Your progress waits in this browser');
  const [key, other] = [await keyOf(player), (await post(server, 'hello')).key];
  await page.reload();
  await player.sees('1 of 1 solved');
  await useKey(player, other);
  await page.unroute('**/api/save_progress');
  await openLadder(player);
  await player.sees('0 of 1 solved');
  await useKey(player, key);
  await page.goto('/');
  await isSaved(player);
  assert.deepEqual((await post(server, 'progress', {}, key)).puzzles, ['0000000a']);
  assert.deepEqual((await post(server, 'progress', {}, other)).puzzles, []);
});

test('a Losing puzzle goes on when the connection drops under either side’s move', async (t) => {
  const player = await visitor(t, browser, server, PHONE);
  const link = await unreliableLink(player.page);
  await player.page.goto(`/puzzles/${LOSING.id}`);
  await player.sees('Your move');
  await Promise.all([link.hold(playing('e1g1')), player.click('d3', 'c2')]);
  await link.cut();
  link.mend();
  await player.sees('The defence played Qxg1');
  await link.cut();
  await player.click('c2', 'h7');
  link.mend();
  await player.sees('Solved!');
});

test('a mate in two outlasts a drop while it is judged, and keeps its defence', async (t) => {
  const player = await visitor(t, browser, server);
  const { page } = player;
  const link = await unreliableLink(page);
  await openOwn(page, IN_TWO);
  await Promise.all([link.hold(({ call }) => call === 'defend'), player.type('Kd4 Kd5 Qc6')]);
  await link.cut();
  await player.sees('Looking for a defence');
  link.mend();
  await player.sees('That forces mate. 6 moves left');
  await player.type('Qb5');
  await player.sees('5 moves left');
  const fen = await page.locator('.board').getAttribute('data-fen');
  void link.hold(({ call }) => call === 'defend');
  await page.reload();
  await seesFen(player, fen);
  await player.sees('The defence:');
  await player.press('Undo');
  await player.sees('6 moves left');
});

test('a puzzle keeps its moves through a reload and Back, but not when it is done and chosen anew', async (t) => {
  const player = await visitor(t, browser, server);
  const { page } = player;
  await page.goto(`/puzzles/${LOSING.id}`);
  await player.type('Bxc2');
  await player.sees('The defence played Qxg1');
  await page.reload();
  await player.sees('The defence played Qxg1');
  await page.getByRole('link', { name: 'Explore the proof' }).click();
  await player.sees('Engine');
  await page.goBack();
  await player.sees('The defence played Qxg1');
  await player.type('Bxh7');
  await player.sees('Solved!');
  await player.press('Next puzzle');
  await player.sees('Your move');
  await page.goBack();
  await player.sees('Solved!');
  await page.goForward();
  await page.getByRole('button', { name: /, solved$/ }).click();
  await seesFen(player, LOSING.fen);
});

test('a refuted move is still refuted after a reload', async (t) => {
  const player = await visitor(t, browser, server);
  await player.page.goto(`/puzzles/${LOSING.id}`);
  await player.type('Rxe1');
  await player.sees('Rxe1 does not win');
  await player.page.reload();
  await player.sees('Rxe1 does not win');
  await player.press('Take back');
  await player.sees('There is a win in 2');
});

test('a solution that was shown is remembered for a day, also by another tab', async (t) => {
  const player = await visitor(t, browser, server);
  const { page } = player;
  const tab = { page: await page.context().newPage() };
  await openLadder(player);
  await openLadder(tab);
  await tab.page.getByRole('button', { name: 'Solution' }).click();
  await tab.page.getByText('That is a solution').waitFor();
  await player.type('Rb7 Rc8');
  await player.sees('That is a solution');
  await page.reload();
  await player.press('Restart');
  await player.type('Rb7 Rc8');
  await player.sees('That is a solution');
  await player.sees('0 of 1 solved');
  await page.getByRole('button', { name: 'Puzzle 1, shown' }).waitFor();

  await page.clock.setFixedTime(Date.now() + 25 * 60 * 60 * 1000);
  await openLadder(player);
  await player.sees('0 of 1 solved');
  await player.type('Rb7 Rc8');
  await player.sees('1 of 1 solved');
});

test('Restart is obeyed at once on a slow link, and no late answer undoes it', async (t) => {
  const player = await visitor(t, browser, server);
  const { page } = player;
  const link = await unreliableLink(page);
  // Answers come in order, so a refusal shows that all before it have been dealt with.
  const restarts = async (move, act, fen) => {
    await Promise.all([link.hold(playing(move)), act()]);
    await player.press('Restart');
    await seesFen(player, fen);
    await page.locator('square.last-move').first().waitFor({ state: 'hidden' });
    link.release();
    await player.type('Kh5');
    await player.sees('White has no king that can move to h5');
    assert.equal(await page.locator('.board').getAttribute('data-fen'), fen);
  };
  await page.goto(`/puzzles/${LOSING.id}`);
  await player.sees('Your move');
  await restarts('d3c2', () => player.click('d3', 'c2'), LOSING.fen);
  await restarts('e1g1', () => player.click('d3', 'c2'), LOSING.fen);
  await openLadder(player);
  const ladder = await page.locator('.board').getAttribute('data-fen');
  await restarts('b1b7', () => player.click('b1', 'b7'), ladder);
  await restarts('c1c8', () => player.press('Solution'), ladder);
});

test('on a phone with large text, Hint stays under the finger', async (t) => {
  const player = await visitor(t, browser, server, PHONE);
  const { page } = player;
  const hint = page.getByRole('button', { name: 'Hint' });
  for (const [puzzle, texts] of [
    [shelf('tremendous', 1)[0], ['gives mate on', 'Now move', /^Play /]],
    [LOSING, ['Move the bishop', 'Play Bxc2']],
  ]) {
    await page.goto(`/puzzles/${puzzle.id}`);
    await page.evaluate(() => (document.documentElement.style.fontSize = '200%'));
    await hint.scrollIntoViewIfNeeded();
    const place = await hint.boundingBox();
    for (const text of texts) {
      await page.keyboard.press('h');
      await player.sees(text);
      assert.deepEqual(await hint.boundingBox(), place);
    }
  }
});
