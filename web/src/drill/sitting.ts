// A sitting: the cards that are due, then new ones, with each failure put again until it is right.
// The browser keeps it, so that a reload goes on where it was.
import { visits } from '../common/router';
import { Store, recall, remember } from '../common/storage';
import { messageOf } from '../common/wording';
import type { Deck } from './deck';
import { currentKey, saveProgress, storageName } from './progress';
import type { Card, CardState } from './schedule';

const MOST_CARDS = 20;
const MOST_NEW_CARDS = 10;
const CARDS_BEFORE_REPEAT = 3;
const LONGEST_BREAK_MS = 3600_000;
const LONGEST_TITLE = 100; // characters, which fit the server's limit in bytes

export interface Outcome {
  id: string;
  label: string;
  isRight: boolean; // at the first try
}

interface Plan {
  began: number;
  updated: number;
  queue: (Card | null)[]; // null stands for a card that is yet to be met
  outcomes: Outcome[];
}

export interface SittingState extends Plan {
  card?: Card; // on show; it leaves the queue when it is answered
  cardState?: CardState;
  showing: number;
  isOver: boolean;
  failure?: string;
}

// With nothing due and nothing new, `isAhead` takes the cards that will be due first.
function newPlan({ cards, schedule, meetCard }: Deck, isAhead: boolean): Plan {
  const all = cards();
  const inState = (state: CardState): Card[] =>
    all.filter(({ id }) => schedule.stateOf(id) === state);
  const dueTime = ({ id }: Card): number => schedule.dueTime(id) ?? 0;
  const pressing = inState(isAhead ? 'learnt' : 'due').sort((a, b) => dueTime(a) - dueTime(b));
  const chosen = new Set(pressing.slice(0, MOST_CARDS));
  const room = isAhead ? 0 : Math.min(MOST_CARDS - chosen.size, MOST_NEW_CARDS);
  const fresh = meetCard ? Array<null>(room).fill(null) : inState('new').slice(0, room);
  const queue = [...all.filter((card) => chosen.has(card)), ...fresh];
  return { began: Date.now(), updated: Date.now(), queue, outcomes: [] };
}

function keptPlans(storage: string): Record<string, Plan> {
  const plans = Object.entries(recall<Record<string, Plan>>(storage) ?? {});
  return Object.fromEntries(
    plans.filter(([, { updated }]) => Math.abs(Date.now() - updated) < LONGEST_BREAK_MS),
  );
}

const placeOf = ({ query }: Deck): string => JSON.stringify(query);

// The study may have been edited meanwhile, or a card answered on another device. A summary comes
// back only after a reload, and only while nothing has fallen due.
function resumedPlan(deck: Deck, storage: string): Plan | undefined {
  const plan = keptPlans(storage)[placeOf(deck)];
  const { schedule, cards, meetCard } = deck;
  const isKnown = ({ id }: Outcome): boolean => !!schedule.lastAnswer(id);
  if (!plan?.outcomes.length || !plan.outcomes.every(isKnown)) return undefined;
  const present = new Set(cards().map(({ id }) => id));
  const queue = plan.queue.filter((card) => {
    const last = card && schedule.lastAnswer(card.id);
    return !(last?.right && last.at >= plan.began) && (meetCard || present.has(card?.id ?? ''));
  });
  const keepsSummary = visits.value === 0 && schedule.count(cards()).due === 0;
  return queue.length > 0 || keepsSummary ? { ...plan, queue } : undefined;
}

export class Sitting extends Store<SittingState> {
  private readonly storage = storageName('sittings 1');
  private readonly key = currentKey();
  private isAdvancing = false;

  constructor(readonly deck: Deck) {
    super({ began: 0, updated: 0, queue: [], outcomes: [], showing: 0, isOver: false });
    void this.advance(resumedPlan(deck, this.storage) ?? newPlan(deck, false));
  }

  begin(isAhead: boolean): void {
    void this.advance(newPlan(this.deck, isAhead));
  }

  answer(isRight: boolean, label: string): void {
    const { card, queue, outcomes } = this.value;
    if (!card || queue[0] !== card || this.key !== currentKey()) return;
    this.record(card, isRight);
    const rest = queue.slice(1);
    if (!isRight) rest.splice(CARDS_BEFORE_REPEAT, 0, { ...card });
    const isFirst = !outcomes.some(({ id }) => id === card.id);
    const outcome = isFirst ? [{ id: card.id, label, isRight }] : [];
    this.change({ queue: rest, outcomes: [...outcomes, ...outcome] });
  }

  // Goes on from that showing. A card that has not been answered is skipped.
  next(showing: number): void {
    const { card, queue } = this.value;
    if (showing === this.value.showing)
      void this.advance({ ...this.value, queue: queue.filter((other) => other !== card) });
  }

  finish(): void {
    void this.advance({ ...this.value, queue: [] });
  }

  // The time is later than the card's last, even if another device's clock is ahead of this one's.
  private record({ id, line }: Card, right: boolean): void {
    const { name, title, schedule } = this.deck;
    const last = schedule.lastAnswer(id);
    const at = Math.max(Date.now(), (last?.at ?? 0) + 1);
    const answer = { card: id, at, right, line };
    schedule.add(answer);
    const shortTitle = [...title].slice(0, LONGEST_TITLE).join('');
    saveProgress({ drill: name, title: shortTitle, answers: [answer] });
  }

  private async advance({ began, queue, outcomes }: Plan): Promise<void> {
    if (this.isAdvancing) return;
    this.isAdvancing = true;
    let failure: string | undefined;
    if (queue[0] === null) {
      const met = await this.deck.meetCard?.().catch((error) => void (failure = messageOf(error)));
      queue = met ? [met, ...queue.slice(1)] : queue.filter(Boolean);
      this.deck.hasMore = !!met;
    }
    this.isAdvancing = false;
    const card = queue[0] ?? undefined;
    const cardState = card && this.deck.schedule.stateOf(card.id);
    const showing = this.value.showing + 1;
    this.change({ began, queue, outcomes, card, cardState, showing, failure, isOver: !card });
  }

  private change(changes: Partial<SittingState>): void {
    this.set({ ...this.value, ...changes, updated: Date.now() });
    const { began, updated, queue, outcomes } = this.value;
    const plan: Plan = { began, updated, queue, outcomes };
    remember(this.storage, { ...keptPlans(this.storage), [placeOf(this.deck)]: plan });
  }
}
