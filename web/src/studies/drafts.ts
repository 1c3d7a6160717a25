// Edits that the server has not acknowledged. They are written to localStorage at once, so that a
// reload or a closed tab loses none, and the next page that finds them takes them over.
import type { BareChapter, EditCounts } from '../api/studies';
import { recall, remember, rememberedNames, tryToRemember } from '../common/storage';

const PREFIX = 'study-draft-1 '; // with the version of the format

// Ids that need only be unique.
export const newId = (): string =>
  Array.from(crypto.getRandomValues(new Uint8Array(10)), (byte) => (byte % 36).toString(36)).join(
    '',
  );

// This page, as the author of edits.
export const WRITER = newId();

// What is known of a study without asking the server.
export interface StudyLabel {
  key: string;
  id: string;
  name: string;
  isBoard: boolean;
  isReview?: boolean; // a game's board that has no edit but its review
  isOwn: boolean; // a reader's edits are never sent
}

export interface Draft {
  study: StudyLabel;
  chapter: string;
  writer: string;
  edits: EditCounts;
  base: BareChapter | null; // as the server last had it
  now: BareChapter | null;
  sent?: { count: number; chapter: BareChapter | null }; // a save whose answer has not come
}

type DraftName = Pick<Draft, 'study' | 'chapter' | 'writer'>;

const nameOf = ({ study, chapter, writer }: DraftName): string =>
  `${PREFIX}${study.id} ${chapter} ${writer}`;

// Returns whether the browser has kept it.
export const keepDraft = (draft: Draft): boolean => tryToRemember(nameOf(draft), draft);

export const dropDraft = (draft: DraftName): void => remember(nameOf(draft), undefined);

// Its writer may still be open in another tab, and have added to it.
export function dropDraftIfUnchanged(draft: Draft): void {
  const { writer, edits } = draft;
  if (recall<Draft>(nameOf(draft))?.edits[writer] === edits[writer]) dropDraft(draft);
}

// Those of one study, or of all.
export const findDrafts = (study?: string): Draft[] =>
  rememberedNames(study ? `${PREFIX}${study} ` : PREFIX).flatMap(
    (name) => recall<Draft>(name) ?? [],
  );
