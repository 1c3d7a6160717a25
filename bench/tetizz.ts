// A UCI bridge to tetizz/progressive, a Scottish engine, for `tremolo match --movetime`.
// Usage: tetizz.js PYTHON, an interpreter in which that package is installed with its C++ kernels.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { run, TREMOLO } from './measure.js';

// The peer searches as in its own play mode: on one thread, with its profile's branch cap and its
// cache of mate proofs, and as deep as the time allows. It is told of no quiet series, since near
// that draw it stops searching and asks for an arbiter.
const SEARCHER = `
import json, sys, chess
from scottish_progressive import _native_eval, _native_mate
from scottish_progressive.mate_proof_cache import MateProofCache
from scottish_progressive.model import ProgressiveState
from scottish_progressive.profiles import baseline_profile
from scottish_progressive.search import SearchLimits, analyze

cap, proofs = baseline_profile().recommended_branch_cap, MateProofCache(None)
print("ready", flush=True)
for line in sys.stdin:
    fen, series, passed, seconds = json.loads(line)
    state = ProgressiveState.from_fen(fen, series, ep_targets=map(chess.parse_square, passed))
    def search(depth, seconds):
        limits = SearchLimits(depth, cap, seconds, collect_all_root_scores=False)
        return analyze(state, limits, mate_proof_cache=proofs).best_series
    best = search(8, seconds) or search(1, None)
    print(",".join(best.moves) if best else "(none)", flush=True)
`;

function fail(message: string): never {
  console.error(`tetizz.js: ${message}`);
  process.exit(1);
}

const peer = spawn(process.argv[2] ?? fail('name a Python interpreter'), ['-c', SEARCHER], {
  stdio: ['pipe', 'pipe', 'inherit'],
}).on('error', (error) => fail(error.message));
const peerLines = createInterface({ input: peer.stdout })[Symbol.asyncIterator]();

async function hearPeer(): Promise<string> {
  const line = await peerLines.next();
  return line.done ? fail('the peer has ended') : line.value;
}

function fenAfter(position: string): string {
  const [start = '', moves = ''] = position.split(' moves ');
  const fen = start.split(' fen ')[1];
  const args = ['show', '--json', '--variant=scottish', `--moves=${moves}`];
  const shown = run(TREMOLO, fen ? [...args, `--fen=${fen}`] : args).output;
  return (JSON.parse(shown) as { fen: string }).fen;
}

// The peer gets the whole time. The bridge's own work comes out of the match's grace.
function askPeer(position: string, go: string): Promise<string> {
  const [board, side, castling, passed = '', , series, played] = fenAfter(position).split(' ');
  if (played) fail('the peer cannot begin inside a series');
  const milliseconds = /movetime (\d+)/.exec(go)?.[1] ?? fail('only movetime is understood');
  const fen = `${board} ${side} ${castling} - 0 1`;
  const request = [
    fen,
    Number(series),
    passed.match(/[a-h]\d/g) ?? [],
    Number(milliseconds) / 1000,
  ];
  peer.stdin.write(`${JSON.stringify(request)}\n`);
  return hearPeer();
}

await hearPeer();
let position = 'position startpos';
for await (const line of createInterface({ input: process.stdin })) {
  if (line === 'quit') break;
  if (line === 'isready') console.log('readyok');
  if (line.startsWith('position ')) position = line;
  if (line.startsWith('go')) console.log(`bestmove ${await askPeer(position, line)}`);
  if (line === 'uci') {
    console.log('id name tetizz/progressive');
    console.log('option name UCI_Variant type combo default scottish var scottish\nuciok');
  }
}
peer.stdin.end();
