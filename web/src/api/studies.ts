// The calls that keep studies: see docs/api.md.
import type { Color, PgnTree } from './types';

export interface StudySummary {
  id: string;
  name: string;
  variant: string; // of its first chapter
  chapter_count: number;
  updated: number;
}

export interface ChapterSummary {
  id: string;
  name: string;
}

export interface Study extends StudySummary {
  is_own: boolean;
  chapters: ChapterSummary[];
}

export interface Chapter extends ChapterSummary {
  orientation: Color;
  tree: PgnTree; // with `fen` and `san`, as from read_pgn
}

export interface StudyCalls {
  studies: [object, { studies: StudySummary[] }];
  study: [{ study: string }, Study];
  chapter: [{ study: string; chapter: string }, Chapter];
}
