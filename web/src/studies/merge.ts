// The three-way merge of two versions of a chapter, `mine` and `theirs`, that both come from `base`.
// Nodes are matched by their path of moves. What one side has changed is taken from that side; where
// both have changed a comment, both texts survive; and an edit beats a deletion.
//
// Undo is the same merge: with the chapter after an edit as the base, and the one before it as
// theirs, it takes back that edit and leaves all later ones.
import type { Notes } from '../api/types';
import { commandsOf, commentOf, textOf } from '../tree/comment';
import { MAX_NAGS } from '../tree/glyphs';
import { areSame, bareChapterOf, childOf, fold, haveSameNotes, notesOf } from './snapshot';
import type { FrozenNode, Snapshot } from './snapshot';

// The commands whose values are lists: arrows and circles.
const LIST_COMMANDS = ['cal', 'csl'];

const mergeValues = <T>(base: T, mine: T, theirs: T): T => (mine === base ? theirs : mine);

// Theirs, without what mine has dropped, and then what mine has added.
function mergeLists<T>(base: T[] = [], mine: T[] = [], theirs: T[] = []): T[] {
  if (areSame(base, theirs)) return mine;
  const [inBase, inMine, inTheirs] = [new Set(base), new Set(mine), new Set(theirs)];
  return [
    ...theirs.filter((item) => inMine.has(item) || !inBase.has(item)),
    ...mine.filter((item) => !inBase.has(item) && !inTheirs.has(item)),
  ];
}

type Three<T> = [base: T, mine: T, theirs: T];

const each = <T, U>(three: Three<T>, change: (item: T) => U): Three<U> =>
  three.map(change) as Three<U>;

const mergeParts = (texts: Three<string | undefined>, separator: string): string =>
  mergeLists(...each(texts, (text) => (text ? text.split(separator) : []))).join(separator);

type Fields = Record<string, string>;

function mergeFields(
  fields: Three<Fields>,
  merge: (values: Three<string | undefined>, name: string) => string | undefined,
): [string, string][] {
  const maps = each(fields, (object) => new Map(Object.entries(object)));
  return [...new Set([...maps[2].keys(), ...maps[1].keys()])].flatMap((name) => {
    const value = merge(
      each(maps, (map) => map.get(name)),
      name,
    );
    return value === undefined ? [] : [[name, value]];
  });
}

function mergeComments(...comments: Three<string | undefined>): string | undefined {
  const [base, mine, theirs] = comments;
  if (mine === base || theirs === base || mine === theirs) return mergeValues(base, mine, theirs);
  const commands = mergeFields(
    each(comments, (comment) => Object.fromEntries(commandsOf(comment))),
    (values, name) =>
      LIST_COMMANDS.includes(name) ? mergeParts(values, ',') || undefined : mergeValues(...values),
  );
  return commentOf(mergeParts(each(comments, textOf), '\n').trim(), commands);
}

const mergeNotes = (...notes: Three<Notes>): Notes =>
  notesOf({
    comment: mergeComments(...each(notes, ({ comment }) => comment)),
    preface: mergeComments(...each(notes, ({ preface }) => preface)),
    nags: mergeLists(...each(notes, ({ nags }) => nags)).slice(0, MAX_NAGS),
    clock: mergeValues(...each(notes, ({ clock }) => clock)),
  });

type Versions = Three<FrozenNode | undefined>;

// The moves of both sides. Their order is mine if I have reordered them, and otherwise theirs.
function movesOf(versions: Versions): (string | undefined)[] {
  const [base, mine, theirs] = each(versions, (node) => node?.children.map(({ uci }) => uci) ?? []);
  const unmoved = new Set([...base.filter((uci) => mine.includes(uci)), ...mine]);
  const leads = !areSame(mine, [...unmoved]) || (!!versions[0] && !versions[2]);
  return [...new Set(leads ? [...mine, ...theirs] : [...theirs, ...mine])];
}

// Where one side has not touched a whole branch, the other side's is the answer.
const isSettled = ([base, mine, theirs]: Versions): boolean => mine === base || theirs === base;

function mergeNode(versions: Versions, below: (FrozenNode | undefined)[]): FrozenNode | undefined {
  if (isSettled(versions)) return mergeValues(...versions);
  const [base, mine, theirs] = versions;
  const children = below.filter((child) => !!child);
  if (mine && theirs) {
    const { uci, san, fen } = theirs.fen ? theirs : mine;
    return { uci, san, fen, ...mergeNotes(base ?? {}, mine, theirs), children };
  }
  // One side has deleted it. It stays if the other has worked on it, or on a move after it.
  const kept = mine ?? theirs;
  const isWorkedOn = kept && base && (children.length > 0 || !haveSameNotes(kept, base));
  return isWorkedOn ? { ...kept, children } : undefined;
}

export function mergeNodes(...roots: [FrozenNode | undefined, FrozenNode, FrozenNode]): FrozenNode {
  const childrenOf = (versions: Versions): Versions[] =>
    isSettled(versions)
      ? []
      : movesOf(versions).map((uci) => each(versions, (node) => childOf(node, uci)));
  return fold<Versions, FrozenNode | undefined>(roots, childrenOf, mergeNode) as FrozenNode;
}

const areEqual = (a: Snapshot, b: Snapshot): boolean =>
  a === b || JSON.stringify(bareChapterOf(a)) === JSON.stringify(bareChapterOf(b));

// Null is a chapter that is deleted, or not yet made.
export function merge(...[base, mine, theirs]: Three<Snapshot | null>): Snapshot | null {
  if (mine === base || theirs === base) return mergeValues(base, mine, theirs);
  if (!mine || !theirs) {
    const kept = mine ?? theirs;
    return kept && base && areEqual(kept, base) ? null : kept;
  }
  const field = <Name extends keyof Snapshot>(name: Name): Snapshot[Name] =>
    mergeValues((base ?? theirs)[name], mine[name], theirs[name]);
  const tags = mergeFields([base?.tags ?? {}, mine.tags, theirs.tags], (values) =>
    mergeValues(...values),
  );
  return {
    ...mine,
    name: field('name'),
    rank: field('rank'),
    orientation: field('orientation'),
    result: field('result'),
    recorded: field('recorded'),
    tags: Object.fromEntries(tags),
    root: mergeNodes(base?.root, mine.root, theirs.root),
  };
}
