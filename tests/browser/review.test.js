// The review on the analysis board, and Retry.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { PHONE, launchBrowser, visitor } from '../support/browser.js';
import { startServer } from '../support/server.js';
import { output } from '../support/tremolo.js';
import { seesArrows, seesFen } from './board.js';

const NODES = '--nodes=20000';
const [server, browser] = await Promise.all([startServer({ args: [NODES] }), launchBrowser()]);
after(() => Promise.all([browser.close(), server.stop()]));

// Only Kb4 and Kd4 win.
const KING_AND_PAWN = '8/8/8/2p5/8/2K5/8/8 w';
// Both of Black's series allow mate, and White's last one misses it.
const SCOTTISH = '[Variant "Scottish Progressive"] 1. e4 2. e5 Nc6 3. Bc4 Qh5 a3 4. a6 a5 a4 h6 *';

const address = (path, query) => `${path}?${new URLSearchParams(query)}`;
const follow = ({ page }, name) => page.getByRole('link', { name, exact: true }).first().click();
const marked = ({ page }) => page.locator('.turning-point strong').allTextContents();

async function paste(player, pgn) {
  await player.page.goto('/analysis');
  await player.open('Study');
  await player.page.getByLabel('Paste a FEN or PGN').fill(pgn);
  await player.press('Import');
  await player.page.locator('.moves .move').first().waitFor();
  await player.open('Review');
}

async function review(player) {
  await player.open('Review');
  await player.page.getByRole('button', { name: /^Review( again)?$/ }).click();
  await player.sees('The review is complete', '#announcer');
  await player.sees('Review again');
}

async function movetext(player) {
  await player.open('Study');
  const download = player.page.waitForEvent('download');
  await player.press('Download PGN');
  const pgn = Buffer.concat(await (await (await download).createReadStream()).toArray());
  await player.open('Review');
  return String(pgn).split('\n\n')[1].replaceAll('\n', ' ').trim();
}

// Stands between the page and the server, and holds each `review` back until it is released.
async function holdReviews({ page }) {
  const held = { count: 0 };
  await page.routeWebSocket(/socket/, (socket) => {
    const upstream = socket.connectToServer();
    held.cut = () => socket.close();
    socket.onMessage((text) => {
      if (JSON.parse(text).call !== 'review') return upstream.send(text);
      held.count++;
      held.release = () => upstream.send(text);
    });
  });
  held.reaches = async (count) => {
    while (held.count < count) await page.evaluate(() => new Promise(requestAnimationFrame));
  };
  return held;
}

test('a thrown win is marked and kept, and any win will do in its retry', async (t) => {
  const player = await visitor(t, browser, server);
  const { page } = player;
  await page.goto(address('/analysis', { fen: KING_AND_PAWN, moves: 'Kb3 c4 Kxc4' }));
  await review(player);
  await page.reload();
  await player.sees('1. Kb3?? throws away a proved win, and loses', '.review');
  await player.sees('Kb3??', '.moves');
  assert.doesNotMatch(await page.locator('.graph').innerHTML(), /NaN/);
  await player.picture('review-thrown');

  await follow(player, 'Retry 1. Kb3');
  await player.sees('Find the win for White');
  await player.type('Kc4');
  await player.sees('Kc4# loses.');
  await player.press('Try again');
  await player.type('Kb4');
  await player.sees('Solved! Kb4 wins.');
  await player.type('Kd4');
  await player.sees('Solved! Kd4 wins.');
  await page.waitForURL(/tried=c3d4/);
  await page.reload();
  await player.sees('Solved! Kd4 wins.');
  await player.press('Play it out');
  await player.sees('You won!');
  await follow(player, 'Back to the board');
  await player.sees('1. Kb3?? throws away', '.turn-verdict');
  await seesFen(player, '8/8/8/2p5/8/1K6');
});

test("a review spares the user's notes, repeats nothing, and is one step of undo", async (t) => {
  const player = await visitor(t, browser, server);
  const stale = '[%review 1 mark=mistake nag=2 better=c5c4 added=0] [%eval 9.99]';
  await paste(
    player,
    `[FEN "${KING_AND_PAWN}"] 1. Kb3 $5 { mine [%cal Ga1a2] } (1. Kc2 { or this })
     c4 $2 { Misses a forced win. ${stale} } *`,
  );
  const before = await movetext(player);
  await review(player);
  const once = await movetext(player);
  assert.match(
    once,
    /^1\. Kb3 \$5 { mine Throws away [^}]*\[%cal Ga1a2][^}]*} \(1\. Kc2 { or this/,
  );
  assert.match(once, /\) \(1\. K[bd]4[^(]*\) 1\.\.\. c4 { \[%eval #-1] } \*$/);
  await player.press('Undo');
  assert.equal(await movetext(player), before);
  await player.press('Redo');
  await player.press('First move (Home)');
  await review(player);
  assert.equal(await movetext(player), once);
});

test('the board and the command merge a review into a game alike', async (t) => {
  const player = await visitor(t, browser, server);
  const noted = SCOTTISH.replace('Qh5 a3', 'Qh5 (3... Qf3 { mine }) a3 $5 { slow }');
  const earlier = output(['analyse', '-', '--nodes=500'], noted);
  await paste(player, earlier);
  await review(player);
  const words = (text) => text.replace(/\s/g, '');
  const expected = output(['analyse', '-', NODES], earlier).split('\n\n')[1];
  assert.notEqual(earlier.split('\n\n')[1], expected);
  assert.equal(words(await movetext(player)), words(expected));
});

test('marks stay with their moves through edits, during a review and after it', async (t) => {
  const player = await visitor(t, browser, server);
  const held = await holdReviews(player);
  await paste(player, `[FEN "${KING_AND_PAWN}"] 1. Kb3 (1. Kb4) c4 *`);
  await player.press('Review');
  await held.reaches(1);
  const choose = (name) => player.page.locator('.moves .move', { hasText: name }).first().click();
  await choose('c4');
  await player.press('Delete');
  await choose('Kb4');
  await player.press('Main line');
  held.release();
  await player.sees('Kb3??', '.moves');
  assert.deepEqual(await marked(player), []);
  assert.match(await movetext(player), /^1\. Kb4 \(1\. Kb3 \$4 {[^}]*}\)/);

  await choose('Kb3');
  await player.sees('1. Kb3?? throws away', '.turn-verdict');
  await player.press('Main line');
  await player.type('c4');
  await player.sees('Part of the main line is not reviewed: 1… c4.');
  assert.deepEqual(await marked(player), ['1. Kb3??']);
});

test("a game's review starts by itself, outlasts a lost connection, and can be stopped", async (t) => {
  const player = await visitor(t, browser, server);
  const held = await holdReviews(player);
  await player.begin('Share this screen', { variant: 'losing', fen: KING_AND_PAWN });
  await player.type('Kc4');
  await player.sees('Black wins');
  await player.page.goto(`/analysis?game=${player.gameId()}`);
  await held.reaches(1);
  held.cut();
  await held.reaches(2);
  held.release();
  await player.sees('1. Kc4#?? throws away', '.review');
  await player.press('Review again');
  await held.reaches(3);
  await player.press('Stop');
  await player.sees('Review again');
  assert.deepEqual(await marked(player), ['1. Kc4#??']);
});

test('a game that the command reviewed shows its mates, and each series is retried', async (t) => {
  const player = await visitor(t, browser, server, { colorScheme: 'dark' });
  const { page } = player;
  await paste(player, output(['analyse', '-', NODES], SCOTTISH));
  await page.getByLabel('Engine').uncheck();
  await page.getByRole('button', { name: /^Black's series 4\S* allows mate/ }).click();
  await page.reload();
  await player.sees('White mates by Qxf7#', '.turn-verdict');
  await seesArrows(player, 'threat', 1);
  await player.picture('review-series');

  await follow(player, "Retry Black's series 2");
  await player.sees('Find a better series for Black');
  await player.type('a6');
  await page.waitForURL(/tried=a7a6/);
  await page.reload();
  await player.sees('Your series: a6');
  await player.type('a5');
  await player.sees('This series allows mate.');
  await seesArrows(player, 'threat', 3);
  await player.press('Solution');
  await player.sees(/Solution: This series is the best/);

  await follow(player, 'Next mistake');
  await player.sees('Find the mate for White');
  await player.type('a3 a4 a5');
  await player.sees('That is no mate.');
  await player.type('Qh5 Bc4 Qxf7');
  await player.sees('Solved! That is mate.');
  await follow(player, 'Back to the board');
  await player.sees(/White's series 3\S* misses mate/, '.turn-verdict');
});

test('on a phone, a move that nothing proves is judged by the engine, with hints', async (t) => {
  const player = await visitor(t, browser, server, PHONE);
  await player.page.goto(address('/retry', { played: 'e4', better: 'g3' }));
  await player.sees('Find a better move for White');
  await player.sees('Your move');
  await player.click('d2', 'd4');
  await player.sees('d4 loses.');
  await player.picture('phone-retry');
  await player.type('h3');
  await player.sees(/h3 is an? \w+ too/);
  await player.press('Try again');
  await player.press('Hint');
  await player.sees('Move the pawn on g2.');
  await player.page.keyboard.press('h');
  await player.sees('Play g3.');
  await player.type('e3');
  await player.sees('Solved! e3 is about as good');
  await player.sees('is not proved');
});

test('a missed mate is retried in the other series games too', async (t) => {
  const player = await visitor(t, browser, server);
  const tremendous = `k15/7R8/${'16/'.repeat(13)}6R8K w - - 0 1`;
  for (const [variant, fen, moves, mate] of [
    ['tremendous', tremendous, 'Kp2', 'Rg16'],
    ['italian', '7k/6pp/8/8/8/8/8/R3K3 w - - 0 3', 'Ke2 Ke3 Ra2', 'Kd1 Kd2 Ra8'],
  ]) {
    await player.page.goto(address('/analysis', { variant, fen, moves }));
    await review(player);
    await player.page.locator('.turn-verdict').getByRole('link').click();
    await player.sees('Find the mate for White');
    await player.type(mate);
    await player.sees('Solved! That is mate.');
  }
});

test('a retry sets no impossible task, and trusts nothing in its address', async (t) => {
  const player = await visitor(t, browser, server);
  const open = (query) => player.page.goto(address('/retry', query));
  await open({ moves: 'e4 b5', played: 'Bxb5', before: 'win' });
  await player.sees('It was the only legal move.');
  await open({ moves: 'e4 b5 Bxb5 Nf6 Bxd7 Nxe4', played: 'Bxe8', before: 'win' });
  await player.sees('Every move loses here. That is proved.');
  await open({ fen: KING_AND_PAWN, played: 'Kb4', game: '//example.org/' });
  await player.sees('Kb4 keeps the win.');
  await follow(player, 'Back to the board');
  await seesFen(player, '8/8/8/2p5/1K6');
  await open({ played: 'e5' });
  await player.sees('This page cannot be shown');
  await open({});
  await player.sees('This address names no move to retry.');
});

test('a study keeps its review across a restart, and a retry leads back to it', async (t) => {
  let own = await startServer({ args: [NODES] });
  const player = await visitor(t, browser, own, PHONE);
  t.after(() => own.stop());
  const { page } = player;
  await page.goto(address('/analysis', { fen: KING_AND_PAWN, moves: 'Kb3 c4' }));
  await player.open('Study');
  await page.getByLabel('Name of a new study').fill('Endings');
  await player.press('Save as a study');
  await page.waitForURL(/study\//);
  await review(player);
  await player.sees(/^Saved$/);
  await own.stop();
  own = await startServer({ args: [NODES], port: own.port, db: own.db });
  await page.reload();
  await follow(player, 'Retry 1. Kb3');
  await player.sees('Find the win for White');
  await follow(player, 'Back to the board');
  await player.sees('1. Kb3?? throws away', '.turn-verdict');
  assert.match(page.url(), /study\//);
  await player.picture('phone-review');
});
