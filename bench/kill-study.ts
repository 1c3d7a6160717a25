// Kills the server and the commands at random moments, while all of them import games, store proofs
// and save a study as fast as they can. After each restart, all that was acknowledged must be there.
import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { TREMOLO } from './measure.js';
import { Client, DATABASE, LIBRARY, startServer, STORE } from './site-client.js';

const KILLS = Number(process.argv[2] ?? 100);
const GAMES_PER_IMPORT = 500;
const CHAPTER = { study: 'kills', chapter: 'one' };

const games = execFileSync('build/bench/make_games', [String(GAMES_PER_IMPORT), 'bare'], {
  encoding: 'utf8',
});
const imported: string[] = []; // the player of each acknowledged import
const proved = new Map<string, string>();
const commands = new Set<ChildProcess>();
let [imports, edits, revision] = [0, 0, 0];

function nextImport(): { player: string; pgn: string } {
  const player = `player${++imports}`;
  let round = 0;
  const moves = games.replace(/^\[(White|Round) .*\n/gm, '');
  const tags = (): string => `[White "${player}"]\n[Round "${++round}"]\n[Result `;
  return { player, pgn: moves.replace(/\[Result /g, tags) };
}

function randomEnding(): string {
  const squares = Array<string>(64).fill('1');
  for (const man of 'RNKrbk') squares[Math.floor(64 * Math.random())] = man;
  const ranks = squares.join('').match(/.{8}/g) ?? [];
  return `${ranks.join('/').replace(/1+/g, (run) => String(run.length))} w - - 0 1`;
}

async function command<Answer>(args: string[], input = ''): Promise<Answer> {
  const child = spawn(TREMOLO, [...args, '--json'], { stdio: ['pipe', 'pipe', 'inherit'] });
  commands.add(child);
  child.stdin.on('error', () => undefined).end(input);
  const [answer, [status, signal]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
  commands.delete(child);
  if (signal) throw new Error('closed');
  assert.equal(status, 0);
  return JSON.parse(answer) as Answer;
}

type Solver = (fen: string) => Promise<{ verdict: string }>;

async function solveOne(solve: Solver): Promise<void> {
  const fen = randomEnding();
  const { verdict } = await solve(fen);
  if (verdict === 'win' || verdict === 'loss') proved.set(fen, verdict);
}

async function importOne(send: (pgn: string) => Promise<{ added: number }>): Promise<void> {
  const { player, pgn } = nextImport();
  assert.equal((await send(pgn)).added, GAMES_PER_IMPORT);
  imported.push(player);
}

async function upload(client: Client, pgn: string): Promise<{ added: number }> {
  const begun = await client.call<{ import: string }>('import_begin', {});
  await client.call('import_add', { ...begun, text: pgn });
  return client.call('import_end', begun);
}

async function editOnce(client: Client): Promise<void> {
  const tree = { nodes: [{ comment: String(edits + 1) }, { uci: 'e2e3' }] };
  const chapters = [{ id: CHAPTER.chapter, name: 'One', revision, tree }];
  const saved = await client.call<{ chapters: [{ revision: number }] }>('save_chapters', {
    ...{ study: CHAPTER.study, name: 'Kills', chapters },
  });
  assert.ok(saved.chapters[0].revision > revision);
  [revision, edits] = [saved.chapters[0].revision, edits + 1];
}

async function check(client: Client, players: string[], fens: string[]): Promise<void> {
  for (const player of players) {
    const found = await client.call<{ games: number }>('explore', { player });
    assert.equal(found.games, GAMES_PER_IMPORT, `the games of ${player}`);
    await sleep(12); // within the limit on requests
  }
  for (let first = 0; first < fens.length; first += 1000) {
    const some = fens.slice(first, first + 1000);
    const { values } = await client.call<{ values: { verdict: string }[] }>('verdicts', {
      fens: some,
    });
    values.forEach(({ verdict }, index) => assert.equal(verdict, proved.get(some[index] ?? '')));
  }
  if (edits > 0) {
    type Chapter = { revision: number; tree: { nodes: [{ comment: string }] } };
    const wanted = { study: CHAPTER.study, chapters: [CHAPTER.chapter] };
    const [chapter] = (await client.call<{ chapters: [Chapter] }>('chapters', wanted)).chapters;
    assert.ok(Number(chapter.tree.nodes[0].comment) >= edits, 'an edit was lost');
    revision = chapter.revision;
  }
}

function workloads(clients: Client[]): (() => Promise<void>)[] {
  const [editor, importer, solver] = clients as [Client, Client, Client];
  const solve = ['solve', `--store=${STORE}`, '--nodes=20000', '--hash=4', '--tables=none'];
  return [
    () => editOnce(editor),
    () => importOne((pgn) => upload(importer, pgn)),
    () => importOne((pgn) => command(['games', 'import', '-', `--library=${LIBRARY}`], pgn)),
    () => solveOne((fen) => solver.call('solve', { fen, ms: 10 })),
    () => solveOne((fen) => command([...solve, `--fen=${fen}`])),
  ];
}

let key: string | undefined;
for (let kills = 0, checked = { players: 0, fens: 0 }; ; kills++) {
  const server = await startServer();
  const first = await Client.connect(server, key);
  key = first.key;
  const clients = [first, await Client.connect(server, key), await Client.connect(server, key)];
  if (kills === KILLS) checked = { players: 0, fens: 0 };
  await check(first, imported.slice(checked.players), [...proved.keys()].slice(checked.fens));
  checked = { players: imported.length, fens: proved.size };
  let isKilled = false;
  const work = (kills === KILLS ? [] : workloads(clients)).map(async (step) => {
    for (; !isKilled; await sleep(12))
      await step().catch((error: Error) => assert.equal(error.message, 'closed'));
  });
  await sleep(100 + 900 * Math.random());
  isKilled = true;
  for (const child of [server.process, ...commands]) child.kill('SIGKILL');
  await Promise.all([once(server.process, 'exit'), ...work]);
  if (kills === KILLS) break;
}
for (const file of [DATABASE, LIBRARY]) {
  const report = execFileSync('sqlite3', [file, 'PRAGMA integrity_check'], { encoding: 'utf8' });
  assert.equal(report, 'ok\n');
}
const listing = spawnSync(TREMOLO, ['proof', 'list', `--store=${STORE}`], { encoding: 'utf8' });
assert.deepEqual([listing.status, listing.stderr], [0, '']);
console.log(
  `${KILLS} kills during ${imported.length * GAMES_PER_IMPORT} acknowledged games, ${edits} edits ` +
    `and ${proved.size} proofs: none lost, and nothing damaged`,
);
