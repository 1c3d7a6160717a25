// What follows from the server's objects.
import type { Position, Summary } from './types';

export const movesLeft = ({ number, played }: Position): number => number - played;

// Undefined in a game between people.
export const engineLevel = ({ players: { white, black } }: Summary): number | undefined =>
  white?.level ?? black?.level ?? undefined;
