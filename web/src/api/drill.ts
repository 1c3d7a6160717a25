// The calls that keep a player's progress, and that drills ask of a study: see docs/api.md.
import type { GameFilter, LibraryGame, Tally } from './library';
import type { Move } from './types';

export interface DrillAnswer {
  card: string;
  at: number; // milliseconds since 1970; with `card`, it tells one answer from another
  right: boolean;
  line?: string; // the moves to a card that is made as it is met
}

export interface DrillSummary {
  drill: string; // its name, which is the query of its address
  title: string;
  updated: number;
}

export interface ProgressUpdate {
  puzzles?: string[];
  drill?: string;
  title?: string;
  answers?: DrillAnswer[];
}

// A turn by which games left a repertoire.
export interface Departure extends Tally {
  position: number; // its index in `fens`
  moves: (Move & { fen: string })[];
  examples: LibraryGame[]; // the latest, each with the `ply` before the turn
}

export interface DrillCalls {
  progress: [object, { puzzles: string[]; drills: DrillSummary[]; bytes: number }];
  save_progress: [ProgressUpdate, object];
  drill_answers: [{ drill: string; offset?: number }, { answers: DrillAnswer[]; more: boolean }];
  remove_drill: [{ drill: string }, object];
  // The legal moves of the first positions: at least one, and as many as take a moment.
  move_counts: [{ variant: string; fens: string[] }, { counts: number[] }];
  // `fens` are the positions from which the repertoire goes on, and `ends` those where it stops.
  departures: [
    Pick<GameFilter, 'player' | 'mine' | 'color'> & {
      variant: string;
      fens: string[];
      ends: string[];
    },
    { games: number; followed: number; departures: Departure[] },
  ];
}
