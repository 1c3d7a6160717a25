// The pages of insight and of the store of proofs.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { launchBrowser, visitor } from '../support/browser.js';
import { startServer } from '../support/server.js';
import { answer, output, scratch } from '../support/tremolo.js';

const WON = '8/8/8/2p5/8/2K5/8/7N w - - 0 1';
const browser = await launchBrowser();
after(() => browser.close());

let round = 0;
const games = (count, white, black, result, moves, tags = '') =>
  Array.from(
    { length: count },
    () =>
      `[White "${white}"]\n[Black "${black}"]\n[Round "${++round}"]\n${tags}\n${moves} ${result}\n\n`,
  ).join('');

async function restartable(t, args) {
  let server = await startServer({ args });
  t.after(() => server.stop());
  const restart = async () => {
    await server.stop('SIGKILL');
    server = await startServer({ args, db: server.db, port: server.port });
  };
  return { server, restart };
}

test('insight finds the costly opening and the thrown win, and keeps them', async (t) => {
  const { server, restart } = await restartable(t, []);
  const player = await visitor(t, browser, server);
  const { page } = player;
  const link = (name) => page.getByRole('link', { name });
  await page.goto('/games/insight');
  await link('add games to your library').waitFor();
  const pgn =
    games(8, 'Ann', 'Bob', '1-0', '1. e3 b5') +
    games(6, 'Ann', 'Cy', '0-1', '1. d3') +
    games(1, 'Ann', 'Dee', '0-1', '1. Kb3 c4 2. Kxc4', `[FEN "${WON}"]\n`);
  output(['games', 'import', '-', `--library=${server.library}`], pgn);
  await page.reload();
  await player.sees('53% with White 15 games: +8 =0 −7');
  await player.sees(/Costs 3\.2 points.*Proved: Black wins/);
  await link('Its games').click();
  await page.getByRole('heading', { name: '6 games' }).waitFor();
  await page.goBack();

  await player.choose('Thrown wins');
  await player.press('Review all 15');
  await player.sees('15 of 15 games reviewed');
  await restart();
  await page.reload();
  const thrown = page.getByRole('listitem').filter({ hasText: 'Dee' });
  await thrown.getByText('A proved win became a proved loss').waitFor();
  assert.equal(await thrown.getByRole('heading').innerText(), '1. Kb3??');
  assert.equal(await thrown.locator('.arrow').count(), 1);
  await player.picture('insight-thrown');
  for (const name of [/Ann – Dee/, 'Retry 1. Kb3', 'Drill the thrown wins']) {
    await link(name).click();
    await page.locator(`.board[data-fen="${WON}"]`).waitFor();
    await page.goBack();
  }
  await page.getByLabel('My games here').check();
  await player.sees('No game matches');
});

test('proofs are listed, added, downloaded and removed', async (t) => {
  const path = `${scratch}/won.proof`;
  answer('solve', `--fen=${WON}`, '--nodes=100000', `--proof=${path}`);
  const { server, restart } = await restartable(t, [`--store=${scratch}/store`]);
  const player = await visitor(t, browser, server);
  const { page } = player;
  const rows = page.getByRole('listitem');
  await page.goto('/proofs');
  await page.getByRole('link', { name: /^1\. e3 d5: White wins in \d+$/ }).waitFor();
  const builtIn = await rows.count();
  const file = (name, buffer) => ({ name, mimeType: 'application/octet-stream', buffer });
  await page
    .getByLabel('Add proofs')
    .setInputFiles([
      file('cut.proof', readFileSync(path).subarray(0, -3)),
      file('huge.proof', Buffer.alloc(2 ** 20)),
      file('won.proof', readFileSync(path)),
    ]);
  await player.sees('won.proof: checked and added');
  await player.sees('cut.proof', '.failure');
  await player.sees(/huge\.proof.*tremolo proof add/);

  await player.choose('Largest');
  await restart();
  await page.reload();
  await rows.nth(builtIn).getByText('the host’s').waitFor();
  const downloading = page.waitForEvent('download');
  await rows.last().getByRole('button', { name: 'Download' }).click();
  // The store may compress a proof in another way.
  const exported = (proof) => answer('proof', 'export', proof).pgn;
  assert.equal(exported(await (await downloading).path()), exported(path));
  await rows
    .last()
    .getByRole('link', { name: /White wins/ })
    .click();
  await page.locator(`.board[data-fen="${WON}"]`).waitFor();
  await page.goBack();
  await rows.last().getByRole('link', { name: 'Drill' }).click();
  await player.sees('The proof of');
  await page.goBack();
  page.once('dialog', (dialog) => dialog.accept());
  await player.press('Remove');
  await page.getByRole('heading', { name: `${builtIn} proofs` }).waitFor();
});

test('a public site offers no way to change the store', async (t) => {
  const { server } = await restartable(t, ['--public-url=https://chess.example.org']);
  const { page } = await visitor(t, browser, server);
  await page.goto('/proofs');
  await page.getByRole('button', { name: 'Download' }).first().waitFor();
  assert.equal(await page.getByLabel('Add proofs').count(), 0);
});
