import type { JSX } from 'preact';
import type { Puzzle } from './collection';

interface Props {
  puzzle: Puzzle;
  study: string; // the address at which to study the current position
  label: string;
}

export function PuzzleLinks({ puzzle, study, label }: Props): JSX.Element {
  return (
    <small>
      <a href={study}>{label}</a> · <a href={`/puzzles/${puzzle.id}`}>Link to this puzzle</a> ·{' '}
      <a href={`/learn/${puzzle.variant}`}>Rules</a>
    </small>
  );
}
