// The calls of the library of games: see docs/api.md.
import type { Color, Line, Move, Result } from './types';

export type Speed = 'bullet' | 'blitz' | 'rapid' | 'classical' | 'correspondence';

export interface GameFilter {
  player?: string;
  color?: Color; // the player's
  result?: Result | 'win' | 'loss'; // the last two are the player's
  since?: string; // YYYY-MM-DD, included
  until?: string;
  speed?: Speed;
}

export interface LibraryGame {
  id: number;
  variant: string;
  white: string;
  black: string;
  white_elo: number | null;
  black_elo: number | null;
  result: Result;
  date: string | null;
  speed: Speed | null;
  plies: number;
  ply?: number; // where it first reached the position that was asked for
}

export interface Tally {
  games: number;
  white: number;
  draws: number;
  black: number;
}

export interface Exploration extends Tally {
  moves: (Move & Tally)[]; // the most played first
}

export interface LibraryCalls {
  explore: [Line & GameFilter, Exploration];
  // With `fen` or `moves`, only the games that reached that position. `from` is an earlier `next`.
  library_games: [
    Line & GameFilter & { from?: string; count?: number },
    { games: LibraryGame[]; next: string | null },
  ];
  library_game: [{ id: number }, { game: LibraryGame; pgn: string }];
  library_players: [{ prefix?: string }, { players: { name: string; games: number }[] }];
}
