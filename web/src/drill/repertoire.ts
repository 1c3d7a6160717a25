// What a study teaches one colour. Every turn of the opponent's belongs to it. Of the player's own
// only the main one does, since a side variation there is often a mistake that the study explains.
import { callPatiently } from '../api/connection';
import type { Color } from '../api/types';
import { fieldsOf, removeBetterLine } from '../review/annotation';
import { textOf } from '../tree/comment';
import type { Node, Tree } from '../tree/tree';
import { moverOf, nodesTo, turnEnds } from '../tree/turns';
import { positionId } from './deck';

const DUBIOUS = 6;
const BAD_MARKS = [2, 4, DUBIOUS]; // ?, ?? and ?!
const GOOD_MARKS = [1, 3, 5]; // !, !! and !?
const COUNTED_AT_ONCE = 250;

export interface OpenChapter {
  id: string;
  name: string;
  orientation: Color;
  tree: Tree;
}

// A place in the study.
export interface Spot {
  chapter: OpenChapter;
  node: Node;
  id: string; // of its position
  followsMistake: boolean; // one of the player's own, on the way here
}

export interface StudyTurn {
  chapter: OpenChapter;
  start: Node;
  end: Node;
  outcome: string; // the id of the position after it
  kind: 'taught' | 'bad' | 'good' | 'side'; // the last two are side variations, marked or not
}

// A position with the player to move, and the turns that all chapters give there.
export interface Decision {
  id: string;
  turns: StudyTurn[];
  answers: StudyTurn[];
  isForced: boolean;
}

export interface Repertoire {
  color: Color;
  decisions: Map<string, Decision>; // in the order of the study
  spots: Spot[]; // the start of every turn on its lines, and their ends
  lineEnds: Spot[];
}

const spotAt = (chapter: OpenChapter, node: Node, followsMistake: boolean): Spot => ({
  chapter,
  node,
  id: positionId(chapter.tree.variant, node.fen),
  followsMistake,
});

// A brief search's ?! is no reason to give up a move that the author chose.
const marksOf = (node: Node): number[] =>
  node.nags?.filter((nag) => nag !== DUBIOUS || fieldsOf(node)?.nag !== String(nag)) ?? [];

function turnsAt({ chapter, node: start }: Spot): StudyTurn[] {
  const turns = turnEnds(start).map((end): StudyTurn => {
    const marks = nodesTo(end, start).flatMap(marksOf);
    const has = (some: number[]): boolean => marks.some((mark) => some.includes(mark));
    const kind = has(BAD_MARKS) ? 'bad' : has(GOOD_MARKS) ? 'good' : 'side';
    return { chapter, start, end, outcome: positionId(chapter.tree.variant, end.fen), kind };
  });
  const taught = taughtTurn(turns);
  if (taught) taught.kind = 'taught';
  return turns;
}

const hasComment = ({ start, end }: StudyTurn): boolean =>
  nodesTo(end, start).some(({ comment, preface }) => textOf(comment) || textOf(preface));

const isMain = ({ start, end }: StudyTurn): boolean =>
  nodesTo(end, start).every((node) => node.parent?.children[0] === node);

// Where the main turn is marked as bad, a variation beside it is the correction, unless it has a
// comment and no mark: that may tell of another mistake.
function taughtTurn(turns: StudyTurn[]): StudyTurn | undefined {
  const [main] = turns;
  if (!main || !isMain(main)) return undefined;
  if (main.kind !== 'bad') return main;
  return (
    turns.find(({ kind }) => kind === 'good') ??
    turns.find((turn) => turn.kind === 'side' && !hasComment(turn))
  );
}

// Notes the player's turns at the spot, and returns where the lines go on. A main turn that is
// marked as bad is no answer, but the line after it is still the study's.
function noteDecision({ decisions }: Repertoire, spot: Spot): Spot[] {
  const { chapter, id, followsMistake } = spot;
  const turns = turnsAt(spot);
  const decision = decisions.get(id) ?? { id, turns: [], answers: [], isForced: false };
  decision.turns.push(...turns);
  decisions.set(id, decision);
  const taught = turns.find(({ kind }) => kind === 'taught');
  const followed = turns.filter((turn) => turn.outcome === taught?.outcome || isMain(turn));
  return followed.map(({ end, kind }) => spotAt(chapter, end, followsMistake || kind === 'bad'));
}

function addChapter(repertoire: Repertoire, chapter: OpenChapter): void {
  const stack = [spotAt(chapter, chapter.tree.root, false)];
  for (let spot = stack.pop(); spot; spot = stack.pop()) {
    const { node, followsMistake } = spot;
    const isOwn = moverOf(node) === repertoire.color;
    // A review's better line for the opponent is the engine's, and none of the repertoire.
    if (!isOwn) for (const end of turnEnds(node)) removeBetterLine(node, end);
    const next = isOwn
      ? noteDecision(repertoire, spot)
      : turnEnds(node).map((end) => spotAt(chapter, end, followsMistake));
    repertoire.spots.push(spot);
    if (next.length === 0 && node.parent) repertoire.lineEnds.push(spot);
    stack.push(...next.reverse());
  }
}

// A series of several moves is always a choice.
async function findForced(decisions: Decision[], variant: string): Promise<void> {
  const singles = decisions.filter(
    ({ turns: [turn] }) => turn?.chapter.tree.variant === variant && turn.end.parent === turn.start,
  );
  while (singles.length > 0) {
    const fens = singles.slice(0, COUNTED_AT_ONCE).map(({ turns }) => turns[0]?.start.fen ?? '');
    const { counts } = await callPatiently('move_counts', { variant, fens });
    singles.splice(0, counts.length).forEach((single, i) => (single.isForced = counts[i] === 1));
  }
}

export const variantsOf = (chapters: OpenChapter[]): string[] => [
  ...new Set(chapters.map(({ tree }) => tree.variant)),
];

export async function repertoireOf(chapters: OpenChapter[], color: Color): Promise<Repertoire> {
  const repertoire: Repertoire = { color, decisions: new Map(), spots: [], lineEnds: [] };
  for (const chapter of chapters) addChapter(repertoire, chapter);
  const decisions = [...repertoire.decisions.values()];
  for (const decision of decisions) {
    const { turns } = decision;
    const bad = new Set(turns.filter(({ kind }) => kind === 'bad').map(({ outcome }) => outcome));
    decision.answers = turns.filter(({ kind, outcome }) => kind === 'taught' && !bad.has(outcome));
  }
  for (const variant of variantsOf(chapters)) await findForced(decisions, variant);
  return repertoire;
}
