// The server's API, as docs/api.md describes it, and two values that follow from its objects.
import type { DrillCalls } from './drill';
import type { InsightCalls } from './insight';
import type { LibraryCalls } from './library';
import type { ProofCalls } from './proofs';
import type { StudyCalls } from './studies';

export type Color = 'white' | 'black';
export type Result = '*' | '1-0' | '0-1' | '1/2-1/2';
export const OFFER_KINDS = ['draw', 'takeback', 'rematch'] as const;
export type OfferKind = (typeof OFFER_KINDS)[number];
export type Opponent = 'engine' | 'friend' | 'anyone' | 'same-screen';
export type Control = { initial: number; increment: number } | { days: number } | null;

export interface Variant {
  name: string;
  title: string;
  size: number;
  series: boolean;
  ten_series: boolean; // whether that draw is among its own rules
  mates_last: boolean; // whether mate must fall on the last move of a series
  castling: boolean;
  antichess960: boolean;
  start: string;
  centipawns_per_logit: number; // the scale between a score and the points to expect
  // What the server offers for it. Pages ask these, and never infer one from the rules.
  engine: boolean;
  chances: boolean; // of a win, a draw and a loss, with each engine line
  solver: boolean;
  series_solver: boolean;
  tables: boolean;
  mate_finder: boolean;
  puzzles: 'win' | 'mate' | null;
}

export interface Profile {
  name: string;
  starts: Record<string, string>;
}

export interface Hello {
  key: string;
  profile: Profile;
  variants: Variant[];
  share_url: string | null;
}

export interface Move {
  uci: string;
  san: string;
}

export interface Line {
  variant?: string;
  fen?: string;
  antichess960?: number;
  ten_series?: boolean;
  moves?: string[];
}

export interface Position {
  variant: string;
  fen: string;
  side: Color;
  number: number;
  played: number;
  check: boolean;
  must_capture: boolean;
  result: Result;
  reason: string | null;
  draw_claim: string | null;
  draw_waived: boolean;
  legal: Move[];
  premoves: string;
  last?: Move | null;
}

// Whether a game in play would end here.
export const isOver = ({ result, draw_claim, draw_waived }: Position): boolean =>
  result !== '*' || (!!draw_claim && !draw_waived);

export interface Summary {
  id: string;
  variant: string;
  start: string;
  ten_series: boolean;
  status: 'waiting' | 'playing' | 'over';
  players: Record<Color, { name: string; level: number | null } | null>;
  control: Control;
  result: Result;
  reason: string | null;
  fen: string;
  updated: number;
}

export interface Game extends Summary {
  position: Position;
  clock: (Record<Color, number> & { running: boolean }) | null;
  offers: Record<OfferKind, Color | null>;
  declined: Record<OfferKind, Color | null>;
  engine_draw: 'possible' | 'declined' | null;
  rematch: string | null;
  public: boolean;
  moves: string[];
  san: string[];
  turns: number[];
  turn_fen: string;
  frames: string[];
}

export interface GameView {
  you: Color[];
  game: Game;
}

export interface OwnGame extends Summary, Pick<Game, 'offers' | 'clock'> {
  you: Color[];
  your_turn: boolean;
  last_turn: string[];
  deadline?: number; // for the side to move; the page works it out when the game arrives
}

export interface Lobby {
  seeks: Summary[];
  games: Summary[];
}

// In thousandths, for the side to move.
export interface Chances {
  win: number;
  draw: number;
  loss: number;
}

export interface EngineLine {
  moves: string[];
  san: string[];
  score: number;
  mate: number | null;
  chances: Chances | null; // where the variant offers them
}

export interface Report {
  moves: string[];
  score: number;
  expected: number;
  chances: Chances | null;
  depth: number;
  nodes: number;
  lines: EngineLine[];
}

export type Mark = 'inaccuracy' | 'mistake' | 'blunder';

export interface JudgedTurn {
  eval: { score: number; mate: number | null; expected: number } | null; // for White, after it
  mark: Mark | null;
  misses_win: boolean;
  before: Verdict; // this and the next are what is proved for the mover
  after: Verdict;
  throws_win: boolean;
}

// For each position of a review, White's expected points in thousandths.
export type ReviewGraph = (number | null)[];

export interface ReviewProgress {
  stage: 'search' | 'prove';
  done: number;
  total: number;
  graph: ReviewGraph;
}

export interface ReviewResult {
  turns: JudgedTurn[];
  graph: ReviewGraph;
  better_san: string[][];
  pgn: string; // the line with the review written into it
}

export interface Series {
  moves: string[];
  san: string[];
}

export interface Mate extends Series {
  verdict: 'mate' | 'none' | 'unknown';
  none_within: number;
}

// The verdict is on a mate in the attacker's next series.
export interface Safety extends Mate {
  attacker: Color;
  series: number;
  mates_last: boolean; // whether a shorter mate needs waiting moves
  threats: Series[];
}

export type Verdict = 'win' | 'loss' | 'draw' | 'unknown';

// For the side to move, with the rest of its series.
export interface SeriesValue extends Series {
  verdict: Verdict;
  wins_in: number | null;
  shortest: boolean;
  none_within: number;
}

export interface Defence extends Series {
  answer: SeriesValue;
}

// The answer of `solve` in a series game. The defences follow a winning series.
export interface SeriesSolution extends SeriesValue {
  defences: Defence[];
  defence_count: number;
  counts_all: boolean;
}

// Whether the last series forces mate in the next, with the defence.
export interface KeyReply extends Series {
  verdict: 'win' | 'fail' | 'unknown';
}

// For the side to move or, of a move, for the side that makes it.
export interface Value {
  verdict: Verdict;
  wins_in: number | null;
  at_least: boolean;
  needs_tables: boolean;
  proof_nodes: number | null;
  table: { wdl: number; dtz: number } | null;
}

export type ValuedMove = Move & Value;

// The answer of `look_up`: what the proofs and tables say of a position and its moves.
export interface Knowledge extends Value {
  moves: ValuedMove[];
  lacks_tables: boolean;
  has_repeats: boolean;
}

// A move's proof and disproof numbers in a search that is under way.
export interface Standing {
  move: string;
  verdict: Verdict;
  to_win: number | null;
  to_lose: number | null;
}

// The line that an unfinished search takes for the hardest.
export interface MainLine {
  attacker: Color;
  work: number;
  moves: { move: string; refuted: number; defences: number }[];
  san: string[];
}

export interface SolverReport extends Omit<Value, 'table'> {
  move: string | null;
  nodes: number;
  standings: Standing[];
  main_line: MainLine | null;
}

export interface Notes {
  comment?: string;
  preface?: string;
  nags?: number[];
  clock?: number | null;
}

export interface PgnNode extends Notes, Partial<Move> {
  parent?: number;
  fen?: string;
}

export interface PgnTree {
  variant: string;
  ten_series: boolean;
  result: Result;
  tags: Record<string, string>;
  nodes: PgnNode[];
  recorded?: string; // of a chapter: the main line to which the result belongs
}

export interface Challenge extends Line {
  opponent: Opponent;
  color: Color | 'random';
  level: number;
  control: Control;
}

type InGame<More = object> = { game: string } & More;

// For each call, its arguments and its result.
export interface Calls extends DrillCalls, InsightCalls, LibraryCalls, ProofCalls, StudyCalls {
  hello: [{ key?: string }, Hello];
  ping: [object, object];
  set_name: [{ name: string }, Profile];
  set_start: [Line, Profile];
  games: [{ offset: number; follow?: boolean }, { games: OwnGame[]; more: boolean }];
  lobby: [object, Lobby];
  leave: [object, object];
  create: [Challenge, GameView];
  game: [InGame, GameView];
  join: [InGame, object];
  move: [InGame<{ ply: number; fen: string; moves: string[] }>, object];
  resign: [InGame, object];
  abort: [InGame, object];
  offer: [InGame<{ kind: OfferKind }>, object];
  decline: [InGame<{ kind: OfferKind }>, object];
  position: [Line, Position];
  analyse: [Line & { lines: number; ms: number }, Report];
  review: [Line & { ms?: number }, ReviewResult];
  mate: [Line & { ms: number }, Mate];
  safety: [Line & { color?: Color; ms: number }, Safety];
  defend: [Line & { ms: number }, KeyReply];
  solve: [Line & { ms: number }, SolverReport];
  look_up: [Line, Knowledge];
  stop_analysis: [{ only?: 'search' | 'review' }, object];
  read_pgn: [
    { pgn: string; variant?: string; language?: string; number?: number },
    PgnTree & { more: boolean; warning: string | null },
  ];
  unpack: [{ compression: string; base64: string }, { base64: string }];
}

// A call's progress has the form of its result, but for a review's.
export type ProgressOf<Name extends keyof Calls> = Name extends 'review'
  ? ReviewProgress
  : Calls[Name][1];

export interface Events {
  game: GameView;
  lobby: Lobby;
  own_game: { game: OwnGame };
  presence: { game: string; present: Record<Color, boolean> };
}

export const movesLeft = ({ number, played }: Position): number => number - played;

// Undefined in a game between people.
export const engineLevel = ({ players: { white, black } }: Summary): number | undefined =>
  white?.level ?? black?.level ?? undefined;
