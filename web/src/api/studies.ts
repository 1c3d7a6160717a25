// The calls that keep studies: see docs/api.md.
import type { Color, PgnTree } from './types';

export interface StudySummary {
  id: string;
  name: string;
  variant: string | null; // of its first chapter
  chapter_count: number;
  updated: number;
  is_board: boolean; // the analysis board saved it by itself
  share: string | null; // the id in its read-only link
}

export interface ChapterSummary {
  id: string;
  name: string;
  rank: number; // chapters are listed by it, and then by id
  revision: number;
}

export interface Study extends StudySummary {
  is_own: boolean;
  chapters: ChapterSummary[];
}

// For each page that has edited a chapter, the number of the last of its edits that is included.
export type EditCounts = Record<string, number>;

// It needs no `san` or `fen` in its nodes, and no `parent` where that is the node before.
export type BareTree = PgnTree & { fen: string };

export interface Chapter extends ChapterSummary {
  orientation: Color;
  edits: EditCounts;
  tree: PgnTree; // with `fen` and `san`, as from read_pgn
}

export interface BareChapter {
  name: string;
  rank: number;
  orientation: Color;
  tree: BareTree;
}

export type ChapterSave = { id: string; revision: number; edits: EditCounts } & (
  BareChapter | { tree: null }
);

// In place of one item of a result.
export interface Fault {
  error: string;
  status?: number;
}

type InStudy<More = object> = { study: string } & More;

export interface StudyCalls {
  studies: [object, { studies: StudySummary[] }];
  boards: [{ offset: number; reviews?: boolean }, { boards: StudySummary[]; more: boolean }];
  study: [InStudy, Study];
  study_updated: [InStudy, { updated: number }];
  // It may answer for only the first of them. One that the study lacks is null.
  chapters: [InStudy<{ chapters: string[] }>, { chapters: (Chapter | null)[] }];
  save_chapters: [
    InStudy<{ name: string; is_board: boolean; is_review?: boolean; chapters: ChapterSave[] }>,
    { chapters: ({ revision: number } | Fault)[] },
  ];
  rename_study: [InStudy<{ name: string }>, object];
  share_study: [InStudy<{ shared: boolean }>, Study];
  delete_study: [InStudy, object];
  read_games: [
    { pgn: string; variant?: string; language?: string; number?: number },
    { games: ({ tree: BareTree; warning: string | null } | Fault)[]; more: boolean },
  ];
  read_positions: [
    { variant?: string; fens: string[] },
    { positions: ({ variant: string; fen: string } | Fault)[] },
  ];
  write_games: [{ trees: BareTree[] }, { pgn: string }];
  printable: [{ pgn: string }, { html: string }];
  describe_tree: [BareTree, PgnTree];
}

// docs/formats.md states these.
export const MAX_CHAPTERS = 1000;
export const MAX_CHAPTER_MOVES = 10_000;
export const MAX_CHAPTER_WRITERS = 32;
export const MAX_CHAPTERS_AT_ONCE = 100;
export const MAX_STUDY_NAME = 200;
