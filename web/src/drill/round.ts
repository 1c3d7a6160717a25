// One showing of a card of a study or a proof: the lead-up is played, and the player's turn judged.
import { pause, tell } from '../api/connection';
import { splitMove } from '../common/notation';
import { playMoveSound } from '../common/sound';
import { Store } from '../common/storage';
import { announce } from '../common/widgets';
import { sanOf, spokenMove } from '../common/wording';
import { pieceText } from '../puzzles/collection';
import type { Node, Tree } from '../tree/tree';
import { moverOf, nodesTo, numberedText, turnTo } from '../tree/turns';
import { nodeAfter, positionOf } from './ask';

const LEAD_UP_MS = 350;
const LONGEST_LEAD_UP = 12; // moves that are played out

export interface Judgement {
  verdict: 'right' | 'wrong' | 'neither';
  headline: string;
  detail?: string;
  notes?: Node[]; // whose comments and arrows go with it
}

export interface Question {
  tree: Tree;
  node: Node;
  task: string;
  source: { label: string; address: string };
  solution: Node; // the end of a right turn
  notes: Node[]; // to show with the solution
  judge: (end: Node) => Promise<Judgement>;
}

export interface RoundState {
  stage: 'leading' | 'asking' | 'judging' | 'right' | 'shown';
  node: Node; // on the board
  judgement?: Judgement; // of the last attempt
  hint?: string;
}

// From the position that is on the board, if the line goes on from there. Otherwise the opponent's
// last turn is enough.
function leadUp(node: Node, shownFen?: string): Node[] {
  if (matchMedia('(prefers-reduced-motion: reduce)').matches) return [];
  const path = nodesTo(node).slice(-LONGEST_LEAD_UP);
  const first = path.findIndex(({ parent }) => parent?.fen === shownFen);
  return first >= 0 ? path.slice(first) : turnTo(node).slice(-LONGEST_LEAD_UP);
}

export class Round extends Store<RoundState> {
  isAnswered = false;
  private isOver = false;
  private moves: Promise<unknown> = Promise.resolve();

  constructor(
    readonly question: Question,
    private readonly onAnswer: (isRight: boolean, label: string) => void,
    shownFen?: string,
  ) {
    super({ stage: 'leading', node: question.node });
    void this.lead(leadUp(question.node, shownFen));
  }

  get isOpen(): boolean {
    return !this.isOver && ['leading', 'asking'].includes(this.value.stage);
  }

  // A quick player on a slow link is ahead of the server, so moves wait their turn.
  play(move: string): Promise<void> {
    const played = this.moves.then(() => this.playNow(move));
    this.moves = played.catch(() => undefined);
    return played;
  }

  skipLeadUp(): void {
    if (this.value.stage === 'leading') this.set({ stage: 'asking', node: this.question.node });
  }

  undo(): void {
    const { stage, node } = this.value;
    if (stage === 'asking' && node !== this.question.node && node.parent)
      this.set({ stage, node: node.parent });
  }

  hint(): void {
    if (!this.isOpen) return;
    const { node, solution } = this.question;
    const { from } = splitMove(nodesTo(solution, node)[0]?.uci ?? '');
    this.answer(false);
    this.set({ stage: 'asking', node, hint: `Move ${pieceText(node.fen, from)}.` });
  }

  showSolution(): void {
    if (!this.isOpen) return;
    const { node, solution, notes } = this.question;
    const headline = `The answer is ${sanOf(nodesTo(solution, node))}.`;
    const detail = 'It will come again in this sitting.';
    this.answer(false);
    this.set({
      stage: 'shown',
      node: solution,
      judgement: { verdict: 'neither', headline, detail, notes },
    });
  }

  end(): void {
    this.isOver = true;
    if (this.value.stage === 'judging') tell('stop_analysis');
  }

  private async lead(steps: Node[]): Promise<void> {
    if (steps[0]?.parent) this.set({ stage: 'leading', node: steps[0].parent });
    for (const node of steps) {
      await pause(LEAD_UP_MS);
      if (this.isOver || this.value.stage !== 'leading') return;
      playMoveSound(node.san ?? '');
      this.set({ stage: 'leading', node });
    }
    this.skipLeadUp();
    announce(spokenMove(sanOf(turnTo(this.question.node))));
  }

  private answer(isRight: boolean): void {
    const { tree, node, solution } = this.question;
    if (this.isAnswered) return;
    this.isAnswered = true;
    this.onAnswer(isRight, numberedText(tree, [...turnTo(node), ...nodesTo(solution, node)]));
  }

  private async playNow(move: string): Promise<void> {
    if (!this.isOpen) throw new Error('This position is done: go on to the next.');
    this.skipLeadUp();
    const { tree, node: start } = this.question;
    const from = this.value.node;
    const node = await nodeAfter(tree, from, move);
    const goesOn =
      moverOf(node) === moverOf(start) && (await positionOf(tree, node)).result === '*';
    if (!this.isOpen || this.value.node !== from) return;
    playMoveSound(node.san ?? '');
    this.set({ stage: goesOn ? 'asking' : 'judging', node });
    if (!goesOn) await this.judge(node);
  }

  private async judge(end: Node): Promise<void> {
    const { node: start, judge } = this.question;
    const judgement = await judge(end).catch((error: unknown) => {
      this.set({ stage: 'asking', node: start });
      throw error;
    });
    if (this.isOver) return;
    const isRight = judgement.verdict === 'right';
    if (judgement.verdict !== 'neither') this.answer(isRight);
    this.set({ stage: isRight ? 'right' : 'asking', node: isRight ? end : start, judgement });
  }
}
