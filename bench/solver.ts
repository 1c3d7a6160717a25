// Times the solver from scratch, and verifies each proof. Times run from a program's start to its
// exit. The peer is run as `PEER FEN NODES`, and prints "win" if the side to move wins.
// Usage: solver.js [--parts wins,first,hard,easy-replies,hard-replies] [--data DIR] [--peer PATH]
//                  [--tables DIR] [--cap SECONDS] [--hash MB]
import { mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { ask, readFens, run, verify } from './measure.js';

const PROOFS = 'build/bench/proofs';
const PEER_NODES = 16_000_000;

const replies = (moves: string): string[] => moves.split(' ').map((move) => `e3 ${move}`);

const OPENINGS: Record<string, { lines: string[]; seconds: number }> = {
  first: { lines: ['e4', 'd4', 'd3', 'Nc3'], seconds: 60 },
  hard: { lines: ['Nf3', 'f4', 'h4'], seconds: 1200 },
  'easy-replies': { lines: replies('d5 d6 Na6 g6 f6 h6 Nf6 e5 a6 f5 h5 a5'), seconds: 1200 },
  'hard-replies': { lines: replies('Nc6 c6 b5 Nh6 g5 e6 c5 b6'), seconds: 600 },
};

interface Answer {
  verdict: string;
  nodes: number;
}

const { parts, data, peer, tables, cap, hash } = parseArgs({
  options: {
    parts: { type: 'string', default: 'wins,first' },
    data: { type: 'string' },
    peer: { type: 'string' },
    tables: { type: 'string', default: 'none' },
    cap: { type: 'string' },
    hash: { type: 'string', default: '1024' },
  },
}).values;

// A timing owes nothing to an earlier run.
const AFRESH = ['--checkpoint=none', '--store=none', '--force'];

// The two take turns, so that a noisy machine slows both alike.
function solveWins(table: string): void {
  const fens = readFens(table);
  const proof = join(PROOFS, 'win.proof');
  const total = { seconds: 0, nodes: 0, peerSeconds: 0, peerWins: 0 };
  for (const fen of fens) {
    const answer = ask<Answer>([
      'solve',
      '--fen',
      fen,
      '--threads=1',
      '--tables=none',
      ...AFRESH,
      '--proof',
      proof,
    ]);
    const checked = verify(proof, 'none');
    if (answer.verdict !== 'win' || checked.verdict !== 'win') throw new Error(`no win: ${fen}`);
    total.seconds += answer.seconds;
    total.nodes += answer.nodes;
    if (peer) {
      const { seconds, output } = run(peer, [fen, `${PEER_NODES}`]);
      total.peerSeconds += seconds;
      total.peerWins += output.startsWith('win') ? 1 : 0;
    }
  }
  console.log(
    `losing-wins.tsv: all ${fens.length} proved and verified; ` +
      `${total.seconds.toFixed(2)} s, ${total.nodes} nodes`,
  );
  if (peer) {
    console.log(
      `The peer proves ${total.peerWins} in ${total.peerSeconds.toFixed(2)} s; ` +
        `Tremolo is ${(total.peerSeconds / total.seconds).toFixed(1)}x as fast`,
    );
  }
}

function solveOpening(moves: string, seconds: number): void {
  const proof = join(PROOFS, `${moves.replace(' ', '-')}.proof`);
  const limits = [`--time=${cap ?? seconds}`, `--hash=${hash}`, `--tables=${tables}`];
  const answer = ask<Answer>(['solve', '--moves', moves, '--proof', proof, ...limits, ...AFRESH]);
  const cells = [`1. ${moves}`, answer.verdict, answer.seconds.toFixed(2), answer.nodes];
  if (answer.verdict !== 'unknown') {
    const checked = verify(proof, tables);
    cells.push(checked.nodes, statSync(proof).size, checked.seconds.toFixed(2));
  }
  console.log(`| ${cells.join(' | ')} |`);
}

mkdirSync(PROOFS, { recursive: true });
for (const part of parts.split(',')) {
  const openings = OPENINGS[part];
  if (openings) {
    console.log('| Moves | Verdict | Seconds | Nodes | Proof nodes | Bytes | Seconds to verify |');
    for (const moves of openings.lines) solveOpening(moves, openings.seconds);
  } else if (part === 'wins' && data) {
    solveWins(join(data, 'losing-wins.tsv'));
  } else {
    console.error(`the parts are wins, which needs --data, ${Object.keys(OPENINGS).join(', ')}`);
    process.exit(2);
  }
}
