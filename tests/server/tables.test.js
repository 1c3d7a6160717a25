import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { connect, http, post, startServer } from '../support/server.js';
import { answer, scratch } from '../support/tremolo.js';

const TWO_MEN = '8/8/8/8/2k5/8/8/R7 w';
const THREE_MEN = '8/8/8/8/2k5/8/1P6/R7 w';

// A site whose user has no tables yet.
async function siteOf(t, ...args) {
  const home = mkdtempSync(`${scratch}/home-`);
  const server = await startServer({ args, shell: `XDG_DATA_HOME=${home}` });
  t.after(() => server.stop());
  return { server, client: await connect(server), home, folder: `${home}/tremolo/tables` };
}

async function finished(client) {
  for (;;) {
    const state = await client.call('tables');
    if (!state.building) return state;
    await pause(20);
  }
}

test('tables that the site builds serve look-ups, the engine and the solver at once', async (t) => {
  const { client, folder } = await siteOf(t, '--nodes=50');
  const ask = (name) => client.call(name, { fen: TWO_MEN });
  assert.equal((await ask('look_up')).lacks_tables, true);
  assert.equal((await ask('solve')).verdict, 'unknown');
  const before = await ask('analyse');
  await Promise.all([1, 2].map(() => client.call('build_tables', { men: 2 })));
  assert.deepEqual(await finished(client), {
    men: 2,
    complete: false,
    may_build: true,
    building: null,
    stopped: false,
    failure: null,
  });
  const { wdl, dtz } = answer('tables', 'probe', '--dir', folder, '--fen', TWO_MEN);
  const { table } = await ask('look_up');
  assert.deepEqual([table.wdl, table.dtz], [wdl, dtz]);
  assert.equal((await ask('solve')).verdict, 'win');
  assert.ok(before.expected < 1);
  assert.equal((await ask('analyse')).expected, 1);
  assert.equal((await client.ask('build_tables', { men: 5 })).status, 400);
});

test('a single ending is taken up, also one of five men, and a search keeps its tables', async (t) => {
  const { server, client, folder } = await siteOf(t, '--nodes=1000000000000', '--hash=1');
  const build = async (ending) => {
    answer('tables', 'build', '--dir', folder, ending);
    await client.call('tables');
  };
  await build('RvN');
  const searcher = await connect(server);
  const search = searcher.ask('solve', { fen: '8/8/3k4/8/8/n7/7R/1R4KB w' });
  const fen = '8/R1R5/2R5/8/8/8/5n2/5n2 w';
  assert.equal((await client.call('look_up', { fen })).table, null);
  await build('RRRvNN');
  const { wdl, dtz } = answer('tables', 'probe', '--dir', folder, '--fen', fen);
  assert.deepEqual((await client.call('look_up', { fen })).table, { wdl, dtz });
  await searcher.call('stop_analysis');
  await search;
});

test('a build can be stopped and resumed, and does not hold up the end of the server', async (t) => {
  const { client } = await siteOf(t);
  await Promise.all([client.call('build_tables', { men: 3 }), client.call('stop_tables')]);
  const { men, stopped, failure } = await finished(client);
  assert.deepEqual([men < 3, stopped, failure], [true, true, null]);
  await client.call('build_tables', { men: 3 });
  assert.equal((await finished(client)).men, 3);
  assert.ok((await client.call('look_up', { fen: THREE_MEN })).table);
  await (await siteOf(t)).client.call('build_tables', { men: 3 });
});

test('a build that fails says why, and can be tried again', async (t) => {
  const { client, home, folder } = await siteOf(t);
  mkdirSync(`${home}/tremolo`, { recursive: true });
  writeFileSync(folder, '');
  await client.call('build_tables', { men: 2 });
  assert.match((await finished(client)).failure, /tables: Not a directory/);
  rmSync(folder);
  await client.call('build_tables', { men: 2 });
  const { men, failure } = await finished(client);
  assert.deepEqual([men, failure], [2, null]);
});

test('only a loopback-only site builds, for its own pages; any takes up its host’s tables', async (t) => {
  const open = await siteOf(t, '--public-url=https://chess.example.org');
  for (const name of ['build_tables', 'stop_tables'])
    assert.equal((await open.client.ask(name)).status, 403);
  assert.equal((await open.client.call('tables')).may_build, false);
  answer('tables', 'build', '--men', '2', '--dir', open.folder);
  assert.equal((await open.client.call('tables')).men, 2);
  assert.ok((await open.client.call('look_up', { fen: TWO_MEN })).table);

  const { server, client, home } = await siteOf(t, '--tables=none');
  const headers = { origin: 'https://chess.example.org' };
  const foreign = await http(server, '/api/build_tables', { method: 'POST', headers, body: '{}' });
  assert.equal(foreign.status, 403);
  assert.match((await post(server, 'build_tables', { men: 2 })).error, /--tables none/);
  assert.equal((await client.call('tables')).may_build, false);
  assert.doesNotMatch(readdirSync(home, { recursive: true }).join(), /tables/);
});
