// The drill of a proof in Losing Chess. A proof is far too large to list, so a position becomes a
// card when it is first met, and its answers keep the moves that led to it.
import { callPatiently } from '../api/connection';
import { variantNamed } from '../api/session';
import type { Color, Knowledge, ValuedMove } from '../api/types';
import { colorNamed } from '../common/notation';
import { titleOf } from '../common/wording';
import { lengthText, winnerOf } from '../solve/wording';
import { addressFor, treeOfFen } from '../tree/load';
import { lineTo } from '../tree/tree';
import type { Node, Tree } from '../tree/tree';
import { moverOf, nodesTo, numberedText } from '../tree/turns';
import { BRIEF_SEARCH_MS, lookUp, nodeAfter, nodeAfterLine, verdictOfMove } from './ask';
import { drillName, positionId } from './deck';
import type { Deck } from './deck';
import { loadAnswers } from './progress';
import { QuestionExercise } from './question';
import type { Judgement, Question } from './round';
import { Schedule } from './schedule';
import type { Card } from './schedule';
import { ColorChoice } from './widgets';

const LONGEST_LINE = 300; // moves, which fit the server's limit on a card's line and a drill's name

// In a table without distances to win, the distance to the next capture or pawn move stands for the length.
const lengthOf = ({ wins_in, table }: ValuedMove): number => wins_in ?? Math.abs(table?.dtz ?? 0);

// The server lists the toughest defence first.
const isToughest = ({ moves: [first] }: Knowledge, move: ValuedMove): boolean =>
  !!first && !move.wins_in === !first.wins_in && lengthOf(move) >= lengthOf(first);

async function judgeWin(tree: Tree, end: Node): Promise<Judgement> {
  const verdict = await verdictOfMove(tree, end);
  if (verdict === 'win') return { verdict: 'right', headline: `${end.san} wins.` };
  if (verdict === 'unknown') {
    const detail = 'The solver proved nothing either way. Find a move that is proved to win.';
    return { verdict: 'neither', headline: `${end.san} is unknown, not lost.`, detail };
  }
  const headline = `${end.san} ${verdict === 'draw' ? 'only draws' : 'loses'}.`;
  return { verdict: 'wrong', headline, detail: 'That is proved. Try again.' };
}

function judgeDefence(knowledge: Knowledge, { uci, san }: Node): Judgement {
  const move = knowledge.moves.find((move) => move.uci === uci);
  if (move && isToughest(knowledge, move))
    return { verdict: 'right', headline: `No move holds out longer than ${san}.` };
  const headline = `${san} loses${move && lengthText(move)}.`;
  return { verdict: 'wrong', headline, detail: 'Another move holds out longer. Try again.' };
}

// A proof that the site no longer holds may be found again in a moment.
async function provedKnowledge(tree: Tree, node: Node): Promise<Knowledge> {
  let knowledge = await lookUp(tree, node);
  if (knowledge.verdict === 'unknown') {
    await callPatiently('solve', { ...lineTo(tree, node), ms: BRIEF_SEARCH_MS });
    knowledge = await lookUp(tree, node);
  }
  if (knowledge.verdict === 'unknown')
    throw new Error('This position is not proved. Solve it on the analysis board first.');
  if (knowledge.verdict === 'draw' || knowledge.moves.length === 0)
    throw new Error('There is no win to drill: this position is drawn, or the game is over.');
  return knowledge;
}

class ProofWalk {
  private readonly knowledge = new Map<Node, Knowledge>();
  private readonly chosen = new Map<string, Node>(); // for a card, after the player's right move

  constructor(
    private readonly tree: Tree,
    private readonly start: Node,
    private readonly color: Color,
    private readonly schedule: Schedule,
  ) {}

  // The line of the newest card is finished before another is begun.
  async meetCard(): Promise<Card | undefined> {
    const { id = '', line } = this.schedule.newestCard() ?? {};
    const from = this.chosen.get(id) ?? (await nodeAfterLine(this.tree, this.start, line ?? ''));
    const cardsBelow = this.countCards();
    const search = (node: Node): Promise<Card | undefined> =>
      this.search(node, cardsBelow, new Set());
    return (await search(from)) ?? search(this.start);
  }

  async question({ id, line = '' }: Card): Promise<Question> {
    const { tree } = this;
    const node = await nodeAfterLine(tree, this.start, line);
    const knowledge = await provedKnowledge(tree, node);
    const isWinner = knowledge.verdict === 'win';
    const solution = await nodeAfter(tree, node, knowledge.moves[0]?.uci ?? '');
    return {
      ...{ tree, node, solution, notes: [] },
      task: isWinner
        ? `You win${lengthText(knowledge)}. Keep the win.`
        : `You lose${lengthText(knowledge)}. Find the toughest defence.`,
      source: { label: 'Explore the proof', address: addressFor('/analysis', tree, node) },
      judge: async (end) => {
        const judgement = isWinner ? await judgeWin(tree, end) : judgeDefence(knowledge, end);
        if (judgement.verdict === 'right') this.chosen.set(id, end);
        return judgement;
      },
    };
  }

  private lineOf(node: Node): string[] {
    return nodesTo(node, this.start).map(({ uci }) => uci ?? '');
  }

  // For each line, the cards at its end or beyond.
  private countCards(): Map<string, number> {
    const counts = new Map<string, number>();
    for (const { line = '' } of this.schedule.answeredCards()) {
      for (const { index } of line.matchAll(/ |$/g))
        counts.set(line.slice(0, index), (counts.get(line.slice(0, index)) ?? 0) + 1);
    }
    return counts;
  }

  // Depth first: the winner's best move, and every defence. Of those the unseen come first, the
  // toughest foremost, and then the ones with the least of their proof seen.
  private async search(
    node: Node,
    cardsBelow: Map<string, number>,
    visited: Set<string>,
  ): Promise<Card | undefined> {
    const [id, line] = [positionId(this.tree.variant, node.fen), this.lineOf(node)];
    if (visited.has(id) || line.length > LONGEST_LINE) return undefined;
    visited.add(id);
    const knowledge = this.knowledge.get(node) ?? (await lookUp(this.tree, node));
    if (!winnerOf(knowledge, moverOf(node))) return undefined;
    this.knowledge.set(node, knowledge);
    const isChoice = moverOf(node) === this.color && knowledge.moves.length > 1;
    if (isChoice && this.schedule.stateOf(id) === 'new') return { id, line: line.join(' ') };
    const shareSeen = ({ uci, proof_nodes }: ValuedMove): number =>
      (cardsBelow.get([...line, uci].join(' ')) ?? 0) / (proof_nodes || 1);
    const moves = knowledge.moves.slice(0, knowledge.verdict === 'win' ? 1 : undefined);
    for (const { uci } of moves.sort((a, b) => shareSeen(a) - shareSeen(b))) {
      const card = await this.search(await nodeAfter(this.tree, node, uci), cardsBelow, visited);
      if (card) return card;
    }
    return undefined;
  }
}

// The moves in coordinates, so that every way of writing a line names the same drill.
function queryOf(tree: Tree, start: Node): { fen: string; moves: string } {
  const { moves } = lineTo(tree, start);
  if (moves.length === 0 || moves.length > LONGEST_LINE) return { fen: start.fen, moves: '' };
  const isUsual = tree.root.fen === variantNamed(tree.variant).start;
  return { fen: isUsual ? '' : tree.root.fen, moves: moves.join(' ') };
}

export async function openProof(given: URLSearchParams): Promise<Deck> {
  const [variant, fen] = [given.get('variant') || undefined, given.get('fen') || undefined];
  const tree = await treeOfFen({ variant, fen });
  if (!variantNamed(tree.variant).solver) throw new Error('Only Losing Chess has proofs.');
  const start = await nodeAfterLine(tree, tree.root, given.get('moves') ?? '');
  const color =
    colorNamed(given.get('color')) ??
    (winnerOf(await provedKnowledge(tree, start), moverOf(start)) as Color);
  const query = { ...queryOf(tree, start), color };
  const name = drillName(query);
  const schedule = new Schedule(await loadAnswers(name));
  const walk = new ProofWalk(tree, start, color, schedule);
  const path = nodesTo(start);
  const subject = query.moves && path.length <= 12 ? numberedText(tree, path) : start.fen;
  return {
    name,
    query,
    title: `The proof of ${subject}, as ${titleOf(color)}`,
    whenEmpty: `${titleOf(color)} never has a real choice in this proof.`,
    schedule,
    cards: () =>
      schedule.answeredCards().sort((a, b) => (a.line ?? '').localeCompare(b.line ?? '')),
    hasMore: true,
    meetCard: () => provedKnowledge(tree, start).then(() => walk.meetCard()),
    Exercise: (props) => <QuestionExercise {...props} questionOf={(card) => walk.question(card)} />,
    Options: () => <ColorChoice query={query} />,
  };
}
