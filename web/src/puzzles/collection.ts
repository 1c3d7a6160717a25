// The puzzles that come with the site, and which of them this browser has solved.
import { recall, remember } from '../common/storage';
import { Store } from '../common/store';

export interface Puzzle {
  id: string;
  variant: string;
  grade: number;
  fen: string;
  moves: string[];
  // In Losing Chess, for each of the winner's turns: the other winning moves, and those not settled.
  also?: string[][];
  unsettled?: string[][];
}

export type Shelf = Pick<Puzzle, 'variant' | 'grade'>;

// From grade 1.
export const GRADES = ['Easy', 'Medium', 'Hard', 'Expert'];

const recallSolved = (): string[] => recall<string[]>('solved puzzles') ?? [];

export const solved = new Store(new Set(recallSolved()));

// Another tab may have solved some meanwhile.
export function markSolved(id: string): void {
  solved.set(new Set([...solved.value, ...recallSolved(), id]));
  remember('solved puzzles', [...solved.value]);
}

export async function loadPuzzles(): Promise<Puzzle[]> {
  const response = await fetch('/puzzles.jsonl');
  if (!response.ok) throw new Error('The puzzles could not be loaded.');
  const [, ...lines] = (await response.text()).trim().split('\n');
  return lines.map((line) => JSON.parse(line) as Puzzle);
}

export function puzzlesOn(puzzles: Puzzle[], { variant, grade }: Shelf): Puzzle[] {
  return puzzles.filter((puzzle) => puzzle.variant === variant && puzzle.grade === grade);
}

export function firstUnsolved(puzzles: Puzzle[]): Puzzle | undefined {
  return puzzles.find((puzzle) => !solved.value.has(puzzle.id)) ?? puzzles[0];
}

// The set runs from easy to hard, so the end of a grade leads to the next.
export function puzzleAfter(puzzles: Puzzle[], current: Puzzle): Puzzle | undefined {
  const ofGame = puzzles.filter((puzzle) => puzzle.variant === current.variant);
  const place = ofGame.indexOf(current);
  return firstUnsolved([...ofGame.slice(place + 1), ...ofGame.slice(0, place)]);
}
