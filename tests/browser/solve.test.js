import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { PHONE, launchBrowser, visitor } from '../support/browser.js';
import { unreliableLink } from '../support/link.js';
import { connect, startServer } from '../support/server.js';
import { answer, scratch } from '../support/tremolo.js';

answer('tables', 'build', '--men', '2');
const [server, browser] = await Promise.all([
  startServer({ args: ['--nodes=100000'] }),
  launchBrowser(),
]);
after(() => Promise.all([browser.close(), server.stop()]));

test('a position is solved from the analysis board, and explored; an ending has values', async (t) => {
  const player = await visitor(t, browser, server);
  const { page } = player;
  await page.goto('/analysis?moves=e3+b6');
  await player.open('Solve');
  await player.press('Solve this position');
  await player.sees(/Nothing was proved in/);
  await player.sees('open', '.move-table');
  await player.sees(/is to win.*\(\d+\/\d+\)/s, '.main-line');
  await player.picture('solve-open');

  await page.goto('/solve?moves=c4+d5+cxd5+Qxd5+e4');
  await player.press('Solve this position');
  await player.sees(/wins in \d+/, '.verdict');
  await player.press('Next move (→)');
  await player.sees(/loses in \d+/, '.move-table');
  await player.picture('solve-proof', true);

  await page.goto('/solve?fen=8/8/8/8/2k5/8/8/R7+w');
  await player.sees('By the endgame tables');
  await page.getByRole('row', { name: /^Ra4 loses/ }).click();
  await player.sees('Black wins', '.verdict');
});

test('proofs stand beside the same tree as the engine, and a search may begin at once', async (t) => {
  const player = await visitor(t, browser, server);
  const { page } = player;
  await page.goto('/analysis');
  await player.type('g3');
  await player.sees('g3', '.moves');
  await player.press('First move (Home)');
  await player.open('Solve');
  await page.getByRole('link', { name: /^1\. e3 d5/ }).click();
  await player.sees('d5', '.variation');
  await player.sees('g3', '.moves');
  await player.open('Notes');
  await page.getByRole('button', { name: /^White wins in/ }).click();
  await player.sees(/White wins in \d+/, '.verdict');
  await player.sees(/depth \d/);
  for (const name of ['Train this win', 'Drill this proof', 'All proofs'])
    await page.getByRole('link', { name }).waitFor();

  await page.goto('/solve?moves=e3+c5&start=1');
  await player.sees(/Nothing was proved in/);
});

test('a series game shows a mate in two series, its defences and the threats', async (t) => {
  const player = await visitor(t, browser, server);
  const { page } = player;
  await page.goto('/analysis?variant=italian&fen=6Q1/8/8/8/5K2/8/1k6/8+w+-+-+0+9');
  await player.press('White mates in 2 series');
  await player.sees(/Black's series can end in \d+ positions?:/);
  await player.picture('mate-in-two');
  await page.getByRole('group', { name: 'Defences' }).getByRole('button').first().click();
  await player.sees('White mates in 1 series', '.verdict');
  await player.press('Is this series safe?');
  await player.sees(/\d moves?, with \d+ to wait/);
});

test('a capture into the tables is shown as a win, and can be trained', async (t) => {
  const player = await visitor(t, browser, server);
  await player.page.goto('/solve?fen=8/8/8/8/5k2/8/n7/R7+w');
  await player.sees(/^White wins in 18$/, '.verdict');
  await player.sees('By the endgame tables, after the capture.');
  await player.picture('solve-capture');
  await player.page.getByRole('link', { name: 'Train this win' }).click();
  await player.sees('You win in 18.');
  await player.type('Rxa2');
  await player.sees('You win in 17.');
});

test('after a repetition, a search has the last word over the tables', async (t) => {
  const player = await visitor(t, browser, server);
  await player.page.goto('/solve?fen=8/8/8/8/2k5/8/8/R7+w&moves=Ra2+Kc5+Ra1+Kc4+Ra2+Kc5+Ra1');
  await player.sees('White wins', '.verdict');
  await player.sees('A position has occurred twice');
  await player.press('Solve this position');
  await player.sees('Drawn with best play', '.verdict');
  await player.page.getByRole('row', { name: /^Kc4 draws/ }).waitFor();
  await player.picture('solve-repetition');
  await player.press('Next move (→)');
  await player.sees('Draw by threefold repetition', '.verdict');
});

test('on a phone, a win is trained: a stray move is unknown, and is taken back', async (t) => {
  const player = await visitor(t, browser, server, PHONE);
  const { page } = player;
  await page.goto('/solve');
  await page.getByRole('link', { name: 'Train 1. e4' }).click();
  await player.sees(/Your move. You win in \d+/);
  await player.click('a7', 'a6');
  await player.sees('a6 is unknown, not lost');
  await player.picture('train-unknown');
  await player.press('Take back');
  await player.sees('Your move');
  await player.type('e6');
  await player.sees('e6 loses');
  await player.press('Take back');
  await player.sees('Your move');
  await player.press('Hint');
  await player.sees('Play b5');
  await player.click('b7', 'b5');
  await player.sees('The defence played Bxb5');
  await page.reload();
  await player.sees('The defence played Bxb5');
  await player.press('Restart');
  await player.sees('Win as Black');
  await player.sees(/^1\.\se4$/);

  const client = await connect(server);
  const moves = ['e4'];
  for (let best; ([best] = (await client.call('look_up', { moves })).moves).length > 0;)
    moves.push(best.uci);
  await page.goto(`/solve/train?moves=${moves.slice(0, -2).join('+')}`);
  await player.sees('You win in 1.');
  await player.type(moves.at(-2));
  await player.sees('You won!');
});

test('a search that is stopped says so, and one that is cut off begins again', async (t) => {
  const player = await visitor(t, browser, server);
  const { page } = player;
  const link = await unreliableLink(page);
  const solving = (act, ms) =>
    Promise.all([link.hold((request) => request.call === 'solve' && request.ms === ms), act()]);
  const stops = async () => {
    await player.press('Stop solving');
    await player.sees('Stopped', '.verdict');
    assert.doesNotMatch(await page.locator('.verdict').textContent(), /proved/);
    link.release();
  };
  await page.goto('/solve?moves=e3+b6');
  await solving(() => player.press('Solve this position'), 60_000);
  await stops();
  await solving(() => player.press('Solve this position'), 60_000);
  await link.cut();
  link.mend();
  await player.sees(/Nothing was proved in/);

  await page.goto('/solve/train?moves=e4');
  await player.sees('Your move');
  await solving(() => player.type('a6'), 3000);
  await stops();

  await solving(() => page.goto('/solve?variant=italian'), 1000);
  await player.press('Solve for up to a minute');
  await stops();
});

test('on a phone, one button builds the tables, and the position is valued without a reload', async (t) => {
  const own = await startServer({ shell: `XDG_DATA_HOME=${scratch}/no-tables` });
  t.after(() => own.stop());
  const player = await visitor(t, browser, own, PHONE);
  await unreliableLink(player.page, (request) =>
    request.call === 'build_tables' ? { ...request, men: 2 } : request,
  );
  await player.page.goto('/solve?fen=8/8/8/8/2k5/8/8/R7+w');
  await player.sees('Unknown', '.verdict');
  await player.press('Build the endgame tables');
  await player.sees('By the endgame tables', '.verdict');
  await player.sees('Those of up to 2 men are in use');
});

test('a site that others can reach has no button for the tables', async (t) => {
  const open = await startServer({ args: ['--public-url=https://chess.example.org'] });
  t.after(() => open.stop());
  const player = await visitor(t, browser, open);
  await player.page.goto('/solve?fen=8/8/8/8/2k5/8/1P6/R7+w');
  await player.sees('host has not set them up');
  assert.equal(await player.page.getByRole('button', { name: 'Build' }).count(), 0);
});
