import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { PHONE, launchBrowser, visitor } from '../support/browser.js';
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
  await openOwn(player.page, {
    variant: 'scottish',
    fen: '8/1K6/8/8/8/4k3/8/2q5 b - - 0 4 1',
    moves: ['e3e4', 'e4d5', 'c1c6'],
    defence: ['b7a7', 'a7b8', 'b8a7', 'a7b8', 'b8a7'],
    mate: ['c6b5', 'd5c6', 'b5b7'],
  });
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
  await hints('The mating move takes the rook on c1 to c8');
  await hints('Now move the rook on b1');
  await hints('Play Rb7');
  await seesArrows(player, 'engine', 1);
  await player.picture('puzzle-hint');
  await player.click('c1', 'c7');
  await player.sees('2 moves left');
  await hints('The mating move takes the rook on b1 to b8');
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
