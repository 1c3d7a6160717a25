// What the trainer says at each stage.
import { fenFields } from '../common/notation';
import { positionText } from '../common/wording';
import type { Node } from '../tree/tree';
import type { Training } from './use-training';
import { lengthText } from './wording';

function spoiledText({ node, position, hero, solver }: Training): [string, string] {
  if (position && solver.knowledge?.moves.length === 0)
    return [`${positionText(position, false)}.`, 'The game is over.'];
  if (!hero) return ['There is no win to train.', 'This position is drawn with best play.'];
  const outcome = solver.knowledge?.verdict === 'draw' ? 'only draws' : 'loses';
  return [`${node.san} ${outcome}.`, 'That is certain. Take it back, and find the win.'];
}

function ownText({ node, start, hint, solver: { knowledge } }: Training): [string, string] {
  const move = knowledge?.moves.find(({ uci }) => uci === hint);
  const length = knowledge && lengthText(knowledge);
  const standing = length ? `You win${length}.` : 'The tables say that you win.';
  const defence = node === start ? '' : `The defence played ${node.san}.`;
  return [`Your move. ${standing}`, move ? `Play ${move.san}.` : defence];
}

// A headline and what follows from it.
export function stageText(training: Training): [string, string] {
  const { node, start, stage, position } = training;
  const subject = node === start ? 'This position' : node.san;
  switch (stage) {
    case 'asking':
      return ['…', ''];
    case 'solving':
      return [`${subject} is outside the proof.`, 'It may still win. Solving…'];
    case 'unknown':
      return [`${subject} is unknown, not lost.`, 'The search has proved nothing either way.'];
    case 'spoiled':
      return spoiledText(training);
    case 'own':
      return ownText(training);
    case 'defence':
      return [node === start ? 'The defence moves first.' : `${node.san} wins.`, ''];
    case 'won':
      return ['You won!', position ? `${positionText(position, false)}.` : ''];
  }
}

export function movesText(node: Node): string {
  const moves = [];
  for (let step = node; step.parent; step = step.parent) {
    const { side, number } = fenFields(step.parent.fen);
    const prefix = side === 'white' ? `${number}.\u00a0` : step.parent.parent ? '' : `${number}…`;
    moves.push(`${prefix}${step.san}`);
  }
  return moves.reverse().join(' ');
}
