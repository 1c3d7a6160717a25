// Games through the API.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { connect, http, post, startServer } from '../support/server.js';
import { answers, tremendousFen } from '../support/tremolo.js';

const server = await startServer();
after(() => server.stop());

const SMALL = tremendousFen('Ka1 Rb2 Rc3 kh16 nh9', 'w - - 0 2');

// Two players at a new game, both watching it.
async function sitDown(challenge = {}, at = server) {
  const [white, black] = [await connect(at), await connect(at)];
  const { game } = await white.call('create', { opponent: 'friend', color: 'white', ...challenge });
  await black.call('join', { game: game.id });
  const table = { white, black, id: game.id };
  table.state = async () => (await white.call('game', { game: game.id })).game;
  table.ask = (player, call, args) => player.ask(call, { game: game.id, ...args });
  table.play = async (...turns) => {
    for (const turn of turns) {
      const { moves, position } = await table.state();
      await table[position.side].call('move', {
        game: game.id,
        ply: moves.length,
        moves: turn.split(' '),
      });
    }
  };
  await black.call('game', { game: game.id });
  return table;
}

const advance = (ms, at = server) => post(at, 'advance_clock', { ms });
const ending = ({ status, result, reason }) => [status, result, reason];

test('a move reaches the opponent and the watchers, who learn no key', async () => {
  const table = await sitDown();
  const watcher = await connect(server);
  await watcher.call('game', { game: table.id });
  await table.play('e3');
  const seen = await watcher.next((message) => message.event === 'game');
  assert.deepEqual([seen.you, seen.game.moves, seen.game.san], [[], ['e2e3'], ['e3']]);
  assert.deepEqual((await table.black.next((message) => message.event === 'game')).you, ['black']);
  const pgn = (await http(server, `/game/${table.id}.pgn`)).text;
  for (const text of [JSON.stringify(seen), pgn, server.log])
    assert.ok(!text.includes(table.white.key));
});

test('a check completes a Scottish turn, and is too early in an Italian one', async () => {
  const [scottish, italian] = [
    await sitDown({ variant: 'scottish' }),
    await sitDown({ variant: 'italian' }),
  ];
  for (const table of [scottish, italian]) await table.play('e4', 'd5 e6');
  const refusal = async (table, moves) =>
    (await table.ask(table.white, 'move', { ply: 3, moves })).error;
  assert.match(await refusal(italian, ['Bb5']), /a check is allowed only on move 3/);
  assert.match(await refusal(scottish, ['Bb5', 'a3']), /a3: the turn had already ended/);
  assert.match(await refusal(scottish, ['a3']), /the turn is not complete/);
  await scottish.play('Bb5', 'c6 Nf6 Be7 e8g8');
  const { san, turns, position } = await scottish.state();
  assert.deepEqual([san.at(-1), turns, position.number], ['O-O', [0, 1, 3, 4], 5]);
  const pgn = (await http(server, `/game/${scottish.id}.pgn`)).text;
  assert.equal(answers(['replay', '-'], pgn)[0].fen, position.fen);
});

test('nobody else can act for a seat, and refused messages change nothing', async () => {
  const table = await sitDown();
  const { white, black } = table;
  const stranger = await connect(server);
  await table.play('e3', 'b5');
  const before = await table.state();
  const refusals = [
    [stranger, 'move', { ply: 2, moves: ['Bxb5'] }, 403, /no seat/],
    [stranger, 'resign', {}, 403, /no seat/],
    [stranger, 'offer', { kind: 'draw' }, 403, /no seat/],
    [stranger, 'join', {}, 409, /no free seat/],
    [black, 'move', { ply: 2, moves: ['Bxb5'] }, 409, /not your turn/],
    [white, 'move', { ply: 0, moves: ['e3'] }, 409, /repeated or out of date/],
    [white, 'move', { ply: 2, fen: '8/8', moves: ['Bxb5'] }, 409, /position has changed/],
    [white, 'move', { ply: 2, moves: ['a3'] }, 409, /you must capture: Bxb5/],
    [white, 'move', { ply: 2, moves: ['Bxb5', 'a6'] }, 409, /already ended/],
    [white, 'move', { ply: 2, moves: [] }, 409, /not complete/],
    [white, 'move', { ply: 2, moves: [5] }, 400, /moves: expected an array of strings/],
    [white, 'move', { moves: ['Bxb5'] }, 400, /ply: it is missing/],
    [white, 'abort', {}, 409, /too late/],
    [white, 'decline', { kind: 'draw' }, 409, /no such offer/],
    [white, 'offer', { kind: 'rematch' }, 409, /finished game/],
    [white, 'resign', { game: "x' OR 1 --" }, 404, /no game/],
  ];
  for (const [player, call, args, status, message] of refusals) {
    const reply = await table.ask(player, call, args);
    assert.equal(reply.status, status, JSON.stringify(reply));
    assert.match(reply.error, message);
  }
  assert.equal((await post(server, 'resign', { game: table.id })).status, 401);
  assert.deepEqual(await table.state(), before);
});

test('a series is taken whole, and earns an increment for each move', async () => {
  const table = await sitDown({ fen: SMALL, control: { initial: 60, increment: 2 } });
  assert.match(
    (await table.ask(table.white, 'move', { ply: 0, moves: ['Rb4'] })).error,
    /moves left: 1/,
  );
  await table.play('Rb9 Rb4', 'Kh15 Kh16 Kh15');
  await advance(5000);
  await table.play('Rb5 Rb6 Rb7 Rb8');
  const { clock, turns, frames } = await table.state();
  assert.deepEqual(clock, { white: 63000, black: 60000, running: true });
  assert.deepEqual([turns, frames.length], [[0, 2, 5], 4]);
});

test('a fallen flag loses, unless the opponent could not win', async () => {
  const control = { initial: 10 };
  const usual = await sitDown({ control });
  const knights = await sitDown({ control, fen: '7n/8/8/8/8/8/8/N7 w' });
  await advance(60000);
  await usual.play('e3', 'e6');
  await knights.play('Nb3', 'Ng6');
  await advance(9999);
  assert.equal((await usual.state()).status, 'playing');
  await advance(1);
  assert.match((await usual.ask(usual.white, 'move', { ply: 2, moves: ['a3'] })).error, /over/);
  assert.deepEqual(ending(await usual.state()), ['over', '0-1', 'time']);
  const { game } = await knights.black.next((message) => message.game?.status === 'over');
  assert.deepEqual(ending(game), ['over', '1/2-1/2', 'time']);
});

test('a correspondence clock is full again after each turn', async () => {
  const table = await sitDown({ control: { days: 1 } });
  await table.play('e3', 'e6');
  await advance(80_000_000);
  assert.equal((await table.state()).clock.white, 6_400_000);
  await table.play('a3');
  assert.equal((await table.state()).clock.white, 86_400_000);
});

test('draws, take-backs and rematches need both sides', async () => {
  const table = await sitDown();
  const { white, black } = table;
  const offer = (player, kind) => table.ask(player, 'offer', { kind });
  await table.play('e3', 'e6', 'a3');
  await offer(black, 'takeback');
  assert.match((await offer(black, 'takeback')).error, /already/);
  assert.equal((await table.state()).moves.length, 3);
  await offer(white, 'takeback');
  assert.deepEqual((await table.state()).san, ['e3']);

  await offer(white, 'draw');
  await table.play('c6');
  assert.equal((await table.state()).offers.draw, null);
  await offer(white, 'draw');
  await offer(black, 'draw');
  assert.deepEqual(ending(await table.state()), ['over', '1/2-1/2', 'agreement']);

  await offer(white, 'rematch');
  await offer(black, 'rematch');
  const rematch = await white.call('game', { game: (await table.state()).rematch });
  assert.deepEqual(
    [rematch.you, rematch.game.status, rematch.game.moves],
    [['black'], 'playing', []],
  );
});

test('draws by rule need no claim, even inside a series', async () => {
  const repeating = await sitDown();
  await repeating.play(...'Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8'.split(' '));
  assert.deepEqual(ending(await repeating.state()), ['over', '1/2-1/2', 'repetition']);
  const dying = await sitDown({ fen: tremendousFen('Ka1 rb2 kp16', 'w - - 0 5') });
  await dying.play('Kxb2');
  assert.deepEqual(ending(await dying.state()), ['over', '1/2-1/2', 'dead-position']);
});

test('the lobby lists a seek until it is taken or its owner leaves', async () => {
  const [owner, visitor] = [await connect(server), await connect(server)];
  const { game } = await owner.call('create', { opponent: 'anyone', control: { initial: 60 } });
  const lists = (name) => (lobby) => lobby[name]?.some(({ id }) => id === game.id);
  assert.ok(!lists('seeks')(await visitor.call('lobby')));
  await owner.call('game', { game: game.id });
  await visitor.next(lists('seeks'));
  await visitor.call('join', { game: game.id });
  assert.ok(!lists('seeks')(await visitor.next(lists('games'))));
});

test('a key carries games and a saved start, with those awaiting a move first', async () => {
  const player = await connect(server);
  await player.call('set_start', { fen: SMALL });
  const create = async (args) => (await player.call('create', { color: 'white', ...args })).game;
  const awaited = await create({ variant: 'tremendous' });
  const waiting = await create({ opponent: 'friend', antichess960: 0 });
  const aborted = await create({});
  await player.call('abort', { game: aborted.id });
  const { games } = await post(server, 'games', {}, player.key);
  assert.deepEqual(
    games.map((game) => game.id),
    [awaited.id, waiting.id, aborted.id],
  );
  assert.deepEqual([awaited.start, games[0].your_turn, games[1].your_turn], [SMALL, true, false]);

  for (let count = 2; count < 30; count++) await create({});
  assert.match((await player.ask('create')).error, /30 unfinished games/);
});

test('a name stays text in the database and in PGN', async () => {
  const name = `"] [FEN "x\\'); DROP TABLE games;é`;
  const player = await connect(server);
  assert.match((await player.ask('set_name', { name: 'a\nb' })).error, /control/);
  await player.call('set_name', { name });
  const { game } = await player.call('create', {
    opponent: 'same-screen',
    control: { initial: 60 },
  });
  await player.call('move', { game: game.id, ply: 0, moves: ['e3'] });
  await player.call('resign', { game: game.id });
  const pgn = (await http(server, `/game/${game.id}.pgn`)).text;
  const [{ plies, declared }] = answers(['replay', '-'], pgn);
  assert.deepEqual([plies, declared], [1, '1-0']);
  const tree = await player.call('read_pgn', { pgn });
  assert.deepEqual([tree.tags.White, tree.nodes[1].clock], [name, 60000]);
});

test('the engine does not help in a game between people', async () => {
  const table = await sitDown();
  await table.play('c4');
  const analyse = (moves) => table.black.ask('analyse', { moves });
  assert.equal((await analyse(['c4'])).status, 403);
  assert.equal((await analyse(['c4', 'b5'])).status, 403);
  assert.ok((await analyse(['g3'])).result.lines[0].san.length > 0);
  await table.ask(table.white, 'resign');
  assert.ok((await analyse(['c4'])).result);
});

test('nor does the mate finder help there', async () => {
  const table = await sitDown({ variant: 'italian' });
  await table.play('e4');
  const line = { variant: 'italian', moves: ['e4', 'e5', 'Ke7'] };
  assert.equal((await table.black.ask('mate', line)).status, 403);
});

test('after kill -9 a game resumes, clocks and engine too', async () => {
  const first = await startServer();
  const table = await sitDown({ control: { initial: 60 } }, first);
  await table.play('e3', 'e6');
  await advance(7000, first);
  const before = await table.state();
  const { game } = await table.white.call('create', { color: 'black' });
  await first.stop('SIGKILL');

  const second = await startServer({ db: first.db });
  const white = await connect(second, table.white.key);
  assert.deepEqual(await white.call('game', { game: table.id }), { you: ['white'], game: before });
  assert.equal(before.clock.white, 53000);
  const resumed = (await white.call('game', { game: game.id })).game;
  if (resumed.moves.length === 0) await white.next((message) => message.game?.moves.length === 1);
  await second.stop();
});

test('a correspondence turn has all its days after a take-back too', async () => {
  const hours = (count) => count * 3_600_000;
  const table = await sitDown({ control: { days: 3 } });
  await table.play('e3', 'e6', 'a3');
  for (const [asker, granter, replayed] of [
    [table.white, table.black, ['h3']],
    [table.black, table.white, ['d6', 'a3']],
  ]) {
    await advance(hours(70));
    for (const player of [asker, granter]) await table.ask(player, 'offer', { kind: 'takeback' });
    await table.play(...replayed);
    const { white, black } = (await table.state()).clock;
    assert.deepEqual([white, black], [hours(72), hours(72)]);
  }
  await advance(hours(72));
  await table.ask(table.black, 'resign');
  const game = await table.state();
  assert.deepEqual([...ending(game), game.clock.black], ['over', '1-0', 'time', 0]);
});

test("the ten-series rule is the variant's own in every call, unless it is chosen", async () => {
  const tremendous = { variant: 'tremendous', fen: tremendousFen('Ka1 Rb2 kp15', 'w - - 9 1') };
  const italian = { variant: 'italian', fen: '8/7k/8/8/8/8/1R6/K7 w - - 9 1' };
  for (const [line, applies, tag] of [
    [tremendous, false],
    [{ ...tremendous, ten_series: true }, true, 'on'],
    [italian, true],
    [{ ...italian, ten_series: false }, false, 'off'],
  ]) {
    const reason = applies ? 'ten-series' : null;
    assert.equal((await post(server, 'position', { ...line, moves: ['Rb3'] })).draw_claim, reason);
    const table = await sitDown(line);
    await table.play('Rb3');
    const game = await table.state();
    assert.deepEqual([game.ten_series, game.reason], [applies, reason]);
    for (const pgn of [
      (await http(server, `/game/${table.id}.pgn`)).text,
      (await post(server, 'write_pgn', { ...line, nodes: [{}] })).pgn,
    ]) {
      assert.equal(/\[TenSeries "(\w+)"/.exec(pgn)?.[1], tag);
      assert.equal((await post(server, 'read_pgn', { pgn })).ten_series, applies);
    }
  }
});

test('a game goes on past ten quiet series while mate can be forced', async () => {
  const table = await sitDown({ variant: 'italian', fen: '8/7k/8/8/8/8/1Q6/K7 w - - 9 1' });
  await table.play('Qb3');
  assert.equal((await table.state()).status, 'playing');
});

test('from ten quiet series the engine accepts a draw, unless it sees a forced win', async () => {
  const player = await connect(server);
  const offer = async (men, fields, color = 'white') => {
    const fen = tremendousFen(men, fields);
    const { id } = (await player.call('create', { fen, color })).game;
    await player.call('game', { game: id });
    const { error } = await player.ask('offer', { game: id, kind: 'draw' });
    if (error) return error;
    const { game } = await player.next(({ game }) => game?.id === id && !game.offers.draw);
    return game.reason ?? game.engine_draw;
  };
  assert.match(await offer('Ka1 Qb2 kp15', 'w - - 9 11'), /plays on/);
  assert.equal(await offer('Ka1 Qb2 kp15', 'w - - 10 11'), 'agreement');
  assert.equal(await offer('Ka1 rb16 rc15 rp3 kp14', 'w - - 10 11'), 'declined');
  const [{ id }] = (await player.call('games')).games.filter(({ fen }) => fen.includes('r'));
  assert.match((await player.ask('offer', { game: id, kind: 'draw' })).error, /plays on/);
});

test('a finished position is refused as a saved start', async () => {
  const player = await connect(server);
  for (const fen of ['8/8/8/8/8/8/8/K7 w', tremendousFen('Ka1 kp16', 'w - - 0 1')])
    assert.match((await player.ask('set_start', { fen })).error, /the game is over already/);
  const quiet = tremendousFen('Ka1 Qb2 kp15', 'w - - 12 1');
  await player.call('set_start', { fen: quiet });
  const { game } = await player.call('create', { variant: 'tremendous', ten_series: true });
  assert.equal(game.start, quiet.replace('12 1', '0 1'));
});

test("a follower hears of its key's games wherever it is, and nobody else does", async () => {
  const table = await sitDown({ control: { days: 1 } });
  const follower = await connect(server, table.white.key);
  const news = async (fits) =>
    (await follower.next(({ event, game }) => event === 'own_game' && fits(game))).game;
  await follower.call('games', { follow: true });
  await follower.call('leave');
  await table.play('e3', 'e6');
  const game = await news(({ last_turn }) => last_turn[0] === 'e7e6');
  assert.deepEqual([game.you, game.your_turn, game.clock.white], [['white'], true, 86_400_000]);
  assert.deepEqual((await follower.call('games')).games, [game]);
  const made = (await table.white.call('create', { opponent: 'friend' })).game;
  await news(({ id }) => id === made.id);

  await follower.call('hello');
  follower.messages.length = 0;
  await table.play('a3');
  await follower.call('ping');
  assert.deepEqual(follower.messages, []);
  assert.ok(table.black.messages.every(({ event }) => event === 'game'));
  assert.equal((await post(server, 'games', { follow: true }, follower.key)).status, 400);
});

test('a player is present until they leave, or their page falls silent', async () => {
  const { white, black, id, state } = await sitDown();
  const sees = (isThere) =>
    white.next(({ event, present }) => event === 'presence' && present.black === isThere);
  await state();
  await white.call('games', { follow: true });
  await state();
  assert.deepEqual((await sees(true)).present, { white: true, black: true });
  await black.call('leave');
  await sees(false);
  await black.call('games', { follow: true });
  await black.call('game', { game: id });
  await sees(true);
  await advance(15_000);
  await sees(false);
  await black.call('ping');
  await sees(true);
});

test("a refusal stands until the asker's next turn, and a withdrawal is none", async () => {
  const table = await sitDown();
  const { white, black } = table;
  const declined = async () => (await table.state()).declined;
  const none = { draw: null, takeback: null, rematch: null };
  await table.play('e3');
  await table.ask(white, 'offer', { kind: 'draw' });
  await table.ask(white, 'decline', { kind: 'draw' });
  assert.deepEqual(await declined(), none);
  await table.ask(white, 'offer', { kind: 'takeback' });
  await table.ask(black, 'decline', { kind: 'takeback' });
  await table.ask(white, 'offer', { kind: 'draw' });
  await table.play('e6');
  assert.deepEqual(await declined(), { ...none, draw: 'white', takeback: 'white' });
  await table.ask(white, 'offer', { kind: 'draw' });
  assert.deepEqual(await declined(), { ...none, takeback: 'white' });
  await table.play('a3');
  assert.deepEqual(await declined(), none);
});

test('a rematch has the names that the players have now, or else had before', async () => {
  const [white, black] = [await connect(server), await connect(server)];
  await white.call('set_name', { name: 'Ada' });
  const game = (await white.call('create', { opponent: 'friend', color: 'white' })).game.id;
  await black.call('join', { game });
  await white.call('set_name', { name: '' });
  await black.call('set_name', { name: 'Bo' });
  await black.call('resign', { game });
  for (const player of [white, black]) await player.call('offer', { game, kind: 'rematch' });
  const { rematch } = (await white.call('game', { game })).game;
  const { players } = (await white.call('game', { game: rematch })).game;
  assert.deepEqual([players.white.name, players.black.name], ['Bo', 'Ada']);
});
