import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { connect, startServer } from '../support/server.js';

const server = await startServer({ args: ['--nodes=20000', '--hash=1'] });
after(() => server.stop());

const scottish = (moves, more) => ({ variant: 'scottish', moves: moves.split(' '), ...more });

test('safety judges the last series, or a position as it stands', async () => {
  const client = await connect(server);
  const blunder = await client.call('safety', scottish('e4 e5 Ke7'));
  assert.deepEqual(
    [blunder.verdict, blunder.attacker, blunder.series, blunder.san, blunder.threats[0].moves],
    ['mate', 'white', 3, ['Qh5', 'Qxe5#'], ['d1h5', 'h5e5']],
  );
  const safe = await client.call('safety', scottish('e4 e6 Nh6'));
  assert.deepEqual([safe.verdict, safe.none_within], ['none', 3]);
  const standing = await client.call('safety', scottish('e4 e6 Nh6', { color: 'white' }));
  assert.deepEqual([standing.attacker, standing.series], ['black', 4]);
  for (const [args, message] of [
    [{}, /Losing Chess has no mate/],
    [scottish('e4 e5', { color: 'white' }), /Black's series has begun/],
    [scottish('e4 e5 Ke7 Qh5 Qxe5'), /the game ends there/],
    [scottish('e4', { color: 'red' }), /color/],
  ]) {
    const { status, error } = await client.ask('safety', args);
    assert.equal(status, 400);
    assert.match(error, message);
  }
});

test('a draft in a game between people gets no help, even as a bare position', async () => {
  const [white, black, other] = await Promise.all([1, 2, 3].map(() => connect(server)));
  const challenge = { variant: 'scottish', opponent: 'friend', color: 'white' };
  const game = (await white.call('create', challenge)).game.id;
  await black.call('join', { game });
  await white.call('move', { game, ply: 0, moves: ['e4'] });
  const bare = async (moves) => ({
    variant: 'scottish',
    fen: (await other.call('position', scottish(moves))).fen,
  });
  const draft = await bare('e4 e5 Ke7');
  for (const line of [scottish('e4'), scottish('e4 e5 Ke7'), draft, await bare('e4 e5')])
    for (const name of ['safety', 'mate', 'analyse'])
      for (const player of [white, black]) assert.equal((await player.ask(name, line)).status, 403);
  await other.call('safety', draft);
  await black.call('safety', await bare('d4 e5 Ke7'));
  await black.call('abort', { game });
  assert.equal((await black.call('safety', draft)).verdict, 'mate');
});
