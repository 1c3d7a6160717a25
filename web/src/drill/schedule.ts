// When each card of a drill is due. FSRS works that out from the card's answers in the order of
// their times, so every device that has the same answers has the same schedule.
import { Rating, createEmptyCard, fsrs } from 'ts-fsrs';
import type { DrillAnswer } from '../api/drill';

const scheduler = fsrs({ maximum_interval: 365 });

export interface Card {
  id: string;
  line?: string; // as in an answer
}

// A card that was last answered wrongly is due at once.
export type CardState = 'new' | 'due' | 'learnt';

export interface Counts extends Record<CardState, number> {
  nextDue?: number; // of the learnt cards
}

interface History {
  card: Card;
  answers: Map<number, boolean>; // by time
  last: DrillAnswer;
  due?: number; // once it has been worked out
}

function dueTime({ answers, last }: History): number {
  if (!last.right) return 0;
  let card = createEmptyCard();
  for (const [at, isRight] of [...answers].sort(([a], [b]) => a - b))
    card = scheduler.next(card, new Date(at), isRight ? Rating.Good : Rating.Again).card;
  return card.due.getTime();
}

export class Schedule {
  private readonly histories = new Map<string, History>();

  constructor(answers: DrillAnswer[]) {
    for (const answer of answers) this.add(answer);
  }

  add(answer: DrillAnswer): void {
    const { card: id, line, at, right } = answer;
    const history: History = this.histories.get(id) ?? {
      card: { id },
      answers: new Map(),
      last: answer,
    };
    history.card.line ??= line;
    history.answers.set(at, right);
    const last = at > history.last.at ? answer : history.last;
    this.histories.set(id, { ...history, last, due: undefined });
  }

  answeredCards(): Card[] {
    return [...this.histories.values()].map(({ card }) => card);
  }

  // The one whose first answer is the latest.
  newestCard(): Card | undefined {
    const metAt = ({ answers }: History): number => Math.min(...answers.keys());
    return [...this.histories.values()].sort((a, b) => metAt(b) - metAt(a))[0]?.card;
  }

  lastAnswer(id: string): DrillAnswer | undefined {
    return this.histories.get(id)?.last;
  }

  // A new card has none.
  dueTime(id: string): number | undefined {
    const history = this.histories.get(id);
    return history && (history.due ??= dueTime(history));
  }

  stateOf(id: string): CardState {
    const due = this.dueTime(id);
    return due === undefined ? 'new' : due <= Date.now() ? 'due' : 'learnt';
  }

  count(cards: Card[]): Counts {
    const counts: Counts = { new: 0, due: 0, learnt: 0 };
    for (const { id } of cards) {
      const state = this.stateOf(id);
      counts[state]++;
      if (state === 'learnt')
        counts.nextDue = Math.min(counts.nextDue ?? Infinity, this.dueTime(id) ?? Infinity);
    }
    return counts;
  }
}
