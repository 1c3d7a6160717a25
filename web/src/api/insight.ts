// The calls that review a player's games in the library: see docs/api.md.
import type { GameFilter, LibraryGame } from './library';
import type { Color, Line, Move, Verdict } from './types';

// A marked turn of a reviewed game.
export interface Mistake {
  game: LibraryGame;
  ply: number; // the moves before the turn
  line: Line & { fen: string; moves: string[] }; // from the game's start up to the turn
  fen: string; // before the turn
  played: Move[];
  better: Move[]; // empty if the engine has none to offer
  mark: 'inaccuracy' | 'mistake' | 'blunder';
  before: Verdict; // for the side that played it
  after: Verdict;
  throws_win: boolean;
}

export interface Score {
  games: number; // that have a result
  wins: number;
  draws: number;
  losses: number;
}

export interface CostlyOpening extends Score {
  color: Color; // the player's
  line: Line & { fen: string; moves: string[] };
  san: string[];
  fen: string; // after the line
  cost: number; // the points by which the score falls short of the average with that colour
  thrown_wins: number; // in its games
}

// Of the newest 20,000 games that match. The marks are the player's, in the reviewed games.
export interface Insight {
  games: number;
  reviewed: number;
  white: Score;
  black: Score;
  inaccuracies: number;
  mistakes: number;
  blunders: number;
  thrown_wins: number;
  openings: CostlyOpening[];
}

export interface InsightCalls {
  insight: [Line & GameFilter, Insight];
  // The player's, the newest game first. `from` is an earlier `next`.
  mistakes: [
    Line & GameFilter & { thrown_wins?: boolean; from?: string },
    { mistakes: Mistake[]; next: string | null },
  ];
  // The games that match and have no review become the key's queue, the newest `count` of them if
  // that is given. The server works through it in the background, also after a restart.
  reviews_start: [Line & GameFilter & { count?: number }, { queued: number }];
  reviews_stop: [object, { queued: number }];
  reviews_queued: [object, { queued: number }];
}
