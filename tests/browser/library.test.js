// The library's page: imports from files and from lichess, the list, its filter and what it offers.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { PHONE, launchBrowser, visitor } from '../support/browser.js';
import { makeGames, matches, pgnOf } from '../support/library.js';
import { lichessGame, mockLichess } from '../support/lichess.js';
import { connect, startServer } from '../support/server.js';

const GAMES = makeGames(130, 5);
const [browser, server] = await Promise.all([launchBrowser(), startServer()]);
after(() => Promise.all([browser.close(), server.stop()]));

const file = (name, bytes) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(bytes) });
const longGames = (count) =>
  Array.from({ length: count }, (_, n) => `[Round "${n}"]\n\n1. e3 {${'x'.repeat(2000)}} *\n\n`);

async function librarian(t, at = server, options = {}) {
  const player = await visitor(t, browser, at, options);
  const { page } = player;
  await page.goto('/games/library');
  return {
    ...player,
    give: (...files) => page.getByLabel('Choose PGN files').setInputFiles(files),
    counts: (count) =>
      page
        .getByRole('heading', { name: new RegExp(`^${count.toLocaleString()} games?$`) })
        .waitFor(),
    rows: page.getByRole('list', { name: 'Games', exact: true }).getByRole('link'),
    async fetch(name) {
      await page.getByLabel('Name on lichess').fill(name);
      await player.press('Fetch');
    },
  };
}

async function lichessUser(t, games) {
  const player = await librarian(t);
  // The mock answers the requests that a visitor would count as faults.
  player.page.removeAllListeners('request');
  return [player, await mockLichess(player.page, 'Anna', games)];
}

test('files are chosen, dropped or pasted, and each says what came of it', async (t) => {
  const player = await librarian(t);
  const { page } = player;
  await player.sees('Your library is empty');
  const bad = '[White "<b>Bad</b>"]\n\n1. e5 *\n\n';
  await player.give(
    file('first.pgn', pgnOf(GAMES.slice(0, 30)) + bad),
    file('second.pgn.gz', gzipSync(pgnOf(GAMES.slice(20, 60)))),
    file('third.zip', 'PK\x03\x04'),
    file('latin.pgn', Buffer.from('[White "Jörg"]\n[Date "2030.01.01"]\n\n1. e3 *\n', 'latin1')),
  );
  await player.sees('30 games added, 1 refused.');
  await player.sees(/game 31.*e5/);
  await player.sees('30 games added, 10 there already.');
  await player.sees('it is a zip archive');
  await page.getByLabel('Choose the file’s encoding').selectOption('windows-1252');
  await player.counts(61);
  assert.match(await player.rows.first().innerText(), /Jörg/);

  const dataTransfer = await page.evaluateHandle((text) => {
    const data = new DataTransfer();
    data.items.add(new File([text], 'dropped.pgn'));
    return data;
  }, GAMES[60].pgn);
  await page.dispatchEvent('main', 'drop', { dataTransfer });
  await player.counts(62);
  await page.getByText('Paste games').click();
  await page.getByLabel('Games as PGN').fill('[White "<img src=x>"]\n[Date "2031"]\n\n1. e3 *');
  await page.getByRole('button', { name: 'Import', exact: true }).dblclick();
  await player.counts(63);
  await player.sees('<img src=x>', '.library-games');
  assert.equal(await page.getByText('Pasted text').count(), 1);
  await player.picture('library-imports');
});

test('an import goes on behind another page, can be stopped, and says what a break kept', async (t) => {
  const player = await librarian(t);
  const { page } = player;
  const large = file('large.pgn', longGames(900).join(''));
  // Lets an import's first two pieces through, and resolves to the third.
  const thirdPiece = () =>
    new Promise((resolve) => {
      let count = 0;
      page.route('**/api/import_add/*', (r) => (++count < 3 ? r.continue() : resolve(r)), {
        times: 3,
      });
    });
  let held = thirdPiece();
  await player.give(large);
  await held;
  await player.press('Stop');
  const stopped = await page.getByText(/^Stopped\. \d+ games added and kept/).innerText();
  await player.counts(Number(/\d+/.exec(stopped)[0]));

  held = thirdPiece();
  await player.press('Go on');
  await (await held).abort();
  await player.sees('Not finished: the connection to the server was lost');

  held = thirdPiece();
  await player.press('Try again');
  const piece = await held;
  await page.getByRole('link', { name: 'Puzzles' }).click();
  const ended = page.waitForResponse('**/api/import_end');
  await piece.continue();
  await ended;
  await page.goBack();
  await player.counts(900);
});

test('an import that fills the quota says what it kept', async (t) => {
  const small = await startServer({ args: ['--library-quota=1'] });
  t.after(() => small.stop());
  const player = await librarian(t, small, PHONE);
  await player.give(file('large.pgn', longGames(900).join('')));
  await player.sees('Not finished: your library is full');
  const kept = await player.page.getByText(/games added and kept/).innerText();
  await player.counts(Number(/\d+/.exec(kept)[0]));
  await player.sees('of your 1 MB');
  assert.equal(await player.page.evaluate(() => document.documentElement.scrollWidth), 390);
});

test('the filter and the page outlast a reload, Back and a restart', async (t) => {
  let own = await startServer();
  t.after(() => own.stop());
  const player = await librarian(t, own);
  const { page, rows } = player;
  await player.give(file('games.pgn', pgnOf(GAMES)));
  await player.counts(130);
  await player.press('Next');
  await player.press('Next');
  await rows.nth(30).waitFor({ state: 'detached' });
  await page.reload();
  await rows.nth(29).waitFor();
  assert.equal(await rows.count(), 30);

  const filter = { player: 'anna', color: 'black', result: 'loss', since: '2021-01-01' };
  const wanted = GAMES.filter((game) => matches(game, filter));
  await page.getByLabel('Player', { exact: true }).fill('anna');
  await page.getByLabel('Colour').selectOption('black');
  await page.getByLabel('Result').selectOption('loss');
  await page.getByLabel('From', { exact: true }).fill(filter.since);
  await player.counts(wanted.length);
  assert.deepEqual(
    await rows.locator('.outcome').allInnerTexts(),
    wanted.map(() => 'Lost'),
  );
  await rows.first().click();
  await page.locator('.board').waitFor();
  assert.match(page.url(), /analysis\?library=\d+.*color=black/);
  await page.goBack();
  await player.counts(wanted.length);
  await own.stop('SIGKILL');
  own = await startServer({ db: own.db, port: own.port });
  await page.reload();
  await player.counts(wanted.length);

  const [download] = await Promise.all([page.waitForEvent('download'), player.press('Export PGN')]);
  const rounds = (pgn) => pgn.match(/\[Round .*/g).sort();
  assert.deepEqual(rounds(readFileSync(await download.path(), 'utf8')), rounds(pgnOf(wanted)));
  page.once('dialog', (dialog) => dialog.accept());
  await player.press('Remove…');
  await player.sees('No game matches');
  await player.press('Clear the filters');
  await page.getByLabel('Player', { exact: true }).fill('');
  await player.counts(130 - wanted.length);

  await page.getByLabel('Position').fill('1. e5');
  await page.keyboard.press('Enter');
  await player.sees(/e5/, '.failure');
  await page.getByLabel('Position').fill('1. Nf3');
  await page.keyboard.press('Enter');
  const { keys } = GAMES.find((game) => game.san[0] === 'Nf3');
  const reached = GAMES.filter((game) => game.keys.includes(keys[1]) && !wanted.includes(game));
  await player.counts(reached.length);
  await page.getByRole('link', { name: 'Explore' }).click();
  await player.sees(String(reached.length), '.explorer tfoot');
});

test('a game of this site is in the library, from the player’s side, and for no other key', async (t) => {
  const player = await librarian(t);
  const { page } = player;
  await player.give(file('games.pgn', pgnOf(GAMES.slice(0, 3))));
  await player.counts(3);
  const key = await page.evaluate(() => JSON.parse(localStorage.getItem('key')));
  const [white, black] = [await connect(server, key), await connect(server)];
  const { id: game } = (await white.call('create', { opponent: 'friend', color: 'white' })).game;
  await black.call('join', { game });
  await white.call('move', { game, ply: 0, moves: ['e2e3'] });
  await black.call('move', { game, ply: 1, moves: ['b7b5'] });
  await black.call('resign', { game });
  while ((await white.call('library_summary')).games < 4) await page.waitForTimeout(50);
  await page.getByLabel('My games here').check();
  await player.counts(1);
  assert.equal(await player.rows.locator('.outcome').innerText(), 'Won');
  await page.getByRole('link', { name: 'Insight' }).click();
  await player.sees('100% with White');
  await (await librarian(t)).sees('Your library is empty');
});

test('a fetch from lichess leaves no gap, and the next one asks for little', async (t) => {
  const [player, lichess] = await lichessUser(t, 40);
  await player.give(file('newest.pgn', lichessGame('Anna', 39, { clocks: false })));
  await player.counts(1);
  lichess.breaksIn = 25;
  await player.fetch('anna');
  await player.sees('the download from lichess broke off');
  await player.sees('25 games added and kept.');
  await player.page.reload();
  await player.press('Fetch');
  await player.counts(40);

  Object.assign(lichess, { games: 44, ongoing: 41 });
  await player.fetch('https://lichess.org/@/Anna/all');
  await player.counts(43);
  lichess.ongoing = undefined;
  await player.fetch('Anna');
  await player.counts(44);
  assert.deepEqual(lichess.served, [26, 16, 5, 3]);

  player.page.once('dialog', (dialog) => dialog.accept());
  await player.press('Remove Anna – rival3');
  await player.counts(43);
  await player.fetch('Anna');
  await player.sees('1 game added, 43 there already.');
});

test('after a 429 the fetch waits a full minute, and an unknown name is said', async (t) => {
  const [player, lichess] = await lichessUser(t, 3);
  const { page } = player;
  await player.fetch('../account');
  await player.sees('A lichess name has');
  await player.fetch('nobody');
  await player.sees('lichess has no player named nobody');
  await page.clock.install();
  lichess.refusals = 1;
  await player.fetch('Anna');
  await player.sees(/Going on in (60|5\d) s/);
  await page.clock.fastForward(40_000);
  await player.sees(/Going on in (20|1\d) s/);
  assert.equal(lichess.requests, 2);
  await page.clock.fastForward(20_000);
  await player.counts(3);
  assert.equal(lichess.requests, 3);
});
