import { after, test } from 'node:test';
import { PHONE, launchBrowser, visitor } from '../support/browser.js';
import { startServer } from '../support/server.js';
import { output } from '../support/tremolo.js';
import { seesFen } from './board.js';
import { isSaved, keyOf, useKey } from './progress.js';

const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
after(() => Promise.all([browser.close(), server.stop()]));

const WON = '8/8/8/2p5/8/2K5/8/8 w - - 0 1';
const MATE = '7k/8/8/8/8/8/8/KRR5 w - - 0 3';
const game = (variant, fen, date, moves) =>
  `[Variant "${variant}"] [FEN "${fen}"] [White "Ann"] [Black "Bob"] [Date "${date}"] ${moves}\n\n`;

test('each mistake is a card that links to its game, and a miss comes again', async (t) => {
  const library = `--library=${server.library}`;
  const games = [
    game('Antichess', WON, '2024.03.03', 'Kb3 c4 Kxc4 0-1'),
    game('Antichess', WON, '2024.02.02', 'Kd3 c4 Kxc4 0-1'),
    game('Scottish', MATE, '2024.01.01', 'Ka2 Ka3 Ka4 *'),
  ];
  output(['games', 'import', '-', library], games.join(''));
  output(['games', 'review', library, '--nodes=3000']);
  const player = await visitor(t, browser, server);
  await player.page.goto('/drill');
  await player.page.getByLabel('Player').fill('Ann');
  await player.press('Drill the mistakes');
  await player.sees('0 due · 2 new');
  await player.sees('Your move');
  await player.type('Kd3');
  await player.sees('1 due · 1 new');
  await player.picture('drill-mistake');
  await player.page.reload();
  await seesFen(player, MATE);
  await player.sees('Your move');
  await player.type('Rb7 Rc8');
  await player.sees('Solved!');
  await player.press('Next');
  await seesFen(player, WON);
  await player.sees('Your move');
  await player.type('Kb4');
  await player.sees('Solved!');
  await player.press('Next');
  await player.sees('1 of 2 positions right');
  await isSaved(player);

  const phone = await visitor(t, browser, server, PHONE);
  await useKey(phone, await keyOf(player));
  await phone.page.goto('/drill?mistakes=ann&color=black');
  await phone.sees('No such mistake');
  await phone.choose('White');
  await phone.sees('Nothing is due');
  await phone.press('Practise ahead');
  await phone.sees('Your move');
  await phone.picture('phone-drill-mistake', true);
  await phone.page.getByRole('link', { name: 'Ann – Bob, 0-1, 2024-03-03' }).click();
  await phone.page.waitForURL(/analysis\?library=/);
  await seesFen(phone, WON);
});
