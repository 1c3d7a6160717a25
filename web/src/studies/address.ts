// From the page's address to a chapter, and back.
//
// A line or a game is opened as a board that is saved only once it is edited. A game's board has an
// id that follows from the game, so opening the game again finds the work on it. A line's board gets
// a new id, which its address carries beside the line: to anybody else that is just the line.
import { call } from '../api/connection';
import { variantNamed } from '../api/session';
import type { Color } from '../api/types';
import { hashOf } from '../common/hash';
import { colorNamed } from '../common/notation';
import { addressOf, queryValue } from '../common/router';
import { fieldsOf, follow, graftReview } from '../review/annotation';
import { addressFor, freshTree, openAddress, openGame } from '../tree/load';
import type { Source } from '../tree/load';
import { endOf, isOnMainLine, mainLineOf, pathTo, treeFromPgn } from '../tree/tree';
import type { Node, Tree } from '../tree/tree';
import type { ChapterCopy } from './chapter-copy';
import { newId } from './drafts';
import type { StudyLabel } from './drafts';
import { commitTree } from './edits';
import { mergeNodes } from './merge';
import { asName, chapterNameIn } from './naming';
import { placeInHistory, recallPlace } from './places';
import type { Place } from './places';
import { copyOf, openCopy } from './shelf';
import { snapshotOf } from './snapshot';
import type { Snapshot } from './snapshot';
import type { StudyCopy } from './study-copy';

export const MISSING = 'There is no such study. It is private, deleted or no longer shared.';

const ID = /^[a-z\d-]{1,40}$/;
const FIRST_CHAPTER = 'first';

export interface Opening {
  study: StudyCopy;
  chapter: ChapterCopy;
  place?: Partial<Pick<Place, 'moves' | 'bottom'>>;
  game?: { game: string } | { library: string };
}

function snapshotOfSource({ tree, bottom = 'white' }: Source): Snapshot {
  const name = asName(chapterNameIn(tree.tags) ?? 'Chapter 1');
  return snapshotOf(tree, { name, rank: 0, orientation: bottom });
}

function begin(study: StudyCopy, source: Source): ChapterCopy {
  const chapter = study.chapter(FIRST_CHAPTER);
  if (!chapter.heading) chapter.begin(snapshotOfSource(source));
  return chapter;
}

const colorAsked = (): Color | undefined => colorNamed(queryValue('color'));

// `ply` counts along the main line or, in a game of the library, along the game.
function movesAsked({ chapter: { now }, game, place }: Opening): string | undefined {
  const ply = queryValue('ply');
  if (!now || !ply || !/^\d+$/.test(ply)) return place?.moves;
  const line = game && 'library' in game ? now.recorded : mainLineOf(now.root);
  return line.split(' ').slice(0, +ply).join(' ');
}

function lastChapter(study: StudyCopy, asked?: string): ChapterCopy | undefined {
  const { chapters, label } = study;
  const id = asked || recallPlace(label.id)?.chapter;
  return chapters.find((chapter) => chapter.id === id) ?? chapters[0];
}

async function openStudy(id: string, chapterId?: string): Promise<Opening> {
  const study = ID.test(id) ? await openCopy(id) : undefined;
  if (!study?.isKept) throw new Error(MISSING);
  const chapter = lastChapter(study, chapterId) ?? begin(study, { tree: await freshTree() });
  return { study, chapter };
}

const hasVerdicts = ({ root, recorded }: Tree): boolean =>
  follow(root, recorded.split(' ')).some(fieldsOf);

// Since a game was annotated it may have gone on against the computer, or been reviewed in the library.
async function openGameBoard(id: string, source: Source): Promise<Opening> {
  const study = await openCopy(id);
  const game = snapshotOfSource(source);
  if (!study.isKept) study.chapter(FIRST_CHAPTER).begin(game);
  const chapter = begin(study, source);
  const kept = await study.load(chapter);
  if (kept && (kept.recorded !== game.recorded || kept.result !== game.result)) {
    const { result, tags, recorded } = game;
    const root = mergeNodes(undefined, kept.root, game.root);
    study.edit([[chapter, { ...kept, result, tags, recorded, root }]]);
  }
  await study.prepare(chapter);
  if (chapter.tree && hasVerdicts(source.tree) && !hasVerdicts(chapter.tree)) {
    graftReview(chapter.tree.root, source.tree.root);
    commitTree(study, chapter, {});
  }
  return { study, chapter };
}

// In another library the same number is another game, so the moves are part of the board's id.
async function openLibraryGame(number: string): Promise<Opening> {
  if (!/^\d{1,15}$/.test(number)) throw new Error('The library has no such game.');
  const { game, pgn } = await call('library_game', { game: +number });
  const tree = treeFromPgn(await call('read_pgn', { pgn, variant: game.variant }));
  const id = `library-${number}-${hashOf(tree.root.fen + tree.recorded)}`;
  return {
    ...(await openGameBoard(id, { tree, bottom: colorAsked() })),
    game: { library: number },
  };
}

async function openOwnBoard(id: string): Promise<Opening | undefined> {
  const study = await openCopy(id);
  const chapter = study.isKept ? lastChapter(study) : undefined;
  const now = chapter && (await study.load(chapter));
  if (!chapter || !now) return undefined;
  const hasLine = (queryValue('fen') ?? variantNamed(now.variant).start) === now.root.fen;
  const place = { moves: queryValue('moves') ?? '' };
  return { study, chapter, place: queryValue('variant') && hasLine ? place : undefined };
}

async function openLine(): Promise<Opening> {
  const board = queryValue('board');
  const own = board && ID.test(board) && (await openOwnBoard(board));
  if (own) return own;
  if (board && !queryValue('variant')) throw new Error(MISSING);
  const { tree } = await openAddress();
  const study = copyOf(newId());
  return { study, chapter: begin(study, { tree, bottom: colorAsked() }) };
}

async function openNamed(): Promise<Opening> {
  const [, section, id = '', chapter] = location.pathname.split('/');
  const [game, library] = ['game', 'library'].map(queryValue);
  if (section === 'study') return openStudy(id, chapter);
  if (library) return openLibraryGame(library);
  if (!game) return openLine();
  return { ...(await openGameBoard(`game-${game}`, await openGame(game))), game: { game } };
}

export async function openPage(): Promise<Opening> {
  const returned = placeInHistory();
  const opening = await openNamed();
  await opening.study.prepare(opening.chapter);
  const asked = { moves: movesAsked(opening), bottom: colorAsked() };
  return { ...opening, place: returned?.chapter === opening.chapter.id ? returned : asked };
}

export const studyAddress = ({ id, isBoard }: Pick<StudyLabel, 'id' | 'isBoard'>): string =>
  isBoard ? `/analysis?board=${id}` : `/study/${id}`;

export function addressOfPlace(
  { study, game }: Opening,
  chapter: ChapterCopy,
  tree: Tree,
  node: Node,
): string {
  const { id, isBoard } = study.label;
  if (!isBoard) return `/study/${id}/${chapter.id}`;
  const moves = pathTo(node).join(' ');
  const ply = String(pathTo(node).length);
  if (game && 'game' in game) return addressOf('/analysis', game);
  if (game) {
    const isInGame = `${tree.recorded} `.startsWith(`${moves} `) || !moves;
    return addressOf('/analysis', { ...game, ply: isInGame ? ply : '', color: colorAsked() });
  }
  if (study.isKept) return `${addressFor('/analysis', tree, node)}&board=${id}`;
  // Only the address holds this line, so it keeps the moves after the cursor too.
  const end = isOnMainLine(node) ? endOf(node) : node;
  const color = chapter.now?.orientation === 'black' ? '&color=black' : '';
  return addressFor('/analysis', tree, end) + (end === node ? '' : `&ply=${ply}`) + color;
}
