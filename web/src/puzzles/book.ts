// What a Losing puzzle's file says of the positions in it. The server's solver answers for the rest.
import type { Knowledge, Verdict } from '../api/types';
import { bareValue } from '../solve/knowledge';
import { lineTo } from '../tree/tree';
import type { Node, Tree } from '../tree/tree';
import type { Puzzle } from './collection';

// Where a position lies: on the solution, one move off it, or further.
export type Place = 'solution' | 'also' | 'unsettled' | 'refuted' | 'beyond';

export function placeIn(puzzle: Puzzle, tree: Tree, node: Node): Place {
  const { moves } = lineTo(tree, node);
  const ply = moves.findIndex((move, index) => move !== puzzle.moves[index]);
  if (ply < 0) return 'solution';
  if (ply < moves.length - 1 || ply % 2 === 1) return 'beyond';
  const lists = (turns?: string[][]): boolean => !!turns?.[ply / 2]?.includes(node.uci ?? '');
  return lists(puzzle.also) ? 'also' : lists(puzzle.unsettled) ? 'unsettled' : 'refuted';
}

function knowledgeOf(verdict: Verdict, node: Node, next?: string): Knowledge {
  const value = bareValue(verdict);
  const moves = node.position?.legal.filter(({ uci }) => uci === next) ?? [];
  return {
    ...value,
    moves: moves.map((move) => ({ ...move, ...value })),
    lacks_tables: false,
    has_repeats: false,
  };
}

export function consultPuzzle(puzzle: Puzzle, tree: Tree, node: Node): Knowledge | undefined {
  const place = placeIn(puzzle, tree, node);
  // The file does not say whether such a move loses or draws, and neither does the page.
  if (place === 'refuted') return knowledgeOf('draw', node);
  if (place !== 'solution') return undefined;
  const ply = lineTo(tree, node).moves.length;
  return knowledgeOf(ply % 2 === 0 ? 'win' : 'loss', node, puzzle.moves[ply]);
}
