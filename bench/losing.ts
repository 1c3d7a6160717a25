// The Losing engine beside its peers, each on one thread: speed, and the wins that it announces.
// Usage: losing.js --data DIR --fairy PATH --network FILE [--stockfish PATH]
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import { peakMegabytes, readColumn, readFens, TREMOLO } from './measure.js';

const SPEED_POSITIONS = 30;
const HASH_MB = 16;

interface Search {
  wins: boolean;
  nodes: number;
  milliseconds: number;
}

interface Engine {
  name: string;
  search(fen: string, limit: string): Promise<Search>;
  // Gives the most memory that it has used, in MB.
  quit(): number;
}

const numberAfter = (word: string, line: string): number =>
  Number(RegExp(` ${word} (-?\\d+)`).exec(line)?.[1] ?? 0);

function start(name: string, path: string, ...own: string[]): Engine {
  const child = spawn(path, { stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const options = ['UCI_Variant value antichess', `Hash value ${HASH_MB}`, ...own];
  child.stdin.write(`uci\n${options.map((text) => `setoption name ${text}\n`).join('')}`);
  async function search(fen: string, limit: string): Promise<Search> {
    child.stdin.write(`ucinewgame\nposition fen ${fen}\ngo ${limit}\n`);
    const result = { wins: false, nodes: 0, milliseconds: 0 };
    for (;;) {
      const { value: line, done } = await lines.next();
      if (done) throw new Error(`${name} has ended`);
      if (line.startsWith('bestmove')) return result;
      if (!line.includes(' nodes ')) continue;
      result.nodes = numberAfter('nodes', line);
      result.milliseconds = numberAfter('time', line);
      result.wins ||= numberAfter('mate', line) > 0;
      if (result.wins) child.stdin.write('stop\n');
    }
  }
  function quit(): number {
    const megabytes = peakMegabytes(child.pid);
    child.stdin.end('quit\n');
    return megabytes;
  }
  return { name, search, quit };
}

// The engines take turns, so that a noisy machine slows all alike.
async function searchAll(engines: Engine[], fens: string[], limit: string): Promise<Search[][]> {
  const results = engines.map((): Search[] => []);
  for (const fen of fens) {
    for (const [i, engine] of engines.entries()) results[i]?.push(await engine.search(fen, limit));
  }
  return results;
}

function speedOf(searches: Search[]): number {
  const sum = (key: 'nodes' | 'milliseconds'): number =>
    searches.reduce((total, search) => total + search[key], 0);
  return sum('nodes') / sum('milliseconds') / 1000;
}

const winsIn = (searches: Search[] = []): number => searches.filter(({ wins }) => wins).length;

const text = { type: 'string' } as const;
const { data, fairy, network, stockfish } = parseArgs({
  options: { data: text, fairy: text, network: text, stockfish: text },
}).values;
if (!data || !fairy || !network) throw new Error('--data, --fairy and --network are needed');

const tremolo = start('Tremolo', TREMOLO, 'TablesPath value none', 'StorePath value none');
const pair = [tremolo, start('Fairy-Stockfish', fairy, `EvalFile value ${network}`)];
const engines = stockfish ? [...pair, start('Multi-variant Stockfish', stockfish)] : pair;

const openings = readFileSync(join(data, 'losing-openings.epd'), 'utf8').split('\n');
const timed = await searchAll(pair, openings.slice(0, SPEED_POSITIONS), 'movetime 300');
const [ours = 0, theirs = 0] = timed.map(speedOf);
console.log(
  `${ours.toFixed(2)} M nodes a second, against ${theirs.toFixed(2)}: ${(ours / theirs).toFixed(1)}x`,
);

const wins = readFens(join(data, 'losing-wins.tsv'));
const announced = await searchAll(engines, wins, 'movetime 1000');
for (const [i, { name }] of engines.entries()) {
  console.log(`${name} announces ${winsIn(announced[i])} of ${wins.length} wins`);
}

const table = join(data, 'losing-tables.tsv');
const values = readColumn(table, 'wdl');
const unwon = readFens(table).filter((_, i) => values[i] !== '2');
const falseWins = winsIn((await searchAll([tremolo], unwon, 'nodes 200000'))[0]);
console.log(`Tremolo announces ${falseWins} wins in ${unwon.length} endings that have none`);
const [memory = 0] = engines.map((engine) => engine.quit());
console.log(`It used ${memory.toFixed(0)} MB, with a hash of ${HASH_MB}`);
process.exitCode = falseWins ? 1 : 0;
