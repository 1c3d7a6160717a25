// A lesson on the rules, and what its exercises are made of. The learner has White.
import type { JSX } from 'preact';
import type { Position } from '../api/types';
import { readPieces } from '../common/notation';

export interface Exercise {
  task: string;
  solution: string; // White's moves
  isSolved: (position: Position) => boolean;
  // Of a try that has ended in this position, unsolved. It follows the moves and "fails:". An exercise
  // that every legal move solves has none.
  whyNot?: (end: Position) => string;
  moral?: string; // what the solution shows, where the board does not
}

export interface Lesson {
  title: string;
  text: JSX.Element;
  fen?: string; // the variant's start if not given
  exercise?: Exercise;
}

export const wins = (position: Position): boolean => position.result === '1-0';

export const squaresOf = (letter: string, { fen }: Position): string[] =>
  [...readPieces(fen)].filter(([, man]) => man === letter).map(([square]) => square);

export const holds = (letter: string) => (position: Position) =>
  squaresOf(letter, position).length > 0;

const anyOf = new Intl.ListFormat('en-GB', { type: 'disjunction' });
const allOf = new Intl.ListFormat('en-GB');
const MOST_REPLIES_NAMED = 3;

export function repliesText({ legal }: Position): string {
  const named = anyOf.format(legal.slice(0, MOST_REPLIES_NAMED).map(({ san }) => san));
  return legal.length > MOST_REPLIES_NAMED ? `${named}, among others` : named;
}

export function whyNoCheck({ reason }: Position): string {
  return reason === 'stalemate'
    ? 'Black has no move but is not in check, which is a draw'
    : 'your series is over, and Black is not in check';
}

export const whyNoMate = (end: Position): string =>
  end.check ? `Black gets out of check with ${repliesText(end)}` : whyNoCheck(end);

export function knightsLeft(end: Position): string {
  const squares = squaresOf('n', end);
  return `the knight${squares.length > 1 ? 's' : ''} on ${allOf.format(squares)}`;
}
