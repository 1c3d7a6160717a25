// Studies: their chapters, their links, and their way in and out as PGN.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { parsePgn } from 'chessops/pgn';
import { PHONE, launchBrowser, visitor } from '../support/browser.js';
import { startServer } from '../support/server.js';
import { seesFen } from './board.js';
import * as board from './notebook.js';

const { comment, downloaded, hasChapters, isSaved, lacks, openFile, paste, play, unfold } = board;
const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
after(() => Promise.all([browser.close(), server.stop()]));

// STUDY_PGN names another study to take in and out.
const STUDY = readFileSync(process.env.STUDY_PGN ?? 'tests/browser/lichess-study.pgn', 'utf8');

async function atStudies(t, options) {
  const player = await visitor(t, browser, server, options);
  await player.page.addInitScript(board.withoutEngine);
  await player.page.goto('/studies');
  return player;
}

// As chessops reads it. A chapter that gives no orientation has White's.
const parsed = (pgn) =>
  parsePgn(pgn, () => new Map([['Orientation', 'white']])).map(({ headers, comments, moves }) => ({
    tags: Object.fromEntries(headers),
    comments,
    moves: JSON.parse(JSON.stringify(moves)),
  }));

test('a lichess study goes in and out with nothing lost', async (t) => {
  const player = await atStudies(t, { viewport: { width: 1280, height: 800 } });
  await openFile(player, 'lichess.pgn', STUDY);
  await isSaved(player);
  await player.page.reload();
  await hasChapters(
    player,
    parsed(STUDY).map(({ tags }) => tags.ChapterName),
  );
  await player.picture('study');
  await unfold(player, 'Share and export');
  assert.deepEqual(parsed(await downloaded(player)), parsed(STUDY));
  await player.page.getByRole('link', { name: 'Studies' }).click();
  await player.sees(parsed(STUDY)[0].tags.StudyName);
  await player.picture('studies');
});

test('text that would break PGN comes back as it was', async (t) => {
  const player = await atStudies(t);
  const text = 'a } b {\n[Event "x"]\n% c\n\nlast';
  await player.page.goto('/analysis?variant=scottish');
  await play(player, 'e4');
  await comment(player, text);
  await player.open('Study');
  await player.page.getByLabel('Name of a new study').fill('"]\\');
  await player.press('Save as a study');
  await unfold(player, 'Share and export');
  const pgn = await downloaded(player);
  assert.equal(parsed(pgn).length, 1);
  assert.equal(parsed(pgn)[0].tags.StudyName, '"]\\');
  await unfold(player, 'Add a chapter');
  await paste(player, pgn);
  await hasChapters(player, ['Chapter 1', 'Chapter 1']);
  await player.page.locator('.moves .move:not([aria-current="true"])').click();
  await player.open('Notes');
  assert.equal(await player.page.getByLabel(/^Comment after/).inputValue(), text);
});

test('chapters are added, renamed, turned, moved and deleted, and all of it undone', async (t) => {
  const player = await atStudies(t);
  const { page } = player;
  await page.getByLabel('Name', { exact: true }).fill('Openings');
  await player.press('New study');
  await play(player, 'e3');
  await unfold(player, 'Add a chapter');
  await player.press('From this position');
  await hasChapters(player, ['Chapter 1', 'Chapter 2']);
  await play(player, 'b5');
  await unfold(player, 'Edit this chapter');
  await page.getByLabel("Chapter's name").fill('Wing');
  await player.press('Rename chapter');
  await player.choose('Black');
  await player.press('Earlier');
  await hasChapters(player, ['Wing', 'Chapter 1']);
  await isSaved(player);
  const tab = await board.otherTab(player);
  await tab.page.locator('.orientation-black').waitFor();
  page.once('dialog', (question) => question.accept());
  await player.press('Delete chapter');
  await hasChapters(tab, ['Chapter 1']);
  await player.press('Undo');
  await player.sees('b5', '.moves');
  await hasChapters(tab, ['Wing', 'Chapter 1']);
  for (let step = 0; step < 3; step++) await player.press('Undo');
  await page.reload();
  await hasChapters(player, ['Chapter 1', 'Chapter 2']);

  await unfold(player, 'Edit the study');
  await page.getByLabel("Study's name").fill('Lines');
  await player.press('Rename study');
  await tab.sees('Lines');
  await player.press('Undo');
  await tab.sees('Openings');
  page.once('dialog', (dialog) => dialog.accept());
  await player.press('Delete study');
  await player.sees('None yet');
  await tab.sees('There is no such study');
});

test('a shared link is read-only, can be copied from, and can be revoked', async (t) => {
  const [owner, reader] = [await atStudies(t), await atStudies(t, PHONE)];
  await paste(owner, '[StudyName "Secret"] 1. e3 {mine}');
  await isSaved(owner);
  await reader.page.goto(owner.page.url());
  await reader.sees('There is no such study');
  await unfold(owner, 'Share and export');
  await owner.press('Share by link');
  const link = await owner.page.getByLabel('Read-only link').inputValue();
  await reader.page.goto(link);
  await reader.sees('Read-only');
  await play(reader, 'g3');
  await comment(owner, 'news');
  await reader.sees('news', '.moves');
  await reader.page.reload();
  await reader.sees('g3', '.moves');
  await reader.picture('study-phone', true);
  await reader.press('Save a copy');
  await isSaved(reader);
  for (const text of ['g3', 'mine']) await reader.sees(text, '.moves');

  await owner.page.reload();
  await owner.sees('news', '.moves');
  await lacks(owner, 'g3');
  await unfold(owner, 'Share and export');
  await owner.press('Stop sharing');
  await owner.sees('Only you can see this study');
  await reader.page.goto(link);
  await reader.sees('There is no such study');
});

test('a bad game is listed and skipped, and too many are sent to the library', async (t) => {
  const player = await atStudies(t);
  await paste(player, '1. e3 *\n'.repeat(1001));
  await player.sees('Import these into your library');
  await paste(player, '[White "A"] 1. e3 *\n[White "B"] 1. e5 *\n[White "C"] 1. g3 *');
  await hasChapters(player, ['A – ?', 'C – ?']);
  await player.sees(/game 2, line 2: move 1\. e5/);
});

test('an EPD file opens as a list', async (t) => {
  const player = await atStudies(t, { colorScheme: 'dark' });
  const line = (n) => `8/8/8/2p5/8/2K5/8/8 w - - fmvn ${n}; id "No. ${n}"; bm Kb4; c0 "a; ${n}";`;
  const lines = Array.from({ length: 150 }, (_, index) => line(index + 1));
  await openFile(player, 'wins.epd', ['# Wins', ...lines, '8/8/8/9 w'].join('\r\n'));
  await player.sees(/^line 152: /);
  await isSaved(player);
  await player.press('No. 149');
  await player.sees('Best move: Kb4 a; 149', '.moves');
  await player.picture('study-epd');
  await player.page.reload();
  await player.press('Next chapter (n)');
  await seesFen(player, '8/8/8/2p5/8/2K5/8/8 w - - 0 150');
});
