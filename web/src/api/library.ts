// The calls of the library of games: see docs/api.md.
import type { Color, Line, Move, Result } from './types';

export type Speed = 'bullet' | 'blitz' | 'rapid' | 'classical' | 'correspondence';

export interface GameFilter {
  player?: string;
  mine?: boolean; // in place of `player`: the key's own seat in the games played on this site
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
  date: string | null; // YYYY-MM-DD, or as much of it as is known
  speed: Speed | null;
  plies: number;
  ply?: number; // where it first reached the position that was asked for
  own: boolean; // the key's, which it may remove, and not the host's
  site_game?: string; // its id, if it was played on this site
  you?: Color[]; // the key's colours there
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

export interface LibrarySummary {
  games: number; // that match
  own: number; // of those
  variants: Record<string, number>;
  bytes: number; // that all the key's games take
  quota: number | null;
  shows_host: boolean;
}

export interface ImportFormat {
  compression?: 'zstd' | 'gzip' | 'bzip2' | 'xz';
  encoding?: string;
  variant?: string; // of games without that tag
  language?: string;
}

export interface ImportReport {
  bytes: number; // that the server has taken
  games: number; // that it has read
  added: number; // these two count only what is safely stored
  duplicates: number;
  refused: number;
  refusals: string[]; // the first hundred, each with its game, line and cause
  done: boolean;
  failure: string | null; // why it ended early
}

export interface LibraryCalls {
  explore: [Line & GameFilter, Exploration];
  // With `fen` or `moves`, only the games that reached that position. `from` is an earlier `next`.
  library_games: [
    Line & GameFilter & { from?: string; count?: number },
    { games: LibraryGame[]; next: string | null; total: number },
  ];
  library_game: [{ game: number }, { game: LibraryGame; pgn: string }];
  library_players: [{ prefix?: string }, { players: { name: string; games: number }[] }];
  library_summary: [Line & GameFilter, LibrarySummary];
  // A page of the games as PGN, the newest first.
  library_export: [
    Line & GameFilter & { from?: string },
    { pgn: string; games: number; next: string | null },
  ];
  library_remove: [{ games: number[] } | { matching: Line & GameFilter }, { removed: number }];
  // Send one piece at a time, until a report is `done`. A piece may also be the bytes of a POST to
  // /api/import_add/IMPORT, up to 1 MB, with the key as its bearer token.
  import_begin: [ImportFormat, { import: string }];
  import_add: [{ import: string; text: string }, ImportReport];
  import_end: [{ import: string }, ImportReport];
  // Keeps the whole games that were read. It is also the way to end a text that broke off.
  import_cancel: [{ import: string }, ImportReport];
}
