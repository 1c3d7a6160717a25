// A whole game on each size of board in Firefox, with the mouse. Playwright's usual driver needs its
// own build of Firefox, so this uses the one that speaks WebDriver BiDi.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { after, test } from 'node:test';
import playwright from 'playwright-core';
import { seesFen } from '../browser/board.js';
import { playOut, squaresOf } from '../browser/seats.js';
import { visitor } from '../support/browser.js';
import { startServer } from '../support/server.js';

const find = ['-c', 'command -v "${FIREFOX:-firefox-esr}"'];
const executablePath = execFileSync('sh', find, { encoding: 'utf8' }).trim();
const browser = await playwright._bidiFirefox.launch({ executablePath });
const server = await startServer();
after(() => Promise.all([browser.close(), server.stop()]));

test('Losing Chess on 8×8, by dragging and clicking', async (t) => {
  const player = await visitor(t, browser, server);
  await player.begin('Play the computer');
  const game = await playOut(player, server, async ([move], { moves, fen }) => {
    await seesFen(player, fen);
    if (move.length > 4) await player.type(move);
    else await player[moves.length % 4 ? 'click' : 'drag'](...squaresOf(move));
  });
  assert.ok(game.moves.length > 10);
  await player.sees(/You (won|lost)|Draw/);
  await player.picture('firefox-losing');
});

test("Tremendous Chess on 16×16, from the full array, at a phone's width", async (t) => {
  const player = await visitor(t, browser, server, { viewport: { width: 390, height: 720 } });
  await player.begin('Play the computer', { choices: [/Tremendous/] });
  await player.refuseWarnings();
  const game = await playOut(player, server, async (moves, { fen, position }) => {
    await seesFen(player, fen);
    await player.page.evaluate('scrollTo(0, 0)');
    await player.picture(`firefox-series-${position.number}`);
    for (const [index, move] of moves.entries()) {
      await player.click(...squaresOf(move));
      await player.sees(index + 1 < moves.length ? `move ${index + 2} of` : 'ready to submit');
    }
    await player.press('Submit');
  });
  assert.ok(game.turns.length > 4);
  await player.sees(/You (won|lost)/);
  await player.picture('firefox-tremendous');
});
