// The calls that keep studies.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { after, test } from 'node:test';
import { connect, post, startServer } from '../support/server.js';

const server = await startServer();
after(() => server.stop());

const chapterOf = (id, revision = 0, comment = 'note') => ({
  id,
  revision,
  name: id,
  tree: { nodes: [{}, { uci: 'e2e3', comment }, { parent: 0, uci: 'g2g3' }] },
});

const save = async (player, study, ...chapters) =>
  (await player.call('save_chapters', { study, name: 'Study', chapters })).chapters;

const load = async (study, key) =>
  (await post(server, 'chapters', { study, chapters: ['a'] }, key)).chapters?.[0];

const sqlite = (db, sql) =>
  execFileSync('sqlite3', [db, '.timeout 5000', sql], { encoding: 'utf8' }).trim();

test('a chapter is saved only over the revision that was read', async () => {
  const player = await connect(server);
  const [{ revision }] = await save(player, 's', chapterOf('a'));
  const [{ revision: next }] = await save(player, 's', chapterOf('a', revision, 'two\n\nlines }'));
  for (const stale of [0, revision])
    assert.equal((await save(player, 's', chapterOf('a', stale)))[0].status, 409);
  const { tree } = await load('s', player.key);
  assert.deepEqual(
    tree.nodes.map(({ parent, san, comment }) => [parent, san, comment]),
    [
      [undefined, undefined, ''],
      [0, 'e3', 'two\n\nlines }'],
      [0, 'g3', ''],
    ],
  );
  await save(player, 's', { id: 'a', revision: next, tree: null });
  assert.ok((await save(player, 's', chapterOf('a')))[0].revision > next);
});

test('a bad chapter is refused with its cause, and the others are saved', async () => {
  const player = await connect(server);
  const faults = [
    [{ tree: { nodes: [{}, { uci: 'e2e5' }] } }, /node 1: /],
    [{ tree: { nodes: [{}, { uci: 'e2e3', parent: 1 }] } }, /node 1: parent/],
    [{ tree: { nodes: [{ extra: 1 }] } }, /"extra"/],
    [{ tree: { nodes: [7] } }, /node 0: expected an object/],
    [{ tree: { nodes: [{}], tags: [] } }, /tags/],
    [{ tree: undefined }, /tree: expected an object/],
    [{ id: 'Not/an id' }, /id: /],
    [{ name: 'x'.repeat(201) }, /name: /],
    [{ revision: '0' }, /revision: /],
    [{ edits: { a: 'b' } }, /edits: /],
  ];
  const bad = faults.map(([fault]) => ({ ...chapterOf('bad'), ...fault }));
  const answers = await save(player, 's', ...bad, chapterOf('good'));
  faults.forEach(([, cause], index) => assert.match(answers[index].error, cause));
  assert.equal((await player.call('study', { study: 's' })).chapter_count, 1);
});

test('chapters are read and written a hundred at a time', async () => {
  const player = await connect(server);
  await save(player, 's', chapterOf('a', 0, 'one'), chapterOf('b', 0, 'two'));
  const ids = ['b', 'gone', ...Array(150).fill('a')];
  const { chapters } = await player.call('chapters', { study: 's', chapters: ids });
  assert.deepEqual(
    chapters.map((chapter) => chapter?.id ?? 'gone'),
    ids.slice(0, 100),
  );
  const trees = [chapters[0].tree, chapters[2].tree];
  const singly = await Promise.all(trees.map((tree) => player.call('write_pgn', tree)));
  assert.equal((await player.call('write_games', { trees })).pgn, singly[0].pgn + singly[1].pgn);
  const { error } = await player.ask('write_games', { trees: Array(101).fill(trees[0]) });
  assert.match(error, /trees: expected an array of 1 to 100/);
});

test('a board that holds only a review is listed apart, until it is edited', async () => {
  const player = await connect(server);
  let revision = 0;
  for (const [is_review, counts] of [
    [true, [0, 1]],
    [false, [1, 0]],
    [true, [1, 0]],
  ]) {
    const board = { study: 'g', name: 'Game', is_board: true, is_review };
    const chapters = [chapterOf('a', revision)];
    [{ revision }] = (await player.call('save_chapters', { ...board, chapters })).chapters;
    const count = async (reviews) => (await player.call('boards', { reviews })).boards.length;
    assert.deepEqual([await count(false), await count(true)], counts);
  }
});

test('a study is private until it is shared, and then only read', async () => {
  const [owner, other] = [await connect(server), await connect(server)];
  await save(owner, 'mine', chapterOf('a'));
  assert.equal((await other.ask('study', { study: 'mine' })).status, 404);
  assert.equal(await load('mine'), undefined);
  await save(other, 'mine', chapterOf('a', 0, 'another study'));
  await other.call('delete_study', { study: 'mine' });

  const { share } = await owner.call('share_study', { study: 'mine', shared: true });
  assert.match(share, /^\w{24}$/);
  assert.doesNotMatch(JSON.stringify(await post(server, 'study', { study: share })), /mine/);
  const { tree, revision } = await load(share);
  assert.equal(tree.nodes[1].comment, 'note');
  for (const [call, args] of Object.entries({
    save_chapters: { name: 'x', chapters: [chapterOf('a', revision)] },
    rename_study: { name: 'x' },
    share_study: { shared: false },
    delete_study: {},
  }))
    assert.equal((await other.ask(call, { study: share, ...args })).status, 403);

  for (const shared of [false, true]) await owner.call('share_study', { study: 'mine', shared });
  assert.equal((await other.ask('study', { study: share })).status, 404);
});

test('each quota refuses growth, and deleting makes room', async (t) => {
  const site = await startServer();
  t.after(() => site.stop());
  const player = await connect(site);
  const [{ revision }] = await save(player, 's', chapterOf('a'));
  const refusal = async (study) => (await save(player, study, chapterOf('b')))[0].error;
  const numbers = (count) =>
    `WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n LIMIT ${count})`;
  const add = (count, insert) => sqlite(site.db, `${numbers(count)} ${insert} FROM studies, n`);

  add(999, "INSERT INTO chapters (owner, study, id) SELECT owner, 's', i");
  assert.match(await refusal('s'), /1000 chapters/);
  sqlite(site.db, `UPDATE studies SET size = ${64 << 20}`);
  assert.match(await refusal('t'), /64 MB/);
  assert.ok((await save(player, 's', chapterOf('a', revision, '')))[0].revision);
  await player.call('delete_study', { study: 's' });
  assert.equal(
    sqlite(site.db, 'SELECT size, (SELECT count(*) FROM chapters) FROM study_total'),
    '0|0',
  );
  assert.equal(await refusal('t'), undefined);
  add(4999, 'INSERT INTO studies (owner, id) SELECT owner, i');
  assert.match(await refusal('u'), /5000 studies/);
});

test('an acknowledged save survives kill -9 during the next', async () => {
  const chapter = { study: 's', chapters: ['a'] };
  let [db, key, acknowledged] = [undefined, undefined, 0];
  for (let round = 0; round < Number(process.env.KILLS ?? 8); round++) {
    const site = await startServer({ db });
    const player = await connect(site, key);
    [db, key] = [site.db, player.key];
    let { revision = 0, tree } = (await player.ask('chapters', chapter)).result?.chapters[0] ?? {};
    assert.ok(Number(tree?.nodes[1].comment ?? 0) >= acknowledged);
    for (let count = 0; count <= round % 4; count++)
      [{ revision }] = await save(player, 's', chapterOf('a', revision, `${++acknowledged}`));
    save(player, 's', chapterOf('a', revision, `${acknowledged + 1}`));
    await site.stop('SIGKILL');
  }
  assert.equal(sqlite(db, 'PRAGMA integrity_check'), 'ok');
});

test('a long file of games is read a part at a time', async () => {
  const game = `[FEN "k7/8/8/8/8/8/8/7K w"] ${'Kh2 Ka7 Kh1 Ka8 '.repeat(1000)}*\n`;
  const pgn = `${game.repeat(6)}1. e5 *\n1. e3 *`;
  const first = await post(server, 'read_games', { pgn });
  const rest = await post(server, 'read_games', { pgn, number: first.games.length + 1 });
  assert.deepEqual([first.more, rest.more], [true, false]);
  assert.deepEqual(
    [...first.games, ...rest.games].map(
      ({ tree, error }) => tree?.nodes.length ?? error.slice(0, 6),
    ),
    [...Array(6).fill(4001), 'game 7', 2],
  );
});
