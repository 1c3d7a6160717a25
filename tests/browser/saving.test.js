// Nothing on the analysis board is lost: to a reload, Back, an import, a fault or another tab.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { launchBrowser, visitor } from '../support/browser.js';
import { post, startServer } from '../support/server.js';
import { answer, scratch } from '../support/tremolo.js';
import { seesFen } from './board.js';
import { comment, isAt, isSaved, lacks, otherTab, paste, play, withoutEngine } from './notebook.js';
import { keyOf } from './progress.js';

const library = `${scratch}/library.db`;
writeFileSync(
  `${scratch}/game.pgn`,
  `[White "Ann"] [Black "Bob"] 1. g3 b6 2. Bg2 h6 0-1

[White "Cy"] [FEN "8/8/8/8/8/2k5/8/R7 w - - 0 1"] 1. Rc1 Kc2 2. Rxc2 0-1`,
);
answer('games', 'import', `--library=${library}`, `${scratch}/game.pgn`);
const [server, browser] = await Promise.all([
  startServer({ args: [`--library=${library}`] }),
  launchBrowser(),
]);
after(() => Promise.all([browser.close(), server.stop()]));

const SAVES = '**/api/save_chapters';

async function atBoard(t, moves, site = server) {
  const player = await visitor(t, browser, site);
  await player.page.addInitScript(withoutEngine);
  await player.page.goto('/analysis');
  if (moves) await play(player, moves);
  return player;
}

// The comments that the server has for the board.
async function storedComments({ page }, site = server) {
  const key = await keyOf({ page });
  const study = new URL(page.url()).searchParams.get('board');
  const { chapters } = await post(site, 'chapters', { study, chapters: ['first'] }, key);
  return chapters[0].tree.nodes.map((node) => node.comment).filter(Boolean);
}

test('a board survives a reload, Back, an import and its tab', async (t) => {
  const player = await atBoard(t, 'e3 b5 Bxb5');
  const { page } = player;
  await page.locator('.moves').getByText('e3').click();
  await play(player, 'c5');
  await player.open('Notes');
  await player.press('Dubious move');
  await comment(player, 'typed just now');
  const isWhole = async (tab) => {
    for (const text of ['Bxb5', 'typed just now']) await tab.sees(text, '.moves');
    await isAt(tab, 'c5?!');
  };
  await page.reload();
  await isWhole(player);
  await player.open('Study');
  await paste(player, '1. g3 {imported}');
  await player.sees('imported', '.moves');
  await page.goBack();
  await isWhole(player);

  const stranger = await visitor(t, browser, server);
  await stranger.page.goto(page.url());
  await isAt(stranger, 'c5');
  await lacks(stranger, 'typed just now');

  const tab = await otherTab(player, '/studies');
  await page.close();
  await tab.page.getByRole('link', { name: /1\. e3 b5 2\. Bxb5/ }).click();
  await isWhole(tab);
});

test('looking at a line leaves no board, and a reload keeps its end', async (t) => {
  const player = await visitor(t, browser, server);
  await player.page.goto('/analysis?variant=italian&moves=e4+e5+Nc6');
  await player.press('Previous move (←)');
  await player.press('Flip the board (f)');
  await player.page.reload();
  await isAt(player, 'e5');
  await player.sees('Nc6', '.moves');
  await player.page.locator('.orientation-black').waitFor();
  await player.page.goto('/studies');
  await player.sees('Whatever you do on the analysis board is kept here');
});

test('a game of the site or the library opens with the work on it', async (t) => {
  const player = await atBoard(t);
  const { page } = player;
  await player.begin('Play the computer', { choices: ['White'] });
  await player.type('e3');
  await player.sees('e3', '.moves');
  for (const address of [`/analysis?game=${player.gameId()}`, '/analysis?library=1&ply=3']) {
    await page.goto(address);
    await page.locator('.moves .move').first().click();
    await comment(player, 'my note');
    await page.goto('/learn');
    await page.goto(address);
    await player.sees('my note', '.moves');
  }
  await isAt(player, 'Bg2');
  await isSaved(player);
  await page.goto('/analysis?library=1&color=black');
  await page.locator('.orientation-black').waitFor();
});

test('the board of a library game takes up a review that came later', async (t) => {
  const player = await atBoard(t);
  await player.page.goto('/analysis?library=2');
  await comment(player, 'my note');
  await isSaved(player);
  answer('games', 'review', `--library=${library}`, '--player=Cy', '--nodes=3000');
  await player.page.reload();
  await player.sees('Rc1??', '.moves');
  await player.sees('my note', '.moves');
});

test('every edit can be undone and redone', async (t) => {
  const player = await atBoard(t, 'e3 b5');
  await player.open('Notes');
  await player.page.getByLabel(/^Comment after/).pressSequentially('wing');
  await player.press('Delete');
  await lacks(player, 'b5');
  await player.press('Undo');
  await isAt(player, 'b5');
  await player.sees('wing', '.moves');
  await player.press('Undo');
  await lacks(player, /^w/);
  await player.press('Undo');
  await lacks(player, 'b5');
  for (const text of ['b5', 'wing']) {
    await player.press('Redo');
    await player.sees(text, '.moves');
  }
});

test('a comment typed while the server is down outlives its tab', async (t) => {
  let site = await startServer();
  t.after(() => site.stop());
  const player = await atBoard(t, 'e3', site);
  await comment(player, 'acknowledged');
  await isSaved(player);
  await site.stop('SIGKILL');
  await comment(player, 'acknowledged, and more');
  await player.sees('Your work is kept in this browser');
  const tab = await otherTab(player, 'about:blank');
  const address = player.page.url();
  await player.page.close();
  site = await startServer({ db: site.db, port: site.port });
  await tab.page.goto(address);
  await isSaved(tab);
  assert.deepEqual(await storedComments(tab, site), ['acknowledged, and more']);
});

for (const reloads of [false, true]) {
  test(`a save whose answer is lost counts once${reloads ? ', after a reload' : ''}`, async (t) => {
    const player = await atBoard(t, 'e3');
    const { page } = player;
    await isSaved(player);
    let saves = 0;
    await page.route(SAVES, async (route) => {
      if (saves++ === 0) await route.fetch();
      await route.abort();
    });
    await page.route('**/api/study', (route) => route.abort());
    await comment(player, 'first thought');
    await player.sees('Not saved');
    await comment(player, 'second');
    if (reloads) await page.goto('about:blank');
    await page.unrouteAll();
    if (reloads) await page.goBack();
    await isSaved(player);
    assert.deepEqual(await storedComments(player), ['second']);
  });
}

test("two tabs lose neither's work, and undo takes back only one's own", async (t) => {
  const player = await atBoard(t, 'e3 b5');
  await isSaved(player);
  const tab = await otherTab(player);
  await isAt(tab, 'b5');
  await player.page.context().route(SAVES, (route) => route.abort());
  await comment(player, 'from one');
  await comment(tab, 'from two');
  await play(tab, 'Bxb5');
  await player.page.context().unrouteAll();
  for (const each of [player, tab]) {
    for (const text of ['from one', 'from two', 'Bxb5']) await each.sees(text, '.moves');
  }
  await player.press('Undo');
  await lacks(tab, 'from one');
  await tab.sees('Bxb5', '.moves');
  assert.deepEqual(await storedComments(tab), ['from two']);
});

test('a full browser and a full site are said aloud', async (t) => {
  const site = await startServer();
  t.after(() => site.stop());
  const fill = (size) =>
    execFileSync('sqlite3', [site.db, '.timeout 5000', `UPDATE study_total SET size = ${size}`]);
  fill(2 ** 31);
  const player = await atBoard(t, 'e3', site);
  await player.sees("this site's 2048 MB for studies are full");
  await player.page.evaluate(() => {
    for (let size = 2 ** 22, count = 0; size >= 1; count++) {
      try {
        localStorage.setItem(count, 'x'.repeat(size));
      } catch {
        size /= 2;
      }
    }
  });
  await comment(player, 'no room for this');
  await player.sees("This browser's storage is full");
  fill(0);
  await comment(player, 'room again');
  await isSaved(player);
  assert.deepEqual(await storedComments(player, site), ['room again']);
});

test("a Tremendous board starts from the player's array", async (t) => {
  const player = await atBoard(t);
  const fen = 'k15/16/16/16/16/16/16/16/16/16/16/16/16/16/1R14/1K14 w - - 0 1';
  await player.sees('White to move');
  const key = await keyOf(player);
  await post(server, 'set_start', { variant: 'tremendous', fen }, key);
  await player.page.goto('/analysis?variant=tremendous');
  await seesFen(player, fen);
  await play(player, 'Rc2 Kb16');
  await player.page.reload();
  await isAt(player, 'Kb16');
});
