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
    for (const name of ['safety', 'mate', 'analyse', 'solve', 'defend'])
      for (const player of [white, black]) assert.equal((await player.ask(name, line)).status, 403);
  await other.call('safety', draft);
  await black.call('safety', await bare('d4 e5 Ke7'));
  await black.call('abort', { game });
  assert.equal((await black.call('safety', draft)).verdict, 'mate');
});

const QUEEN = { variant: 'italian', fen: '6Q1/8/8/8/5K2/8/1k6/8 w - - 0 9' };

test('solve gives a mate in two series, with a mate after each defence', async () => {
  const client = await connect(server);
  const solved = await client.call('solve', QUEEN);
  assert.deepEqual([solved.verdict, solved.wins_in, solved.counts_all], ['win', 2, true]);
  const ends = new Set();
  for (const { moves, answer } of solved.defences) {
    const line = [...solved.moves, ...moves];
    ends.add((await client.call('position', { ...QUEEN, moves: line })).fen);
    const end = await client.call('position', { ...QUEEN, moves: [...line, ...answer.moves] });
    assert.equal(end.result, '1-0');
  }
  assert.ok(ends.size > 0 && ends.size === solved.defence_count);
  const lost = await client.call('solve', { ...QUEEN, moves: solved.moves });
  assert.deepEqual([lost.verdict, lost.wins_in, lost.defence_count], ['loss', 1, ends.size]);
  const short = await client.call('solve', { ...QUEEN, within: 1 });
  assert.deepEqual([short.verdict, short.none_within], ['unknown', 1]);
});

test('defend answers a key with a defence, and another series with an escape', async () => {
  const client = await connect(server);
  const line = (moves) => ({ variant: 'scottish', fen: '8/1K6/8/8/4k3/8/8/2q5 b - - 0 2', moves });
  for (const [key, verdict, mate] of [
    [['Kd5', 'Qc6'], 'win', 'win'],
    [['Kd5', 'Qc5'], 'fail', 'unknown'],
  ]) {
    const reply = await client.call('defend', line(key));
    assert.equal(reply.verdict, verdict);
    const then = await client.call('solve', { ...line([...key, ...reply.moves]), within: 1 });
    assert.deepEqual([then.verdict, then.none_within], [mate, mate === 'win' ? 0 : 1]);
  }
  assert.equal((await client.ask('defend', scottish('e4 e5 Ke7 Qh5 Qxe5'))).status, 400);
  assert.equal((await client.ask('defend')).status, 400);
});
