// Names for studies, chapters and boards that the user has not named.
import { MAX_STUDY_NAME } from '../api/studies';
import { fenFields } from '../common/notation';
import { wellFormed } from './snapshot';
import type { Snapshot } from './snapshot';

const NAMING_MOVES = 8;

type Tags = Record<string, string>;

export const asName = (text: string): string =>
  [...wellFormed(text.replace(/[\r\n]+/g, ' ').trim())].slice(0, MAX_STUDY_NAME).join('');

const given = (tag?: string): string | undefined => (tag !== '?' && tag?.trim()) || undefined;

function gameName({ White, Black, Event }: Tags): string | undefined {
  const players = [given(White), given(Black)];
  return players.some(Boolean) ? players.map((name) => name ?? '?').join(' – ') : given(Event);
}

// lichess's older exports have both names only in the Event tag.
function eventParts({ Site, Event = '' }: Tags): string[] {
  return Site?.includes('lichess.org/study/') ? (/^(.+?): (.+)$/.exec(Event)?.slice(1) ?? []) : [];
}

export const studyNameIn = (tags: Tags): string | undefined =>
  given(tags.StudyName) ?? eventParts(tags)[0];

export const chapterNameIn = (tags: Tags): string | undefined =>
  given(tags.ChapterName) ?? eventParts(tags)[1] ?? gameName(tags);

function firstMoves({ root }: Snapshot): string {
  const words = [];
  let number = 0;
  for (
    let node = root, next;
    (next = node.children[0]) && words.length < NAMING_MOVES;
    node = next
  ) {
    const now = node.fen ? fenFields(node.fen).number : number;
    words.push((now === number ? '' : `${now}. `) + (next.san ?? next.uci));
    number = now;
  }
  return words.join(' ');
}

export const boardName = (snapshot: Snapshot): string =>
  asName(chapterNameIn(snapshot.tags) ?? (firstMoves(snapshot) || 'A position'));
