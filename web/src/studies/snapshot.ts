// A chapter at one moment. A snapshot never changes, and shares with the one before it all that an
// edit left alone, so undo and saving can keep many. The board works on a Tree instead, which is
// frozen into a snapshot after each edit, and thawed from one after an undo or a merge.
import type { BareChapter, BareTree } from '../api/studies';
import type { Color, Notes, PgnNode, PgnTree } from '../api/types';
import { mainLineOf } from '../tree/tree';
import type { Node, Tree } from '../tree/tree';

// It is *bare* while it lacks `fen` and `san`, which only the server can supply.
export interface FrozenNode extends Readonly<Notes> {
  readonly uci?: string;
  readonly san?: string;
  readonly fen?: string;
  readonly children: readonly FrozenNode[];
}

export interface Heading {
  name: string;
  rank: number;
  orientation: Color;
}

export interface Snapshot extends Readonly<Heading>, Readonly<Omit<Tree, 'root'>> {
  readonly root: FrozenNode;
}

// Builds a result for each item of a tree from those of its children. It does not recurse, as a
// line may be longer than the stack is deep.
export function fold<Item, Built>(
  root: Item,
  childrenOf: (item: Item) => readonly Item[],
  build: (item: Item, children: Built[]) => Built,
): Built {
  const items = [root];
  const ends = [1]; // item i has the children from ends[i] to ends[i + 1]
  for (const item of items) ends.push(items.push(...childrenOf(item)));
  const built = new Array<Built>(items.length);
  for (let i = items.length - 1; i >= 0; i--)
    built[i] = build(items[i] as Item, built.slice(ends[i], ends[i + 1]));
  return built[0] as Built;
}

export const childOf = <T extends { uci?: string }>(
  parent: { children: readonly T[] } | undefined,
  uci: string | undefined,
): T | undefined => parent?.children.find((child) => child.uci === uci);

export const areSame = <T>(a: readonly T[] = [], b: readonly T[] = []): boolean =>
  a.length === b.length && a.every((item, index) => item === b[index]);

// Whatever is empty is undefined.
export const notesOf = ({ comment, preface, nags, clock }: Notes): Notes => ({
  comment: comment || undefined,
  preface: preface || undefined,
  nags: nags?.length ? [...nags] : undefined,
  clock: clock ?? undefined,
});

export const haveSameNotes = (a: Notes, b: Notes): boolean =>
  (a.comment || '') === (b.comment || '') &&
  (a.preface || '') === (b.preface || '') &&
  (a.clock ?? null) === (b.clock ?? null) &&
  areSame(a.nags, b.nags);

function freezeNodes(root: Node, earlier?: FrozenNode): FrozenNode {
  return fold<[Node, FrozenNode?], FrozenNode>(
    [root, earlier],
    ([node, old]) => node.children.map((child) => [child, childOf(old, child.uci)]),
    ([node, old], children) =>
      old && haveSameNotes(node, old) && areSame(children, old.children)
        ? old
        : { uci: node.uci, san: node.san, fen: node.fen, ...notesOf(node), children },
  );
}

export const snapshotOf = (tree: Tree, heading: Heading): Snapshot => ({
  ...tree,
  ...heading,
  root: freezeNodes(tree.root),
});

// It is `earlier` itself if the tree has not changed since.
export function freeze(tree: Tree, earlier: Snapshot): Snapshot {
  const root = freezeNodes(tree.root, earlier.root);
  return root === earlier.root ? earlier : { ...earlier, root };
}

const nodeOf = ({ uci, san, fen = '' }: FrozenNode, parent?: Node): Node => ({
  uci,
  san,
  fen,
  parent,
  children: [],
});

// Makes the tree equal to the snapshot. A node whose path survives stays the same object.
export function thaw(snapshot: Snapshot, tree?: Tree): Tree {
  const { variant, ten_series, result, tags, recorded } = snapshot;
  const root = tree?.root ?? nodeOf(snapshot.root);
  const pairs: [Node, FrozenNode][] = [[root, snapshot.root]];
  for (const [node, frozen] of pairs) {
    Object.assign(node, notesOf(frozen));
    node.children = frozen.children.map((child) => {
      const thawed = childOf(node, child.uci) ?? nodeOf(child, node);
      pairs.push([thawed, child]);
      return thawed;
    });
  }
  return Object.assign(tree ?? {}, { variant, ten_series, result, tags, recorded, root });
}

export function nodesOf(root: FrozenNode): FrozenNode[] {
  const nodes = [root];
  for (const node of nodes) nodes.push(...node.children);
  return nodes;
}

export const isBare = ({ root }: Snapshot): boolean => nodesOf(root).some((node) => !node.fen);

// The server's JSON has no room for a NUL or half a surrogate pair.
export const wellFormed = (text: string): string =>
  text.replace(/\p{Surrogate}/gu, '\ufffd').replaceAll('\0', '\ufffd');

export function bareTreeOf(snapshot: Snapshot): BareTree {
  const nodes: PgnNode[] = [];
  const waiting: [FrozenNode, number][] = [[snapshot.root, -1]];
  for (let next; (next = waiting.pop());) {
    const [{ uci, comment, preface, nags, clock, children }, parent] = next;
    for (const child of [...children].reverse()) waiting.push([child, nodes.length]);
    nodes.push({
      uci,
      parent: parent === nodes.length - 1 ? undefined : parent,
      comment: comment && wellFormed(comment),
      preface: preface && wellFormed(preface),
      nags,
      clock,
    });
  }
  const { variant, ten_series, result, tags, recorded, root } = snapshot;
  return { variant, fen: root.fen ?? '', ten_series, result, tags, recorded, nodes };
}

export function bareChapterOf(snapshot: Snapshot): BareChapter {
  const { name, rank, orientation } = snapshot;
  return { name, rank, orientation, tree: bareTreeOf(snapshot) };
}

type Growing = Omit<PgnNode, 'parent'> & { children: Growing[] };

const joined = (a?: string, b?: string): string | undefined =>
  a && b && a !== b ? `${a}\n\n${b}` : (a ?? b);

// PGN may give a move twice in one position. Here a path names one node, which gets both's notes.
function addChild(parent: Growing, node: Growing): Growing {
  const twin = childOf(parent, node.uci);
  if (!twin) return parent.children[parent.children.push(node) - 1] as Growing;
  const { comment, preface } = twin;
  const nags = [...new Set([...(twin.nags ?? []), ...(node.nags ?? [])])];
  return Object.assign(
    twin,
    notesOf({
      comment: joined(comment, node.comment),
      preface: joined(preface, node.preface),
      nags,
      clock: twin.clock ?? node.clock,
    }),
  );
}

export function snapshotOfChapter(
  chapter: Heading & { tree: PgnTree & { fen?: string } },
): Snapshot {
  const { name, rank, orientation, tree } = chapter;
  const built: Growing[] = [];
  for (const { parent = built.length - 1, uci, san, fen, ...notes } of tree.nodes) {
    const node = { uci, san, fen, ...notesOf(notes), children: [] };
    const above = built[parent];
    built.push(above ? addChild(above, node) : { ...node, fen: fen ?? tree.fen });
  }
  const root = built[0] as Growing;
  const { variant, ten_series, result, tags, recorded = mainLineOf(root) } = tree;
  return { name, rank, orientation, variant, ten_series, result, tags, recorded, root };
}

// Whether an address can say all that it holds.
export const isOnlyPosition = ({ root, tags }: Snapshot): boolean =>
  !root.children[0] && !root.comment && Object.keys(tags).length === 0;
