// What a Retry asks for, and whether an attempt gives it. Proofs decide where there are any, and
// elsewhere the server reviews the attempt as it reviewed the game.
import { call } from '../api/connection';
import { variantNamed } from '../api/session';
import { isOver } from '../api/types';
import type { Line, Move, Position, Verdict } from '../api/types';
import { namesOf } from '../common/use-draft';
import { positionText, sanOf } from '../common/wording';
import { needsSearch } from '../solve/use-solver';
import type { Exercise } from './address';

const GLANCE_MS = 700;
const SEARCH_MS = 1500;
const PROOF_MS = 5000;
const LONG_PROOF_MS = 60_000;
// Below this a score is no evaluation: the line loses by force, or the series allows mate.
const LOST_SCORE = -18_000;

export interface Task extends Exercise {
  start: Position;
  goal: 'win' | 'mate' | 'better';
  obstacle?: string; // why there is nothing to find
}

export interface Judgement {
  outcome: 'solved' | 'failed' | 'unsettled';
  headline: string;
  detail: string;
  isProvedWin?: boolean;
  refutation?: string[];
}

const movesOf = ({ moves, san }: { moves: string[]; san: string[] }): Move[] =>
  moves.map((uci, index) => ({ uci, san: san[index] ?? uci }));

export const lineAfter = ({ line }: Exercise, moves: Move[]): Line => ({
  ...line,
  moves: [...line.moves, ...namesOf(moves)],
});

const isWonBy = ({ side }: Position, { result }: Position): boolean =>
  result === (side === 'white' ? '1-0' : '0-1');

// The same moves in another order are the same series, whatever they do to the counters.
async function isSameTurn(task: Task, one: Move[], other: Move[]): Promise<boolean> {
  const boardAfter = async (moves: Move[]): Promise<string> =>
    (await call('position', lineAfter(task, moves))).fen.split(' ', 2).join();
  return (await boardAfter(one)) === (await boardAfter(other));
}

// The verdict for the side to move, and a move that keeps it.
async function prove(line: Line, ms: number): Promise<{ verdict: Verdict; best?: Move }> {
  const known = await call('look_up', line);
  if (!needsSearch(known)) return { verdict: known.verdict, best: known.moves[0] };
  const { verdict, move } = await call('solve', { ...line, ms });
  return { verdict, best: known.moves.find(({ uci }) => uci === move) };
}

async function mateAfter(task: Task, series: Move[], ms: number): Promise<Move[] | undefined> {
  const line = lineAfter(task, series);
  const position = await call('position', line);
  if (isOver(position) || position.side === task.start.side) return undefined;
  const found = await call('mate', { ...line, ms });
  return found.verdict === 'mate' ? movesOf(found) : undefined;
}

// For a turn that comes without a better one, or with one that has since been refuted.
async function withEnginesChoice(task: Task): Promise<Task> {
  const [line] = (await call('analyse', { ...task.line, lines: 1, ms: SEARCH_MS })).lines;
  const better = line ? movesOf(line) : [];
  if (!line || line.score < LOST_SCORE) {
    const obstacle = variantNamed(task.start.variant).series
      ? 'Every series that the engine tried here allows mate.'
      : 'The engine sees every move lose here.';
    return { ...task, obstacle };
  }
  if (await isSameTurn(task, better, task.played))
    return { ...task, obstacle: `The engine would play ${sanOf(task.played)} too.` };
  return { ...task, better };
}

// The site's proof of the position may take another way than the review did.
const wins = async (task: Task): Promise<boolean> =>
  task.better.length > 0 &&
  (await prove(lineAfter(task, task.better), GLANCE_MS)).verdict === 'loss';

// The exercise may come from any file or address, so its verdict is only a reason to search longer.
async function prepareMove(task: Task): Promise<Task> {
  if (task.start.legal.length === 1) return { ...task, obstacle: 'It was the only legal move.' };
  const { verdict, best } = await prove(
    task.line,
    task.before === 'unknown' ? GLANCE_MS : PROOF_MS,
  );
  const proved = { ...task, before: verdict };
  if (verdict === 'loss') return { ...proved, obstacle: 'Every move loses here. That is proved.' };
  // A look-up ignores repetitions, so after one it says nothing of the moves.
  const known = await call('look_up', task.line);
  const moves = known.has_repeats ? [] : known.moves;
  const verdictOf = ([move]: Move[]): Verdict | undefined =>
    moves.find(({ uci }) => uci === move?.uci)?.verdict;
  if (verdict === 'unknown' || !best) {
    const isSound = task.better.length > 0 && verdictOf(task.better) !== 'loss';
    return isSound ? proved : withEnginesChoice(proved);
  }
  if (verdictOf(task.played) === verdict)
    return { ...proved, obstacle: `${sanOf(task.played)} keeps the ${verdict}. That is proved.` };
  const keeps = verdictOf(task.better) === verdict || (verdict === 'win' && (await wins(task)));
  const better = keeps ? task.better : [best];
  return { ...proved, better, goal: verdict === 'win' ? 'win' : 'better' };
}

async function prepareSeries(given: Task): Promise<Task> {
  const isSound = given.better.length > 0 && !(await mateAfter(given, given.better, GLANCE_MS));
  const task = isSound ? given : await withEnginesChoice(given);
  const end = await call('position', lineAfter(task, task.better));
  return isWonBy(task.start, end) ? { ...task, goal: 'mate' } : task;
}

export function prepare(exercise: Exercise, start: Position): Promise<Task> {
  const task: Task = { ...exercise, start, goal: 'better' };
  return variantNamed(start.variant).series ? prepareSeries(task) : prepareMove(task);
}

const solved = (headline: string, detail: string): Judgement => ({
  outcome: 'solved',
  headline,
  detail,
});

const failed = (headline: string, detail: string, refutation: Move[] = []): Judgement => ({
  outcome: 'failed',
  headline,
  detail,
  refutation: namesOf(refutation),
});

const UNPROVED = 'That is the engine’s opinion, and is not proved.';
const FAULTS = { inaccuracy: 'an inaccuracy', mistake: 'a mistake', blunder: 'a blunder' };

async function judgeByEngine(task: Task, turn: Move[], name: string): Promise<Judgement> {
  if (await isSameTurn(task, turn, task.played))
    return failed(`${name} was played in the game.`, 'Look for something better.');
  if (await isSameTurn(task, turn, task.better))
    return solved(`${name} is the best that the engine found.`, UNPROVED);
  // The earlier moves would be reviewed too, so they go along only where they make a draw.
  const whole = lineAfter(task, turn);
  const { draw_claim } = await call('position', whole);
  const line = draw_claim ? whole : { ...whole, fen: task.start.fen, moves: namesOf(turn) };
  const judged = (await call('review', { ...line, ms: GLANCE_MS })).turns.at(-1);
  if (judged?.before === 'loss')
    return solved('Every move loses here.', 'The solver has just proved that.');
  if (judged?.after === 'loss') return failed(`${name} loses.`, 'That is proved.');
  // In a bad position even a forced loss may cost too little for a mark.
  if ((judged?.eval?.mate ?? 0) * (task.start.side === 'white' ? 1 : -1) < 0)
    return failed(`${name} loses.`, 'The engine sees a forced win against it.');
  if (judged?.mark) return failed(`${name} is ${FAULTS[judged.mark]} too.`, UNPROVED);
  if (judged?.after === 'win') return provedWin(name);
  if (!judged?.eval || judged.before === 'win') return unsettled(name);
  return solved(`${name} is about as good as the engine’s ${sanOf(task.better)}.`, UNPROVED);
}

const provedWin = (name: string): Judgement => ({
  ...solved(`${name} wins.`, 'That is proved.'),
  isProvedWin: true,
});

const unsettled = (name: string): Judgement => ({
  outcome: 'unsettled',
  headline: `${name} is not settled.`,
  detail: 'It may be as good, but the search has shown nothing either way.',
});

async function judgeMove(task: Task, turn: Move[], isPatient: boolean): Promise<Judgement> {
  const name = sanOf(turn);
  const ms = isPatient ? LONG_PROOF_MS : task.goal === 'win' ? PROOF_MS : GLANCE_MS;
  const { verdict, best } = await prove(lineAfter(task, turn), ms);
  if (verdict === 'loss') return provedWin(name);
  if (verdict === 'win') {
    const answer = best ? `That is proved: the answer is ${best.san}.` : 'That is proved.';
    return failed(`${name} loses.`, answer, best && [best]);
  }
  if (task.goal === 'win')
    return verdict === 'draw' ? failed(`${name} only draws.`, 'That is proved.') : unsettled(name);
  if (verdict === 'draw' && task.before === 'draw')
    return solved(`${name} holds the draw.`, 'That is proved, and there is no win.');
  return judgeByEngine(task, turn, name);
}

async function judgeSeries(task: Task, turn: Move[]): Promise<Judgement> {
  const end = await call('position', lineAfter(task, turn));
  const ending = isOver(end) ? `${positionText(end, true)}.` : '';
  if (isWonBy(task.start, end)) return solved('That is mate.', ending);
  if (task.goal === 'mate') return failed('That is no mate.', ending || 'There is one to find.');
  const mate = await mateAfter(task, turn, SEARCH_MS);
  if (mate) return failed('This series allows mate.', sanOf(mate), mate);
  return judgeByEngine(task, turn, 'This series');
}

// A patient judge gives the solver a minute.
export function judge(task: Task, turn: Move[], isPatient: boolean): Promise<Judgement> {
  const { series } = variantNamed(task.start.variant);
  return series ? judgeSeries(task, turn) : judgeMove(task, turn, isPatient);
}
