import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { PHONE, launchBrowser, visitor } from '../support/browser.js';
import { PUZZLES } from '../support/puzzles.js';
import { post, startServer } from '../support/server.js';
import { seesArrows, seesFen } from './board.js';
import { isSaved, useKey } from './progress.js';

const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
after(() => Promise.all([browser.close(), server.stop()]));

const START = Date.UTC(2030, 0, 1, 12);
const DAY = 86_400_000;
let studies = 0;

// Saves a chapter for each PGN. Given a study that it has saved, it replaces the chapters.
async function saveStudy(site, pgns, { variant = 'losing', ...known } = {}) {
  const { key = (await post(site, 'hello')).key, revisions = [] } = known;
  const { id = `study-${studies++}` } = known;
  const chapters = [];
  for (const [rank, pgn] of pgns.entries()) {
    const [{ tree }] = (await post(site, 'read_games', { variant, pgn })).games;
    const revision = revisions[rank] ?? 0;
    const name = `Part ${rank + 1}`;
    chapters.push({
      id: `chapter${'abc'[rank]}`,
      name,
      rank,
      revision,
      orientation: 'white',
      tree,
    });
  }
  const args = { study: id, name: '<i>Mine</i>', is_board: false, chapters };
  const saved = await post(site, 'save_chapters', args, key);
  assert.ok(
    saved.chapters?.every(({ revision }) => revision),
    JSON.stringify(saved),
  );
  return { id, key, revisions: saved.chapters.map(({ revision }) => revision) };
}

async function drill(t, site, { id, key }, { query = '', ...options } = {}) {
  const player = await visitor(t, browser, site, options);
  await player.page.clock.setFixedTime(START);
  await useKey(player, key);
  await player.page.goto(`/drill?study=${id}${query}`);
  return player;
}

// The line is all that leads to the card.
async function play(player, line, move, verdict = 'is right') {
  const panel = player.page.locator('.panel');
  await panel.getByText('Your move').or(panel.getByText('Try again')).waitFor();
  assert.equal((await panel.locator('.moves .quiet').innerText()).replace(/\s/g, ' '), line);
  await player.type(move);
  await player.sees(verdict);
}

async function answer(player, line, move) {
  await play(player, line, move);
  await player.page.keyboard.press('Enter');
  await player.page.locator('.status.solved').waitFor({ state: 'detached' });
}

// White's moves after 1... b5 are forced, and the chapters meet before 3. b3.
const REPERTOIRE = [
  `1. e3 {The winning move. [%cal Gf1b5]} (1. g3 {Too slow. } g6 2. b3) (1. c4! c5) (1. d4?? e5)
   1... b5 (1... c5 2. Bb5? {Careless.} (2. b4 cxb4 3. a3)) (1... b6 2. g3 g6 3. b3)
   2. Bxb5 Bb7 3. Bxd7 Bxg2 4. Bxe8`,
  '1. e3 g6 2. g3 b6 3. b3 Nh6 4. a3',
];

test('a study teaches its main moves once each, and neither bad moves nor side lines', async (t) => {
  const player = await drill(t, server, await saveStudy(server, REPERTOIRE));
  await player.sees('<i>Mine</i>, as White');
  await player.sees('0 due · 7 new · 0 learnt');
  assert.equal(await player.page.getByText('The winning move').count(), 0);
  await play(player, '', 'c4', 'c4 is only a side line');
  await player.sees('0 due · 7 new');
  await play(player, '', 'd4', 'The study marks d4 as bad');
  await player.sees('1 due · 6 new');
  await play(player, '', 'g3', 'Too slow.');
  await play(player, '', 'h4', 'h4 is not in the study');
  await play(player, '', 'e3', 'The winning move.');
  await player.page.locator('.cg-shapes line').waitFor({ state: 'attached' });
  await player.picture('drill-study', true);
  await player.press('Next');

  await play(player, '1. e3 c5', 'Bb5', 'Careless.');
  await answer(player, '1. e3 c5', 'b4');
  await answer(player, '1. e3 c5 2. b4 cxb4', 'a3');
  await answer(player, '1. e3 b6', 'g3');
  await answer(player, '', 'e3');
  await answer(player, '1. e3 c5', 'b4');
  await answer(player, '1. e3 b6 2. g3 g6', 'b3');
  await answer(player, '1. e3 g6', 'g3');
  await answer(player, '1. e3 g6 2. g3 b6 3. b3 Nh6', 'a3');
  await player.sees('5 of 7 positions right');
});

test("a review's doubts and its lines for the opponent leave a repertoire as it was", async (t) => {
  const reviewed = `1. c4?! {[%review 1 mark=inaccuracy nag=6 better=e2e3 added=1]} (1. e3)
    1... g6? {[%review 1 mark=mistake nag=2 better=c7c5,b2b3 added=2]} (1... c5 2. b3) 2. g3`;
  const player = await drill(t, server, await saveStudy(server, [reviewed]));
  await player.sees('0 due · 2 new');
  await play(player, '', 'c4');
});

test('an edit keeps progress, a chapter shares it, and it outlasts a restart', async (t) => {
  const site = await startServer();
  const study = await saveStudy(site, ['1. e3 b6 2. a4', '1. e3 c5 2. Bb5']);
  const player = await drill(t, site, study, { query: '&chapter=chaptera' });
  await answer(player, '', 'e3');
  await player.sees('1. e3 b6');
  await site.stop('SIGKILL');
  await player.page.getByText('Connecting…').waitFor();
  await answer(player, '1. e3 b6', 'a4');
  await player.sees('2 of 2 positions right');
  await player.sees('Your progress waits in this browser');

  const again = await startServer({ db: site.db, port: site.port });
  t.after(() => again.stop());
  await isSaved(player);
  await player.page.reload();
  await player.sees('2 of 2 positions right');
  await player.page.getByLabel('Chapter').selectOption('All chapters');
  await player.sees('0 due · 1 new · 2 learnt');
  await saveStudy(again, ['1. e3 Nh6 2. Ba6 (2. h3)', '1. e3 b6 2. a4 b5 3. Bxb5'], study);
  await player.page.goto('/drill');
  await player.sees('0 due · 2 new · 2 learnt. The next is due in 10 minutes');
  await player.page.clock.setFixedTime(START + DAY);
  await player.page.reload();
  await player.sees('2 due · 2 new · 0 learnt');
});

test('in a proved position another proved win is right', async (t) => {
  const pgn = '[FEN "8/8/8/2p5/8/2K5/8/8 w - - 0 1"] 1. Kb4 cxb4';
  const study = await saveStudy(server, [pgn]);
  const player = await drill(t, server, study);
  await play(player, '', 'Kb3', 'It is proved to lose');
  await play(player, '', 'Kc2', 'Kc2 wins too');
  await player.sees('The study plays Kb4');
});

test('a shared study is drilled for Black, by whole series in any order', async (t) => {
  const pgn = '1. e4 2. e5 f6 {Solid.} 3. d4 Nc3 Nh3 4. Nc6 (4. exd4 d3 dxc2 cxd1=Q+)';
  const { id, key } = await saveStudy(server, [pgn], { variant: 'italian' });
  const guest = { id, key: (await post(server, 'hello')).key };
  const player = await drill(t, server, guest, PHONE);
  await player.sees('This page cannot be shown');
  const { share } = await post(server, 'share_study', { study: id, shared: true }, key);
  await player.page.goto(`/drill?study=${share}&color=black`);
  await player.sees('0 due · 1 new');
  await seesArrows(player, 'played', 1);
  await player.type('f6 e6');
  await player.sees('f6 e6 is not in the study');
  await player.click('f7', 'f6');
  await player.sees('move 2 of 2');
  await player.click('e7', 'e5');
  await player.sees('f6 e5 is right');
  await player.sees('Solid.');
  await player.picture('phone-drill-series', true);
  await isSaved(player);
  assert.deepEqual((await post(server, 'progress', {}, key)).drills, []);
});

test('lines that are proved lost are named by the move that first loses', async (t) => {
  const pgns = [
    '1. e3 d6 2. Qg4 Bxg4 3. Kd1 (3. a3) Bxd1',
    '1. e3 b6 2. a4',
    '1. e3 e6 2. Ba6 Nxa6 3. Qh5 Ba3 4. Qxh7',
  ];
  const study = await saveStudy(server, pgns);
  const player = await drill(t, server, study, { query: '&color=black' });
  const report = player.page.getByRole('region', { name: 'Lines that are proved lost' });
  await report.getByText('Of 4 lines: 2 proved lost for Black').waitFor();
  await player.picture('drill-lost-lines', true);
  await report.getByRole('link', { name: /1… d6 loses.*2 lines/ }).click();
  await seesFen(player, 'rnbqkbnr/ppp1pppp/3p4/8/8/4P3/PPPP1PPP/RNBQKBNR w');

  const { fen, moves } = PUZZLES.find(({ fen }) => fen.startsWith('r1b3kr/7p/4p2p/pp2R3/p6P'));
  const puzzle = await saveStudy(server, [`[FEN "${fen}"] ${moves.slice(0, 2).join(' ')}`]);

  const solver = await drill(t, server, puzzle, { query: '&color=black' });
  await solver.sees('0 proved lost for Black, 1 unknown');
  await solver.press('Solve briefly what is unknown');
  await solver.sees('1 proved lost for Black, 0 unknown');
  await solver.sees('Lost whatever Black plays');
});

test('departures say who left, how often and with what score, and lead to the games', async (t) => {
  const study = await saveStudy(server, ['1. e3 b6 2. a4 (2. h3 h6) b5', '1. e3 c5 2. Bb5']);
  const games = [
    'e3 b6 h3 h6 0-1',
    'e3 b6 h3 a6 1-0',
    'e3 b6 h3 a5 0-1',
    'e3 e6 1-0',
    'e3 c5 Bb5 *',
  ];
  const text = games
    .map((moves) => `[Variant "Antichess"] [White "Zoë"] [Black "<b>"] ${moves}\n\n`)
    .join('');
  const upload = await post(server, 'import_begin', {}, study.key);
  await post(server, 'import_add', { ...upload, text }, study.key);
  await post(server, 'import_end', upload, study.key);
  const player = await drill(t, server, study);
  await answer(player, '', 'e3');
  await player.page.goto('/drill');
  await player.page.getByLabel('Player').fill('zoë');
  await player.page.getByText('Your games and the proofs').click();
  await player.sees('5 games of zoë as White reached the study, and 1 followed it to the end');
  const [own, other] = await player.page.locator('.departures li').all();
  assert.match(
    await own.innerText(),
    /You played 2.\sh3 3 games: \+1 =0 −2, 33%[^]*The study has a4/,
  );
  assert.match(
    await other.innerText(),
    /Your opponent played 1…\se6 1 game[^]*The study has b6, c5/,
  );
  await own.locator('summary').click();
  await own.getByRole('link', { name: 'Zoë – <b>, 1-0' }).click();
  await seesFen(player, 'rnbqkbnr/p1pppppp/1p6/8/8/4P3/PPPP1PPP/RNBQKBNR w');
});

test('the lead-up is played out, on the large board too', async (t) => {
  const { legal } = await post(server, 'position', { variant: 'tremendous' });
  const moves = [legal[0].san];
  while (moves.length < 3) {
    const next = await post(server, 'position', { variant: 'tremendous', moves });
    moves.push(next.legal.at(-1).san);
  }
  const study = await saveStudy(server, [moves.join(' ')], { variant: 'tremendous' });
  const options = { query: '&color=black', reducedMotion: 'no-preference' };
  const player = await drill(t, server, study, options);
  await player.sees('Your move: move 1 of 2');
  await player.type(moves.slice(1).join(' '));
  await player.sees('1 of 1 position right');
});
