import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { after, test } from 'node:test';
import { connect, post, startServer } from '../support/server.js';

const server = await startServer();
after(() => server.stop());

const newKey = async (site = server) => (await post(site, 'hello')).key;
const answer = (card, at, right = true) => ({ card, at, right });

test('progress is a set: repeats and order change nothing, and it survives a kill', async () => {
  const first = await startServer();
  const key = await newKey(first);
  const phone = { drill: 'd', title: '<b>Zoë</b>', answers: [answer('a', 20), answer('b', 30)] };
  const desk = { drill: 'd', answers: [{ ...answer('a', 10, false), line: 'e2e3' }] };
  for (const update of [phone, desk, { puzzles: ['0a', '0b'] }])
    assert.deepEqual(await post(first, 'save_progress', update, key), {});
  const before = await post(first, 'progress', {}, key);
  for (const update of [desk, phone, { puzzles: ['0b'] }])
    await post(first, 'save_progress', update, key);
  await first.stop('SIGKILL');

  const second = await startServer({ db: first.db });
  const player = await connect(second, key);
  assert.deepEqual(await player.call('progress'), before);
  assert.deepEqual(before.puzzles, ['0a', '0b']);
  assert.deepEqual(before.drills, [{ drill: 'd', title: '<b>Zoë</b>', updated: 30 }]);
  assert.deepEqual(await player.call('drill_answers', { drill: 'd' }), {
    answers: [...desk.answers, ...phone.answers],
    more: false,
  });
  await second.stop();
});

test('no other key sees or removes it', async () => {
  const [own, other] = [await newKey(), await newKey()];
  await post(server, 'save_progress', { drill: 'd', answers: [answer('a', 1)] }, own);
  assert.deepEqual(await post(server, 'progress', {}, other), {
    puzzles: [],
    drills: [],
    bytes: 0,
  });
  assert.deepEqual((await post(server, 'drill_answers', { drill: 'd' }, other)).answers, []);
  await post(server, 'remove_drill', { drill: 'd' }, other);
  assert.equal((await post(server, 'drill_answers', { drill: 'd' }, own)).answers.length, 1);
  assert.equal((await post(server, 'progress')).status, 401);
  await post(server, 'remove_drill', { drill: 'd' }, own);
  assert.deepEqual(await post(server, 'progress', {}, own), { puzzles: [], drills: [], bytes: 0 });
});

test('a bad update is named, and none of it is kept', async () => {
  const key = await newKey();
  const withSecond = (bad) => ({ puzzles: ['0a'], drill: 'd', answers: [answer('a', 1), bad] });
  for (const [update, message] of [
    [withSecond(7), /answer 2: expected an object/],
    [withSecond(answer('', 1)), /answer 2: card: expected 1 to 32 bytes/],
    [withSecond(answer('a', -1)), /answer 2: at:/],
    [withSecond(answer('a', 1e16)), /answer 2: at:/],
    [withSecond(answer('a', 1, 'yes')), /answer 2: right:/],
    [withSecond({ ...answer('a', 1), line: 'x'.repeat(2001) }), /answer 2: line:/],
    [{ answers: [answer('a', 1)] }, /drill: it is missing/],
    [{ drill: 'd' }, /answers: expected an array/],
    [{ puzzles: Array(1001).fill('a') }, /puzzles: the limit is 1000/],
  ]) {
    const { error, status } = await post(server, 'save_progress', update, key);
    assert.match(error, message);
    assert.equal(status, 400);
  }
  assert.equal((await post(server, 'progress', {}, key)).bytes, 0);
});

test('a long history comes in pages', async () => {
  const player = await connect(server);
  const save = async (answers) => {
    while ((await player.ask('save_progress', { drill: 'd', answers })).status === 429)
      await new Promise((resolve) => setTimeout(resolve, 100));
  };
  for (let card = 0; card < 6; card++)
    await save(Array.from({ length: 900 }, (_, at) => answer(`c${card}`, at)));
  const page = (offset) => post(server, 'drill_answers', { drill: 'd', offset }, player.key);
  const [first, rest] = [await page(0), await page(5000)];
  assert.deepEqual([first.answers.length, first.more], [5000, true]);
  assert.deepEqual([rest.answers.length, rest.more], [400, false]);
  assert.deepEqual(rest.answers[0], answer('c5', 500));
});

test('a key has quotas, and a removal makes room', async () => {
  const key = await newKey();
  // A socket of its own for each, as so much would pass the limit on requests.
  const save = async (update) => (await connect(server, key)).ask('save_progress', update);
  const line = 'x'.repeat(2000);
  const bulk = (card) => ({
    drill: card,
    answers: Array.from({ length: 450 }, (_, at) => ({ ...answer(card, at), line })),
  });
  for (const card of 'abcdefghi') assert.equal((await save(bulk(card))).error, undefined);
  const refusal = await save(bulk('j'));
  assert.match(refusal.error, /a key may keep 8 MB/);
  assert.equal(refusal.status, 409);
  assert.equal((await save(bulk('a'))).error, undefined);
  await post(server, 'remove_drill', { drill: 'a' }, key);
  assert.equal((await save(bulk('j'))).error, undefined);

  const player = await connect(server);
  for (let drill = 0; drill < 200; drill++)
    await player.call('save_progress', { drill: `d${drill}`, answers: [] });
  const { error } = await player.ask('save_progress', { drill: 'more', answers: [] });
  assert.match(error, /a key may have 200 drills/);
});

test('all keys together have a quota', async () => {
  const empty = await startServer();
  await empty.stop();
  execFileSync('sqlite3', [empty.db, `INSERT INTO progress_sizes VALUES ('', ${2 ** 30 - 100})`]);
  const full = await startServer({ db: empty.db });
  const save = async () => post(full, 'save_progress', { puzzles: ['0a'] }, await newKey(full));
  assert.deepEqual(await save(), {});
  assert.match((await save()).error, /progress of all players/);
  await full.stop();
});

test('move_counts agrees with position, and names a bad FEN', async () => {
  for (const [variant, moves] of [
    ['losing', ['e3', 'b5']],
    ['tremendous', []],
    ['scottish', ['e4', 'e5']],
  ]) {
    const { fen, legal } = await post(server, 'position', { variant, moves });
    const { counts } = await post(server, 'move_counts', { variant, fens: [fen] });
    assert.deepEqual(counts, [legal.length]);
  }
  const { error } = await post(server, 'move_counts', { variant: 'losing', fens: ['x'] });
  assert.match(error, /^position 1: /);
});
