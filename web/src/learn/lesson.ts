// What a lesson is, and the goals that exercises share.
import type { JSX } from 'preact';
import type { Position } from '../api/types';
import { readPieces } from '../common/notation';

export interface Exercise {
  task: string;
  solution: string; // White's moves; a reply is played whenever it is forced
  isSolved: (position: Position) => boolean;
}

export interface Lesson {
  title: string;
  text: JSX.Element;
  fen?: string; // the variant's start if not given
  exercise?: Exercise;
}

export const wins = (position: Position): boolean => position.result === '1-0';
export const holds = (letter: string) => (position: Position) =>
  [...readPieces(position.fen).values()].includes(letter);
