// Writes chapters as lichess writes a study's PGN.
import type { BareTree } from '../api/studies';
import type { Color } from '../api/types';
import { headerFor } from '../tree/tree';
import { batchLimit } from './batch';
import { bareTreeOf } from './snapshot';
import type { Snapshot } from './snapshot';
import type { StudyCopy } from './study-copy';

// The tags that every game must have, though a chapter need not.
const ROSTER = { Site: '?', Date: '????.??.??', Round: '?', White: '?', Black: '?' };

// An Event that only repeats the names follows them. A game's own is kept.
function studyTags(study: string, { name, tags }: Snapshot): Record<string, string> {
  const { Event = '?', StudyName, ChapterName } = tags;
  const isNaming = Event === '?' || Event === `${StudyName}: ${ChapterName}`;
  return { Event: isNaming ? `${study}: ${name}` : Event, StudyName: study, ChapterName: name };
}

// A board has no names. Its Orientation tag still makes it a chapter, whose comments keep their lines.
function taggedTree(study: StudyCopy, snapshot: Snapshot, bottom: Color): BareTree {
  const { isBoard, name } = study.label;
  const { result, tags } = headerFor(snapshot, snapshot.root);
  const named = isBoard ? { ...ROSTER, ...tags } : studyTags(name, snapshot);
  const Orientation = isBoard ? bottom : snapshot.orientation;
  return { ...bareTreeOf(snapshot), result, tags: { ...tags, ...named, Orientation } };
}

export async function chaptersPgn(
  study: StudyCopy,
  snapshots: Snapshot[],
  bottom: Color,
): Promise<string> {
  const waiting = snapshots.map((snapshot) => taggedTree(study, snapshot, bottom));
  let pgn = '';
  while (waiting.length > 0) {
    const fits = batchLimit();
    const end = waiting.findIndex((tree) => !fits(tree));
    const trees = waiting.splice(0, end < 0 ? waiting.length : end);
    pgn += (await study.ask('write_games', { trees })).pgn;
  }
  return pgn;
}
