// Where a tree comes from: a position, the page's address, or a game of the site.
import { call, callPatiently, session, tell } from '../api/connection';
import { variantNamed } from '../api/session';
import { engineLevel } from '../api/types';
import type { Color, Line } from '../api/types';
import { addressOf, queryValue } from '../common/router';
import { childFor, lineTo, treeFromPgn } from './tree';
import type { Node, Tree } from './tree';

const MAX_ADDRESS = 4000;

export interface Source {
  tree: Tree;
  bottom?: Color;
}

export async function treeOfFen(line: Line): Promise<Tree> {
  const position = await call('position', line);
  const root = { fen: position.fen, children: [], position };
  const { variant } = position;
  const ten_series = line.ten_series ?? variantNamed(variant).ten_series;
  return { variant, ten_series, result: '*', tags: {}, root, recorded: '' };
}

// The moves may be in any notation.
export async function treeOfLine(
  { variant, fen, moves = [] }: Line,
  ask: typeof call = call,
): Promise<Tree> {
  const read = await ask('read_pgn', { variant, pgn: `[FEN "${fen}"] ${moves.join(' ')}` });
  return treeFromPgn({ ...read, tags: {} });
}

// Adds moves that a page has kept, each with its position, as far as they can be played.
export async function replay(tree: Tree, from: Node, moves: string[]): Promise<void> {
  const line = lineTo(tree, from);
  const positions = await Promise.allSettled(
    moves.map((_, ply) =>
      callPatiently('position', { ...line, moves: [...line.moves, ...moves.slice(0, ply + 1)] }),
    ),
  );
  let node = from;
  for (const position of positions) {
    if (position.status === 'rejected') return;
    node = childFor(node, position.value);
  }
}

export async function openGame(id: string): Promise<Source> {
  const { game, you } = await call('game', { game: id });
  tell('leave');
  if (game.status !== 'over' && !engineLevel(game)) {
    throw new Error('This game between two people is not over, so there is no analysis of it yet.');
  }
  const pgn = await (await fetch(`/game/${game.id}.pgn`)).text();
  return { tree: treeFromPgn(await call('read_pgn', { pgn })), bottom: you[0] };
}

// Tremendous Chess has no one array, so its board begins with the one that the player has saved.
const ownStart = (variant?: string): string | undefined =>
  variant === 'tremendous' ? session.value?.profile.starts[variant] : undefined;

export const freshTree = (variant?: string): Promise<Tree> =>
  treeOfFen({ variant, fen: ownStart(variant) });

// The address at which a page opens the line to this node.
export function addressFor(path: string, tree: Tree, node: Node): string {
  const { variant, root } = tree;
  const usual = variantNamed(variant);
  const fen =
    root.fen === usual.start && (node.parent || !ownStart(variant)) ? undefined : root.fen;
  const ten_series = tree.ten_series === usual.ten_series ? undefined : String(tree.ten_series);
  const whole = addressOf(path, {
    variant,
    ten_series,
    fen,
    moves: lineTo(tree, node).moves.join(' '),
  });
  return whole.length < MAX_ADDRESS
    ? whole
    : addressOf(path, { variant, ten_series, fen: node.fen });
}

export async function openAddress(): Promise<Source> {
  const [id, variant, moves] = ['game', 'variant', 'moves'].map(queryValue);
  if (id) return openGame(id);
  const agreed = queryValue('ten_series');
  const tree = await treeOfFen({
    variant,
    fen: queryValue('fen') ?? (moves ? undefined : ownStart(variant)),
    ten_series: agreed ? agreed === 'true' : undefined,
  });
  if (!moves) return { tree };
  const line = await treeOfLine({ variant: tree.variant, fen: tree.root.fen, moves: [moves] });
  return { tree: { ...line, ten_series: tree.ten_series } };
}
