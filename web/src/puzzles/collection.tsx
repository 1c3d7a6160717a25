// The puzzles that come with the site, which of them the player has solved, and what both kinds
// of puzzle show.
import type { JSX } from 'preact';
import { readPieces, roleOf } from '../common/notation';
import { Store, useStore } from '../common/storage';
import { currentKey, loadProgress, saveProgress } from '../drill/progress';
import { shown, wasShown } from './effort';

export interface Puzzle {
  id: string;
  variant: string;
  grade: number;
  fen: string;
  moves: string[];
  // In Losing Chess, for each of the winner's turns: the other winning moves, and those not settled.
  also?: string[][];
  unsettled?: string[][];
  // In a mate in two series, the series that follow `moves`.
  defence?: string[];
  mate?: string[];
  retired?: boolean; // it opens only by its id
}

// `grade` is the puzzle's own, or TWO_SERIES.
export type PuzzleGroup = Pick<Puzzle, 'variant' | 'grade'>;

// From grade 1. The mates in two series follow as a group of their own.
export const GRADES = ['Easy', 'Medium', 'Hard', 'Expert'];
export const TWO_SERIES = GRADES.length + 1;

export function groupOf({ variant, grade, defence }: Puzzle): PuzzleGroup {
  return { variant, grade: defence ? TWO_SERIES : grade };
}

export const solved = new Store(new Set<string>());

export async function loadSolved(): Promise<void> {
  const key = currentKey();
  const { puzzles } = await loadProgress();
  if (key === currentKey()) solved.set(new Set(puzzles));
}

export function markSolved(id: string): void {
  solved.set(new Set([...solved.value, id]));
  saveProgress({ puzzles: [id] });
}

export async function loadPuzzles(): Promise<Puzzle[]> {
  const response = await fetch('/puzzles.jsonl');
  if (!response.ok) throw new Error('The puzzles could not be loaded.');
  const [, ...lines] = (await response.text()).trim().split('\n');
  return lines.map((line) => JSON.parse(line) as Puzzle);
}

export function puzzlesIn(puzzles: Puzzle[], { variant, grade }: PuzzleGroup): Puzzle[] {
  return puzzles.filter(
    (puzzle) => !puzzle.retired && puzzle.variant === variant && groupOf(puzzle).grade === grade,
  );
}

export const isDone = ({ id }: Puzzle): boolean => solved.value.has(id) || shown.value.has(id);

export function firstUnsolved(puzzles: Puzzle[]): Puzzle | undefined {
  return puzzles.find((puzzle) => !isDone(puzzle)) ?? puzzles[0];
}

// The set runs from easy to hard, so the end of a grade leads to the next.
export function puzzleAfter(puzzles: Puzzle[], current: Puzzle): Puzzle | undefined {
  const ofGame = puzzles.filter(({ variant, retired }) => variant === current.variant && !retired);
  const place = ofGame.indexOf(current);
  if (place < 0) return firstUnsolved(puzzlesIn(puzzles, groupOf(current)));
  return firstUnsolved([...ofGame.slice(place + 1), ...ofGame.slice(0, place)]);
}

interface LinksProps {
  puzzle: Puzzle;
  study: string; // the address at which to study the current position
  label: string;
}

export function PuzzleLinks({ puzzle, study, label }: LinksProps): JSX.Element {
  return (
    <small>
      <a href={study}>{label}</a> · <a href={`/puzzles/${puzzle.id}`}>Link to this puzzle</a> ·{' '}
      <a href={`/learn/${puzzle.variant}`}>Rules</a>
    </small>
  );
}

export function ShownNote({ puzzle: { id } }: { puzzle: Puzzle }): JSX.Element | null {
  if (useStore(solved).has(id) || !wasShown(id)) return null;
  return <small>You have seen the solution. After a day this puzzle can count again.</small>;
}

export function pieceText(fen: string, square: string): string {
  return `the ${roleOf(readPieces(fen).get(square) ?? '')} on ${square}`;
}
