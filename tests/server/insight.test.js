// Reviews of the library's games, from the commands and in the site's background.
import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect, startServer } from '../support/server.js';
import { answer, answers, output, scratch } from '../support/tremolo.js';

const NODES = '--nodes=20000';
const PUBLIC = '--public-url=https://chess.example.org';
const WON = '8/8/8/2p5/8/2K5/8/7N w - - 0 1';

let round = 0;
const game = (white, black, result, moves, tags = '') =>
  `[White "${white}"]\n[Black "${black}"]\n[Round "${++round}"]\n[Result "${result}"]\n${tags}\n${moves} ${result}\n\n`;
const throwing = (white, black) =>
  game(white, black, '0-1', '1. Kb3 c4 2. Kxc4', `[FEN "${WON}"]\n`);
const MISSED_MATE = game('Ann', 'Bob', '*', '1. e4 2. a6 a5 3. a3 a4 b3', '[Variant "Italian"]\n');

async function importText(client, text) {
  const upload = await client.call('import_begin');
  await client.call('import_add', { ...upload, text });
  await client.call('import_end', upload);
}

async function untilReviewed(client) {
  while ((await client.call('reviews_queued')).queued > 0) await sleep(20);
}

test('games review does what is left, keeps it, and agrees with analyse', () => {
  const library = `--library=${join(scratch, 'own.db')}`;
  const pgn = throwing('Ann', 'Bob') + throwing('Bob', 'Ann') + throwing('Cy', 'Bob') + MISSED_MATE;
  output(['games', 'import', '-', library], pgn);
  const review = (...args) => answer('games', 'review', library, NODES, ...args);
  assert.deepEqual(review('--player=ann'), { reviewed: 3, thrown_wins: 1 });
  assert.deepEqual(review(), { reviewed: 1, thrown_wins: 1 });
  assert.deepEqual(review(), { reviewed: 0, thrown_wins: 0 });
  assert.equal(
    output(['games', 'export', '--reviews', library]),
    output(['analyse', '-', NODES], output(['games', 'export', library])),
  );
  const { reviewed, thrown } = answer('games', 'insight', '--player=Bob', library);
  assert.deepEqual([reviewed, thrown.length], [4, 1]);
  const [{ fen, played, better, before, after, game: source }] = thrown;
  assert.deepEqual([fen, played[0].san, before, after], [WON, 'Kb3', 'win', 'loss']);
  assert.equal(answer('solve', `--fen=${fen}`, `--moves=${better[0].uci}`, NODES).verdict, 'loss');
  output(['games', 'remove', String(source.id), library]);
  assert.equal(answer('games', 'insight', '--player=Bob', library).thrown_wins, 0);
});

test('the costliest openings are those that fall most below the average, by transposition', () => {
  const library = `--library=${join(scratch, 'openings.db')}`;
  const many = (count, ...rest) => Array.from({ length: count }, () => game(...rest)).join('');
  const pgn =
    many(8, 'Ann', 'Bob', '1-0', '1. e3 b5') +
    many(2, 'Ann', 'Bob', '1-0', '1. g3 g6 2. a3') +
    many(2, 'Ann', 'Bob', '1-0', '1. b3 g6 2. a3') +
    many(3, 'Ann', 'Bob', '0-1', '1. g3 g6 2. b3 h6') +
    many(3, 'Ann', 'Bob', '0-1', '1. b3 g6 2. g3 a6') +
    many(2, 'Ann', 'Bob', '1/2-1/2', '1. e4 b5') +
    many(4, 'Bob', 'Ann', '1-0', '1. e3 b5');
  output(['games', 'import', '-', library], pgn);
  const { white, black, openings } = answer('games', 'insight', '--player=Ann', library);
  assert.deepEqual(white, { games: 20, wins: 12, draws: 2, losses: 6 });
  assert.deepEqual(black, { games: 4, wins: 0, draws: 0, losses: 4 });
  assert.deepEqual(
    openings.map(({ san, color, games, cost }) => [san.join(' '), color, games, cost]),
    [
      ['g3 g6 b3', 'white', 6, 3.9],
      ['e4', 'white', 2, 0.3],
    ],
  );
  const [, , e4] = answers(['games', 'explore', library]).at(-1).moves.slice(1);
  assert.deepEqual([e4.san, e4.verdict], ['e4', 'loss']);
});

test("a key's reviews still count once the host has imported the same games", async (t) => {
  const server = await startServer({ args: [NODES] });
  t.after(() => server.stop());
  const [ann, pgn] = [await connect(server), throwing('Ann', 'Bob')];
  await importText(ann, pgn);
  await ann.call('reviews_start', {});
  await untilReviewed(ann);
  output(['games', 'import', '-', `--library=${server.library}`], pgn);
  const { mistakes } = await ann.call('mistakes', { player: 'Ann', thrown_wins: true });
  assert.equal(mistakes.length, 1);
  assert.deepEqual(await ann.call('reviews_start', {}), { queued: 0 });
});

test('the site reviews in the background, goes on after a kill, and keeps keys apart', async (t) => {
  const slow = await startServer({ args: [PUBLIC, '--nodes=1000000000000'] });
  const ann = await connect(slow);
  await importText(ann, game('Ann', 'Bob', '*', '1. e3 b6') + throwing('Ann', 'Bob') + MISSED_MATE);
  assert.deepEqual(await ann.call('reviews_start', { player: 'Ann' }), { queued: 3 });
  await slow.stop('SIGKILL');

  const server = await startServer({ db: slow.db, args: [PUBLIC, NODES] });
  t.after(() => server.stop());
  const [client, other] = [await connect(server, ann.key), await connect(server)];
  await untilReviewed(client);
  const insight = await client.call('insight', { player: 'Ann' });
  assert.deepEqual([insight.games, insight.reviewed, insight.thrown_wins], [3, 3, 1]);
  assert.deepEqual(await client.call('reviews_start', { player: 'Ann' }), { queued: 0 });
  const { mistakes } = await client.call('mistakes', { player: 'Ann', thrown_wins: true });
  assert.deepEqual([mistakes.length, mistakes[0].ply, mistakes[0].line.fen], [1, 0, WON]);
  const { pgn } = await client.call('library_game', { game: mistakes[0].game.id });
  assert.match(pgn, /Kb3 \$4/);
  assert.equal((await client.call('look_up', { fen: WON })).verdict, 'win');
  assert.equal((await other.call('insight')).games, 0);
  assert.deepEqual((await other.call('mistakes')).mistakes, []);
  assert.equal((await other.ask('proof_remove', { proof: '0123456789abcdef' })).status, 403);
  const { proofs } = await other.call('proofs');
  assert.deepEqual([...new Set(proofs.map(({ owner }) => owner))], ['built-in']);
});

test('mistakes come in pages, and a review can be stopped', async (t) => {
  const server = await startServer({ args: ['--nodes=500'] });
  t.after(() => server.stop());
  const client = await connect(server);
  await importText(client, Array.from({ length: 60 }, () => throwing('Ann', 'Bob')).join(''));
  await client.call('reviews_start', { count: 55 });
  await untilReviewed(client);
  const first = await client.call('mistakes', { player: 'Ann' });
  const rest = await client.call('mistakes', { player: 'Ann', from: first.next });
  const ids = [...first.mistakes, ...rest.mistakes].map(({ game: { id } }) => id);
  assert.deepEqual([ids.length, new Set(ids).size, rest.next], [55, 55, null]);
  await client.call('reviews_start');
  assert.deepEqual(await client.call('reviews_stop'), { queued: 0 });
});

test('a store that breaks costs no answer, and visitors do not learn its path', async (t) => {
  const store = join(scratch, 'broken');
  const server = await startServer({ args: [PUBLIC, NODES, `--store=${store}`] });
  t.after(() => server.stop());
  const client = await connect(server);
  await client.call('solve', { fen: WON });
  const [{ fen, owner }] = answers(['proof', 'list', `--store=${store}`]);
  assert.deepEqual([fen, owner], [WON, 'visitors']);
  assert.equal((await client.call('solve', { fen: WON })).nodes, 0);
  rmSync(store, { recursive: true });
  writeFileSync(store, '');
  for (const [call, args] of [['proofs'], ['proof_file', { proof: '0123456789abcdef' }]]) {
    const { status, error } = await client.ask(call, args);
    assert.deepEqual([status, error], [503, 'the store of proofs cannot be read']);
  }
  assert.equal((await client.call('solve', { fen: WON })).verdict, 'win');
  await server.says('Not a directory');
});

test('proofs are added, listed, downloaded and removed on a loopback site', async (t) => {
  const server = await startServer();
  t.after(() => server.stop());
  const client = await connect(server);
  answer('solve', `--fen=${WON}`, NODES, '--tables=none', '--proof=won.proof');
  const bytes = readFileSync(join(scratch, 'won.proof'));
  const add = (file) => client.ask('proof_add', { base64: file.toString('base64') });
  assert.match((await add(bytes.subarray(0, -1))).error, /cut short/);
  assert.match((await add(Buffer.alloc(0))).error, /cut short|empty/);
  assert.deepEqual((await add(bytes)).result, { added: 1 });
  const { proofs, total, may_change } = await client.call('proofs');
  assert.deepEqual([proofs[0].fen, total, may_change], [WON, 16, true]);

  const [largest] = (await client.call('proofs', { order: 'largest' })).proofs;
  const pieces = [];
  for (let offset = 0; offset !== null;) {
    const { base64, next } = await client.call('proof_file', { proof: largest.id, offset });
    pieces.push(Buffer.from(base64, 'base64'));
    offset = next;
  }
  assert.ok(Buffer.concat(pieces).equals(readFileSync('assets/large-openings.proof')));
  await client.call('proof_remove', { proof: proofs[0].id });
  assert.equal((await client.ask('proof_file', { proof: proofs[0].id })).status, 404);
  assert.equal((await client.call('look_up', { fen: WON })).verdict, 'unknown');
});
