import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { makeGames, matches, pgnOf } from '../support/library.js';
import { connect, post, startServer } from '../support/server.js';

const server = await startServer();
after(() => server.stop());

async function importText(player, text) {
  const upload = await player.call('import_begin');
  await player.call('import_add', { ...upload, text });
  await player.call('import_end', upload);
}

// The same survey, on the positions that chessops gave the games.
function expectedSurvey(games, fens, ends) {
  const survey = { games: 0, followed: 0, departures: {} };
  for (const { keys, uci, result } of games) {
    const ply = keys.findLastIndex((key) => fens.includes(key) || ends.includes(key));
    const position = fens.indexOf(keys[ply]);
    survey.games += ply >= 0;
    survey.followed += ply >= 0 && (position < 0 || !uci[ply]);
    if (position < 0 || !uci[ply]) continue;
    const tally = (survey.departures[`${position} ${uci[ply]}`] ??= [0, 0, 0, 0]);
    ['*', '1-0', '1/2-1/2', '0-1'].forEach((kind, i) => (tally[i] += i === 0 || kind === result));
  }
  return survey;
}

test('departures equal an independent count, and stay private', async () => {
  const games = makeGames(400, 7);
  const player = await connect(server);
  await importText(player, pgnOf(games));
  const lines = games.filter(({ uci }) => uci.length > 6).slice(0, 8);
  const fens = [...new Set(lines.flatMap(({ keys }) => keys.slice(0, 5)))];
  const ends = lines.map(({ keys }) => keys[5]);
  const filter = { player: 'anna', color: 'black' };
  const query = { variant: 'losing', ...filter, fens, ends };
  const { departures, ...counts } = await player.call('departures', query);
  const tallies = departures.map(({ position, moves: [{ uci }], games, white, draws, black }) => [
    `${position} ${uci}`,
    [games, white, draws, black],
  ]);
  const own = games.filter((game) => matches(game, filter));
  assert.ok(departures.length > 5 && counts.followed > 0);
  assert.deepEqual(
    { ...counts, departures: Object.fromEntries(tallies) },
    expectedSurvey(own, fens, ends),
  );
  departures.forEach(({ games, examples }, index) => {
    assert.ok(games <= (departures[index - 1]?.games ?? Infinity));
    assert.equal(examples.length, Math.min(games, 5));
  });
  assert.equal((await (await connect(server)).call('departures', query)).games, 0);
});

test('a series leaves as a whole, in whatever order it is played', async () => {
  const player = await connect(server);
  const game = (moves) => `[Variant "Italian"] [White "A"] [Black "B"] ${moves} *\n\n`;
  const played = ['e4 f6 e5 a3 a4 a5', 'e4 d5 Nc6 a3 a4 a5', 'e4 Nc6 d5 h3 h4 h5'];
  await importText(player, played.map(game).join(''));
  const fenAfter = async (...moves) =>
    (await post(server, 'position', { variant: 'italian', moves })).fen;
  const { followed, departures } = await player.call('departures', {
    ...{ variant: 'italian', player: 'B', color: 'black' },
    fens: [await fenAfter(), await fenAfter('e4')],
    ends: [await fenAfter('e4', 'e5', 'f6')],
  });
  assert.equal(followed, 1);
  assert.deepEqual(
    departures.map(({ position, games, moves, examples }) => [
      ...[position, games, examples[0].ply],
      moves.map(({ san }) => san).sort(),
    ]),
    [[1, 2, 1, ['Nc6', 'd5']]],
  );
});

test('a bad repertoire is named', async () => {
  const { error } = await post(server, 'departures', { variant: 'losing', ends: ['x'] });
  assert.match(error, /^ends: position 1: /);
  assert.match((await post(server, 'departures')).error, /variant: it is missing/);
});
