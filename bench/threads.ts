// Compares the nodes that one thread and two search in the same time, along a game of self-play.
// Usage: node threads.js VARIANT
import { ask } from './measure.js';

interface Analysis {
  moves: string[];
  mate: number | null;
  nodes: number;
}

const SECONDS = 0.5;
const POSITIONS = 24;
const variant = process.argv[2] ?? 'tremendous';

function analyse(moves: string[], ...flags: string[]): Analysis {
  return ask<Analysis>(['analyse', `--variant=${variant}`, `--moves=${moves.join(' ')}`, ...flags]);
}

// A search that finds the end stops early, so a new game begins there.
const totals = { one: 0, two: 0 };
let moves: string[] = [];
for (let seed = 0, measured = 0; measured < POSITIONS; seed++) {
  const one = analyse(moves, `--time=${SECONDS}`, `--seed=${seed}`, '--threads=1');
  const two = analyse(moves, `--time=${SECONDS}`, `--seed=${seed}`, '--threads=2');
  if (one.mate !== null || two.mate !== null || one.moves.length === 0) {
    moves = [];
    continue;
  }
  totals.one += one.nodes;
  totals.two += two.nodes;
  moves.push(...one.moves);
  measured++;
}
const speed = (totals.one / POSITIONS / SECONDS / 1e6).toFixed(2);
console.log(
  `${variant}: ${speed} M nodes a second on one thread, and ${(totals.two / totals.one).toFixed(2)}x as many on two`,
);
