// The calls that review a player's games in the library: see docs/api.md.
import type { LibraryGame } from './library';
import type { Line, Move, Verdict } from './types';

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

export interface InsightCalls {
  // The player's, the newest game first. `from` is an earlier `next`.
  mistakes: [
    { player: string; variant?: string; thrown_wins?: boolean; from?: string },
    { mistakes: Mistake[]; next: string | null },
  ];
}
