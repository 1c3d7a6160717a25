// The bars above and below the board: who played, their clocks at this move, and the result.
import type { JSX } from 'preact';
import type { Color } from '../api/types';
import { fenFields } from '../common/notation';
import { clockText, resultSign, titleOf } from '../common/wording';
import type { Node, Tree } from '../tree/tree';

// PGN writes an unknown value as "?" or "-".
function tagOf({ tags }: Tree, name: string): string | undefined {
  return /^[?\s-]*$/.test(tags[name] ?? '') ? undefined : tags[name];
}

// The player's time after their last move that has one, or before their first.
function clockOf(tree: Tree, node: Node, color: Color): number | undefined {
  for (let step = node; step.parent; step = step.parent) {
    if (typeof step.clock === 'number' && fenFields(step.parent.fen).side === color)
      return step.clock;
  }
  let first = tree.root.children[0];
  while (first && fenFields(first.fen).played > 0) first = first.children[0];
  const seconds = /^(\d+)(\+|$)/.exec(tree.tags.TimeControl ?? '')?.[1];
  return seconds && typeof first?.clock === 'number' ? 1000 * Number(seconds) : undefined;
}

function pointsOf({ result }: Tree, color: Color): string | undefined {
  if (result === '*') return undefined;
  return resultSign(result).split('-')[color === 'white' ? 0 : 1];
}

interface Props {
  tree: Tree;
  node: Node;
  color: Color;
}

export function PlayerBar({ tree, node, color }: Props): JSX.Element | null {
  const side = titleOf(color);
  const [clock, points] = [clockOf(tree, node, color), pointsOf(tree, color)];
  const isGame = tagOf(tree, 'White') ?? tagOf(tree, 'Black') ?? points;
  if (!isGame && typeof tree.root.children[0]?.clock !== 'number') return null;
  return (
    <div class="player" role="group" aria-label={side}>
      <span class={`side ${color}`} />
      <bdi>{tagOf(tree, side) ?? side}</bdi>
      <span class="quiet">{tagOf(tree, `${side}Elo`)}</span>
      {points && (
        <strong class="points" title={`Result: ${tree.result}`}>
          {points}
        </strong>
      )}
      {clock !== undefined && <span class="clock">{clockText(clock)}</span>}
    </div>
  );
}
