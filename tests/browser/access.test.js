// Every page on a phone: axe-core finds no serious fault, and large text scrolls none sideways.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import axe from 'axe-core';
import { PHONE, launchBrowser } from '../support/browser.js';
import { PUZZLES } from '../support/puzzles.js';
import { connect, startServer } from '../support/server.js';
import { output, tremendousFen } from '../support/tremolo.js';
import { sitDown } from './seats.js';

const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
after(() => Promise.all([browser.close(), server.stop()]));

const LONG_NAME = 'Wolfeschlegelsteinhausenbergerdorff';

// Only colours differ between the themes. Pieces have neither text nor roles, and are slow to check.
async function seriousFaults(page, rules) {
  const { violations } = await page.evaluate(
    (runOnly) =>
      window.axe.run(
        { exclude: ['cg-board', '.victims'] },
        { runOnly, resultTypes: ['violations'] },
      ),
    rules,
  );
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id} at ${target}`));
}

// The browser's setting for the size of text is the root's font size.
function widthWithLargeText() {
  const root = document.documentElement;
  root.style.fontSize = '200%';
  const { scrollWidth } = root;
  root.style.fontSize = '';
  return scrollWidth;
}

async function faultsOf(page) {
  await page.emulateMedia({ colorScheme: 'light' });
  const faults = await seriousFaults(page);
  await page.emulateMedia({ colorScheme: 'dark' });
  faults.push(...(await seriousFaults(page, ['color-contrast'])).map((fault) => `dark ${fault}`));
  const width = await page.evaluate(widthWithLargeText);
  return width > PHONE.viewport.width ? [...faults, `large text is ${width} wide`] : faults;
}

test('no page has a serious fault, in either theme or with large text', async (t) => {
  const challenge = {
    fen: tremendousFen('Ka1 Rc2 Nh9 Bh8 kf16 rh10', 'b - - 0 2'),
    control: { days: 3 },
  };
  const table = await sitDown(t, browser, server, challenge, { device: PHONE });
  const { player, page, reply, opponent, state } = table;
  await reply('Rxh9 Rxh8');
  await opponent('offer', { kind: 'draw' });
  const seeker = await connect(server);
  t.after(() => seeker.socket.close());
  await seeker.call('set_name', { name: LONG_NAME });
  const seek = (await seeker.call('create', { opponent: 'anyone' })).game.id;
  const chapters = [{ id: 'a', revision: 0, name: LONG_NAME, tree: { nodes: [{}] } }];
  const key = await page.evaluate(() => JSON.parse(localStorage.getItem('key')));
  const owner = await connect(server, key);
  await owner.call('save_chapters', { study: 's', name: LONG_NAME, chapters });
  owner.socket.close();
  const pgn = `[White "${LONG_NAME}"]\n[Black "Bo"]\n\n1. d3 0-1\n`;
  output(['games', 'import', '-', `--library=${server.library}`], pgn);
  const puzzle = (variant) => `/puzzles/${PUZZLES.find((each) => each.variant === variant).id}`;

  await page.evaluate(axe.source);
  const faults = [];
  const check = async (name) =>
    faults.push(...(await faultsOf(page)).map((fault) => `${name}: ${fault}`));
  for (const [address, sign] of [
    [new URL(page.url()).pathname, '.offer'],
    [`/game/${seek}`, 'form'],
    ['/', '.state button'],
    ['/games', '.game-list'],
    ['/games/library', 'text=Bo'],
    ['/games/insight', '.score-line'],
    [puzzle('losing'), '.board'],
    [puzzle('italian'), '.board'],
    ['/analysis?moves=e3+e6', '.move'],
    ['/solve?moves=e3+d6', '.verdict'],
    ['/solve?fen=8/8/8/8/2k5/8/1P6/R7+w', '.search'],
    ['/solve?variant=italian&fen=6Q1/8/8/8/5K2/8/1k6/8+w+-+-+0+9', '.standing .tag'],
    ['/solve/train?moves=e3+d6', '.board'],
    ['/retry?played=e4&better=e3', '.board'],
    ['/studies', `text=${LONG_NAME}`],
    ['/study/s', '.board'],
    ['/drill', 'h2'],
    ['/drill?moves=e3+d6', 'button'],
    ['/editor?variant=italian', '.rights'],
    ['/learn/losing', '.lesson'],
    ['/proofs', '.diagram'],
    ['/game/none', '.failure'],
  ]) {
    // As a link would, so that axe-core is loaded once.
    await page.evaluate((to) => {
      history.pushState(null, '', to);
      dispatchEvent(new PopStateEvent('popstate'));
    }, address);
    await page.locator('main').locator(sign).first().waitFor();
    await check(address);
  }
  await player.press('Settings');
  await check('settings');
  await page.goto(`/game/${(await state()).id}.html`);
  await page.evaluate(axe.source);
  await check('the page to print');
  assert.deepEqual(faults, []);
});
