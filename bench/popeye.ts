// Times Popeye on a mate of Italian progressive chess, stated as a series-mate.
import { run } from './measure.js';

export interface PopeyeTime {
  seconds: number; // the cap, if it found nothing
  mode: string | null;
}

const swapCase = (text: string): string =>
  text.replace(/[a-z]/gi, (c) => (c === c.toUpperCase() ? c.toLowerCase() : c.toUpperCase()));

// In a series-mate White moves, so Black's problems are mirrored.
function problem(fen: string, option: string): string {
  const [board = '', side, castling = '', , , moves] = fen.split(' ');
  const men = side === 'w' ? board : swapCase(board).split('/').reverse().join('/');
  const rights = side === 'w' ? castling : swapCase(castling);
  const movedRooks = Object.entries({ K: 'h1', Q: 'a1', k: 'h8', q: 'a8' })
    .filter(([right]) => !rights.includes(right))
    .map(([, square]) => square);
  return [
    'BeginProblem',
    `Forsyth ${men.replaceAll('N', 'S').replaceAll('n', 's')}`,
    `Stipulation ser-#${moves}`,
    `Option NoBoard MaxSolutions 1 ${option}`,
    movedRooks.length > 0 ? `Option NoCastling ${movedRooks.join('')}` : '',
    'EndProblem\n',
  ].join('\n');
}

// The time of its better mode. The second is broken off once it is slower than the first.
export function timePopeye(popeye: string, fen: string, capSeconds: number): PopeyeTime {
  let best: PopeyeTime = { seconds: capSeconds, mode: null };
  for (const [mode, option] of Object.entries({ normal: '', intelligent: 'Intelligent' })) {
    const { seconds, output } = run(popeye, [], problem(fen, option), best.seconds);
    if (/^ *1\..*#/m.test(output) && seconds < best.seconds) best = { seconds, mode };
  }
  return best;
}
