import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { PHONE, launchBrowser, visitor } from '../support/browser.js';
import { connect, post, startServer } from '../support/server.js';
import { seesFen } from './board.js';
import { isSaved, keyOf, useKey } from './progress.js';

const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
after(() => Promise.all([browser.close(), server.stop()]));
const oracle = await connect(server);

const START = Date.UTC(2030, 0, 1, 12);
const MINUTE = 60_000;

// Waits for a card, and gives what the proofs say of it.
async function card(player) {
  await player.sees('Your move');
  const fen = await player.page.locator('.board').getAttribute('data-fen');
  return { fen, ...(await oracle.call('look_up', { fen })) };
}

async function answerBest(player) {
  const asked = await card(player);
  await player.type(asked.moves[0].san);
  await player.page.locator('.status.solved').waitFor();
  await player.page.keyboard.press('Enter');
  await player.page.locator('.status.solved').waitFor({ state: 'detached' });
  return asked;
}

test('a sitting repeats a failure, survives a reload, and its cards fall due elsewhere', async (t) => {
  const player = await visitor(t, browser, server);
  await player.page.clock.setFixedTime(START);
  await player.page.goto('/drill');
  await player.page.getByRole('link', { name: 'Drill 1. e3 d6' }).click();
  await player.sees('The proof of 1. e3 d6, as White');
  const missed = await card(player);
  await player.press('Solution');
  await player.sees(`The answer is ${missed.moves[0].san}`);
  await player.press('Next');
  const seen = [await answerBest(player)];
  const open = await card(player);
  await player.picture('drill-proof');
  await player.page.reload();
  await seesFen(player, open.fen);
  await player.sees('9 left');
  while (seen.length < 10) seen.push(await answerBest(player));
  await player.sees('9 of 10 positions right at the first try');
  await player.sees('The next is due in 10 minutes');
  await player.picture('drill-summary');
  assert.equal(seen[3].fen, missed.fen);
  assert.equal(new Set(seen.map(({ fen }) => fen)).size, 10);
  assert.ok(seen.every(({ verdict, moves }) => verdict === 'win' && moves.length > 1));
  await isSaved(player);

  const phone = await visitor(t, browser, server, PHONE);
  await phone.page.clock.setFixedTime(START + 11 * MINUTE);
  await useKey(phone, await keyOf(player));
  await phone.page.goto('/drill');
  await phone.sees('9 due · more new · 1 learnt');
  await phone.picture('phone-drills', true);
  await phone.page.getByRole('link', { name: 'Drill The proof' }).click();
  assert.equal((await answerBest(phone)).fen, seen[0].fen);
  await phone.picture('phone-drill-proof', true);
  await isSaved(phone);

  await player.page.clock.setFixedTime(START + 12 * MINUTE);
  await player.page.goto('/drill');
  await player.sees('8 due · more new · 2 learnt');
  await player.page.getByRole('button', { name: 'Remove' }).click();
  await player.page.getByRole('button', { name: 'Forget all progress' }).click();
  await player.sees('None yet');
  assert.equal((await post(server, 'progress', {}, await keyOf(player))).bytes, 0);
});

test('any proved win is right, a loss is wrong, and an unknown move is neither', async (t) => {
  const player = await visitor(t, browser, server);
  await player.page.goto('/drill?moves=e3+d6');
  await player.sees('Your move');
  await player.type('b3');
  await player.sees('b3 is unknown, not lost');
  await player.sees('0 due · more new · 0 learnt');

  await player.page.goto(`/drill?${new URLSearchParams({ fen: '8/8/8/2p5/8/2K5/8/8 w' })}`);
  const { moves } = await card(player);
  await player.type('Kb3');
  await player.sees('Kb3 loses');
  await player.sees('1 due');
  assert.notEqual(moves[0].san, 'Kc2');
  await player.type('Kc2');
  await player.sees('Kc2 wins');
});

test('the loser practises the toughest defence', async (t) => {
  const player = await visitor(t, browser, server);
  await player.page.goto('/drill?moves=e3+g6');
  await player.sees('The proof of 1. e3 g6, as White');
  await player.choose('Black');
  await player.sees('Find the toughest defence');
  const { verdict, moves } = await card(player);
  assert.equal(verdict, 'loss');
  await player.type(moves.at(-1).san);
  await player.sees(`${moves.at(-1).san} loses in ${moves.at(-1).wins_in}`);
  await player.type(moves[0].san);
  await player.sees('No move holds out longer');
});

test('a move made while the server is down is judged when it is back, and counts once', async (t) => {
  const site = await startServer();
  const player = await visitor(t, browser, site);
  await player.page.goto('/drill?moves=e3+d6');
  const { moves } = await card(player);
  await site.stop('SIGKILL');
  await player.page.getByText('Connecting…').waitFor();
  await player.type(moves[0].san);
  const again = await startServer({ db: site.db, port: site.port });
  t.after(() => again.stop());
  await player.sees('1 learnt');
  await isSaved(player);
  const key = await keyOf(player);
  const [{ drill }] = (await post(again, 'progress', {}, key)).drills;
  assert.equal((await post(again, 'drill_answers', { drill }, key)).answers.length, 1);
});

test('what has no proof is refused with the reason', async (t) => {
  const player = await visitor(t, browser, server);
  for (const [query, reason] of [
    ['moves=e3+b6', 'This position is not proved'],
    ['moves=e3+b6&color=black', 'This position is not proved'],
    ['variant=italian&moves=e4', 'Only Losing Chess has proofs'],
    ['moves=e5', 'e5'],
  ]) {
    await player.page.goto(`/drill?${query}`);
    await player.page.getByRole('alert').getByText(reason).waitFor();
  }
});
