// What the analysis board has open: a study, or an unsaved board. It owns the tree, so that every
// edit is kept and can be undone.
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { call } from '../api/connection';
import type { Color } from '../api/types';
import { useAnswer, useLoaded } from '../common/hooks';
import { opposite } from '../common/notation';
import { useKeptAddress } from '../common/router';
import { Store, useStore } from '../common/storage';
import { announce } from '../common/widgets';
import { hasReview } from '../review/turns';
import { endOf, nodeAt, pathTo } from '../tree/tree';
import type { Node, Tree } from '../tree/tree';
import { useCursor } from '../tree/use-cursor';
import type { Cursor } from '../tree/use-cursor';
import { MISSING, addressOfPlace, openPage } from './address';
import type { Opening } from './address';
import type { ChapterCopy } from './chapter-copy';
import { commitTree, retrace } from './edits';
import { recallPlace, rememberPlace } from './places';
import type { Place } from './places';
import type { StudyCopy } from './study-copy';
import type { Step } from './undo';

const POLL_MS = 1000;

export interface Notebook {
  tree: Tree; // of the open chapter: another object only for another chapter
  cursor: Cursor; // its `play` is an edit, and it never rests on a node that is gone
  revision: number; // grows with every change to the tree, also by undo or from another tab
  bottom: Color;
  flip: () => void;
  wantsReview: boolean; // a game that was opened to be reviewed, and has no review yet
  // Makes `change`, which alters the tree in place, as one step of undo. Edits in a row with the
  // same `group`, such as the keystrokes of a comment, are undone together.
  edit: (change: () => void, group?: string) => void;
  undo?: () => void;
  redo?: () => void;
  study: StudyCopy;
  chapter: ChapterCopy;
  open: (chapter: ChapterCopy) => void;
  failure?: string; // why the chapter that was asked for is not shown
}

// Stand in while the page is on its way, as hooks cannot be skipped.
const NO_CHANGES = new Store(0);
const NO_TREE = { root: { fen: '', children: [] as Node[] } } as Tree;

// Shows what other tabs and devices do to the study.
function useFollowed(opening: Opening | undefined): void {
  const study = opening?.study;
  useStore(study?.changes ?? NO_CHANGES);
  useEffect(() => {
    if (!study) return;
    let isAsking = false;
    const poll = async (): Promise<void> => {
      // Another tab can begin a game's board, but not that of a line, whose id is new.
      if (isAsking || document.hidden || !(study.isKept || opening.game)) return;
      isAsking = true;
      await call('study_updated', { study: study.label.id })
        .then(({ updated }) => (updated === study.updated ? undefined : study.refresh()))
        .catch(() => undefined); // the next poll tries again
      isAsking = false;
    };
    const timer = setInterval(() => void poll(), POLL_MS);
    study.viewers++;
    return () => {
      clearInterval(timer);
      study.viewers--;
    };
  }, [study]);
}

interface Shown {
  chapter: ChapterCopy;
  tree: Tree;
}

interface ChapterChoice extends Partial<Shown> {
  open: (chapter: ChapterCopy) => void;
  failure?: string;
}

// A chapter stays in view until the next is ready. One that is deleted gives way to its neighbour.
function useChapter(opening: Opening | undefined): ChapterChoice {
  const [chosen, open] = useState<ChapterCopy>();
  const shown = useRef<Shown>();
  const index = useRef(0);
  const chapters = opening?.study.chapters ?? [];
  const asked = chosen ?? opening?.chapter;
  const wanted = asked?.heading ? asked : (chapters[index.current] ?? chapters.at(-1));
  index.current = wanted ? chapters.indexOf(wanted) : 0;
  const { error } = useAnswer(
    () => (wanted && !wanted.tree ? opening?.study.prepare(wanted) : undefined),
    [wanted, wanted?.tree],
  );
  if (!wanted) shown.current = undefined;
  else if (wanted.tree) shown.current = { chapter: wanted, tree: wanted.tree };
  return { ...shown.current, open, failure: error };
}

const movesOf = (line: string): string[] => (line ? line.split(' ') : []);

// Where the cursor and the board's sides begin in a chapter.
function arrivalIn(opening: Opening, chapter: ChapterCopy): Opening['place'] {
  const last = recallPlace(opening.study.label.id, chapter.id);
  const asked = opening.chapter === chapter ? opening.place : undefined;
  opening.place = undefined; // it is for the first chapter alone, and only once
  return { moves: asked?.moves ?? last?.moves, bottom: asked?.bottom ?? last?.bottom };
}

const placeOf = ({ study, chapter, cursor, bottom }: Notebook): Place => ({
  study: study.label.id,
  chapter: chapter.id,
  moves: pathTo(cursor.node).join(' '),
  bottom: bottom === chapter.now?.orientation ? undefined : bottom,
});

function usePlaceKept(opening: Opening | undefined, notebook: Notebook | undefined): void {
  const place = notebook && placeOf(notebook);
  const state = JSON.stringify(place);
  const isLasting = opening?.study.isKept || !!opening?.game;
  useKeptAddress(
    opening &&
      notebook &&
      addressOfPlace(opening, notebook.chapter, notebook.tree, notebook.cursor.node),
    state,
  );
  useLayoutEffect(
    () => (place && isLasting ? rememberPlace(place) : undefined),
    [state, isLasting],
  );
}

function useRevision(chapter: ChapterCopy | undefined): number {
  const count = useRef(0);
  return useMemo(() => ++count.current, [chapter?.now]);
}

// Undo and redo go to where the edit was made.
function undoing(notebook: Notebook, towards: 'before' | 'after'): (() => void) | undefined {
  const { study, chapter, tree, cursor, open } = notebook;
  if (!study.history[towards === 'before' ? 'done' : 'undone'][0]) return undefined;
  return () => {
    const step = retrace(study, towards);
    const changed = step?.changes.find((change) => change.chapter.now)?.chapter;
    const moves = step?.paths?.[towards];
    if (changed === chapter && moves) cursor.go(nodeAt(tree.root, moves));
    else if (changed && changed !== chapter) {
      if (moves)
        rememberPlace({ study: study.label.id, chapter: changed.id, moves: moves.join(' ') });
      open(changed);
    }
    announce(towards === 'before' ? 'Undone' : 'Redone');
  };
}

function startIn(tree: Tree, arrival: Opening['place'], study?: StudyCopy): Node {
  if (arrival?.moves !== undefined) return nodeAt(tree.root, movesOf(arrival.moves));
  return study?.label.isBoard ? endOf(tree.root) : tree.root;
}

// A flip lasts for one chapter, and until its orientation is changed.
function useBottom(tree: Tree, orientation: Color, arrived?: Color): [Color, () => void] {
  const first = useMemo(() => orientation, [tree]);
  const [flipped, setFlipped] = useState<{ tree: Tree; orientation: Color; bottom: Color }>();
  const isFlipped = flipped?.tree === tree && flipped.orientation === orientation;
  const bottom = isFlipped ? flipped.bottom : (first === orientation && arrived) || orientation;
  return [bottom, () => setFlipped({ tree, orientation, bottom: opposite(bottom) })];
}

// Opens what the page's address names.
export function useNotebook(): { notebook?: Notebook; error?: string } {
  const { value: opening, error } = useLoaded(openPage);
  const study = opening?.study;
  useFollowed(opening);
  const { chapter, tree = NO_TREE, open, failure } = useChapter(opening);
  const arrival = useMemo(() => opening && chapter && arrivalIn(opening, chapter), [tree]);
  const isGame = !!opening?.game && 'game' in opening.game && !!study?.label.isBoard;
  const wantsReview = useMemo(() => isGame && !hasReview(tree), [tree]);
  const commit = (step: Partial<Step>): void =>
    study && chapter && commitTree(study, chapter, step);
  const cursor = useCursor(tree, {
    start: () => startIn(tree, arrival, study),
    onPlayed: (node) =>
      commit({ paths: { before: pathTo(node).slice(0, -1), after: pathTo(node) } }),
  });
  const edit = (change: () => void, group?: string): void => {
    const path = pathTo(cursor.node);
    change();
    commit({ group: group && [group, ...path].join(' '), paths: { before: path, after: path } });
  };
  const [bottom, flip] = useBottom(tree, chapter?.now?.orientation ?? 'white', arrival?.bottom);
  const revision = useRevision(chapter);
  const parts = { tree, cursor, revision, bottom, flip, wantsReview, edit, open, failure };
  const notebook = study && chapter && { ...parts, study, chapter };
  usePlaceKept(opening, notebook);
  if (!notebook) return { error: error ?? (study && !study.chapters[0] ? MISSING : failure) };
  const [undo, redo] = [undoing(notebook, 'before'), undoing(notebook, 'after')];
  return { notebook: { ...notebook, undo, redo } };
}
