// Diagrams and pages to print, as a visitor reaches them.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { launchBrowser, visitor } from '../support/browser.js';
import { connect, startServer } from '../support/server.js';
import { comment, play, withoutEngine } from './notebook.js';

const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
after(() => Promise.all([browser.close(), server.stop()]));

async function tabOpenedBy({ page }, role, name) {
  const [tab] = await Promise.all([
    page.context().waitForEvent('page'),
    page.getByRole(role, { name, exact: true }).click(),
  ]);
  await tab.locator('svg[role=img]').first().waitFor();
  return tab;
}

// Its style has passed the content security policy, and gives it two columns on paper.
async function assertIsPrintable(tab) {
  await tab.emulateMedia({ media: 'print' });
  const columns = tab.locator('.moves').evaluate((moves) => getComputedStyle(moves).columnCount);
  assert.equal(await columns, '2');
}

const arrowsIn = (tab) => tab.locator('.arrow title').allTextContents();

test('the analysis board gives a diagram of its series, and prints its comments', async (t) => {
  const player = await visitor(t, browser, server);
  await player.page.addInitScript(withoutEngine);
  await player.page.goto('/analysis?variant=italian');
  await play(player, 'e4 e5 Nc6');
  await comment(player, 'A <sound> reply');
  await player.open('Study');
  assert.deepEqual(await arrowsIn(await tabOpenedBy(player, 'link', 'Diagram')), ['e7e5', 'b8c6']);
  const printable = await tabOpenedBy(player, 'button', 'Page to print');
  await printable.getByText('A <sound> reply').waitFor();
  await assertIsPrintable(printable);
});

test('a game and the editor link to their pictures', async (t) => {
  const client = await connect(server);
  const game = (await client.call('create', { opponent: 'same-screen' })).game.id;
  await client.call('move', { game, ply: 0, moves: ['e3'] });
  const player = await visitor(t, browser, server);
  await player.page.goto(`/game/${game}`);
  assert.deepEqual(await arrowsIn(await tabOpenedBy(player, 'link', 'Diagram')), ['e2e3']);
  await assertIsPrintable(await tabOpenedBy(player, 'link', 'Print'));
  await player.page.goto('/editor?variant=tremendous');
  assert.equal(await (await tabOpenedBy(player, 'button', 'Diagram')).locator('use').count(), 224);
});
