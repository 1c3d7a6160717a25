// The waiver of the ten-series draw, which the server finds on an engine's thread.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { connect, post, startServer, waitForTick } from '../support/server.js';

// The engine's endless move in a visitor's earlier game goes before their waivers, which then wait for
// as long as a test wants.
const ONE_THREAD = ['--threads=1', '--nodes=1000000000000'];
const server = await startServer({ args: ONE_THREAD });
after(() => server.stop());

// A queen forces mate, and a rook does not. No two tests may share a position, which is remembered.
const ending = (piece, clock, series) => ({
  variant: 'italian',
  fen: `8/7k/8/8/8/8/1${piece}6/K7 w - - ${clock} ${series}`,
});

async function occupyEngine(at, { key }) {
  const challenge = { level: 8, color: 'black', control: { initial: 600 } };
  const { game } = await post(at, 'create', challenge, key);
  await waitForTick(at);
  return () => post(at, 'abort', { game: game.id }, key);
}

async function sitDown(challenge, at = server) {
  const [white, black] = [await connect(at), await connect(at)];
  const created = await white.call('create', { opponent: 'friend', color: 'white', ...challenge });
  const game = created.game.id;
  await black.call('join', { game });
  const state = async () => (await post(at, 'game', { game })).game;
  const move = (player, ply, turn) => player.ask('move', { game, ply, moves: turn.split(' ') });
  return { white, black, game, state, move };
}

test('calls that need a waiver wait for it, and hold up no other', async () => {
  const client = await connect(server);
  const free = await occupyEngine(server, client);
  const waiting = [
    client.ask('position', ending('Q', 10, 1)),
    client.ask('position', ending('R', 10, 1)),
    client.ask('create', { opponent: 'friend', ...ending('Q', 11, 1) }),
    client.ask('create', { opponent: 'friend', ...ending('R', 11, 1) }),
    client.ask('set_start', ending('R', 12, 1)),
    client.ask('safety', ending('R', 13, 1)),
  ];
  assert.equal(await Promise.race([...waiting, client.call('ping').then(() => 'ping')]), 'ping');
  const overHttp = post(server, 'position', ending('Q', 14, 1), client.key);
  await free();
  const [queen, rook, playable, drawn, saved, safety] = await Promise.all(waiting);
  assert.deepEqual([queen.result.draw_waived, rook.result.draw_waived], [true, false]);
  assert.equal(playable.result.game.position.draw_waived, true);
  for (const { status, error } of [drawn, saved])
    assert.deepEqual([status, /over already/.test(error)], [400, true]);
  assert.match(safety.error, /the game ends there/);
  assert.equal((await overHttp).draw_waived, true);

  const freeAgain = await occupyEngine(server, client);
  assert.equal((await client.call('position', ending('Q', 10, 1))).draw_waived, true);
  await freeAgain();
});

test('a held turn costs no time, and the requests after it keep their order', async () => {
  const table = await sitDown({ ...ending('Q', 7, 1), control: { initial: 60 } });
  const { white, black, game, move } = table;
  await move(white, 0, 'Qb3');
  await move(black, 1, 'Kh8 Kh7');
  await post(server, 'advance_clock', { ms: 1000 });
  const free = await occupyEngine(server, white);
  const replies = [move(white, 3, 'Qb4 Qb5 Qb3'), move(white, 3, 'Qb4 Qb5 Qb3')];
  await white.call('ping');
  white.socket.close();
  replies.push(move(black, 6, 'Kh8 Kh7 Kh8 Kh7'), black.ask('resign', { game }));
  await black.call('ping');
  await post(server, 'advance_clock', { ms: 100000 });
  const held = await table.state();
  assert.deepEqual([held.status, held.moves.length, held.clock.white], ['playing', 3, 59000]);
  await free();
  for (const { error } of await Promise.all(replies.slice(2))) assert.equal(error, undefined);
  const { moves, clock, reason, position } = await table.state();
  assert.deepEqual([moves.length, clock.white, clock.black], [10, 59000, 60000]);
  assert.deepEqual([reason, position.draw_waived], ['resignation', true]);
});

test('a restart drops only the turn that was not acknowledged', async () => {
  for (const signal of ['SIGKILL', 'SIGTERM']) {
    const first = await startServer({ args: ONE_THREAD });
    const { white, game, move } = await sitDown(ending('R', 9, 1), first);
    await occupyEngine(first, white);
    move(white, 0, 'Rb3');
    await white.call('ping');
    await first.stop(signal);
    const second = await startServer({ db: first.db });
    const again = await connect(second, white.key);
    await again.call('move', { game, ply: 0, moves: ['Rb3'] });
    const { reason, position } = (await again.call('game', { game })).game;
    await second.stop();
    assert.deepEqual([reason, position.draw_waived], ['ten-series', false]);
  }
});

test("the engine's turn waits for the waiver too", async (context) => {
  const usual = await startServer();
  context.after(() => usual.stop());
  for (const [piece, reason] of [
    ['Q', null],
    ['R', 'ten-series'],
  ]) {
    const client = await connect(usual);
    const { id } = (await client.call('create', { color: 'black', ...ending(piece, 9, 1) })).game;
    let { game } = await client.call('game', { game: id });
    if (game.moves.length === 0) ({ game } = await client.next((message) => message.game));
    assert.deepEqual([game.moves.length, game.reason], [1, reason]);
  }
});
