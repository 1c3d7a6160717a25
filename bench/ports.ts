// The searches on which the builds for other systems are timed against the native engine.
import { median, runOnProcessor } from './measure.js';

export const NATIVE = ['build/tremolo-engine'];
export const NODES = 1_500_000;

// The commands of each search, but for its count of nodes.
export const SEARCHES = Object.entries({
  losing: 'e2e3 b7b6',
  tremendous: 'i7h9 f10g8 e11f9',
  italian: 'e2e4 e7e5 d7d5',
}).map(([variant, moves]) => ({
  variant,
  go: `setoption name UCI_Variant value ${variant}\nposition startpos moves ${moves}\ngo nodes`,
}));

const processorSeconds = ([program = '', ...args]: string[], input: string): number =>
  runOnProcessor(program, [...args, '--seed=1'], input).seconds;

// Less the start-up.
export const searchSeconds = (engine: string[], go: string): number =>
  processorSeconds(engine, `${go} ${NODES}\n`) - processorSeconds(engine, `${go} 1\n`);

export function speedText(ratios: number[], of = 'native'): string {
  const percents = ratios.map((ratio) => Math.round(100 * ratio));
  return `${median(percents)}% of ${of} speed (${percents.join(', ')})`;
}
