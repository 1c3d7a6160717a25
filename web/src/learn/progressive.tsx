import { holds, knightsLeft, whyNoCheck, whyNoMate, wins } from './lesson';
import type { Lesson } from './lesson';

const SERIES: Lesson = {
  title: 'Turns grow',
  text: (
    <>
      This is chess, with castling and promotion, in which White makes one move, Black two, White
      three, and so on. Each turn is a series, and one piece may make any number of its moves. Your
      king may never stand in check, so you answer one with your first move.
    </>
  ),
  fen: 'r1bqkbnr/pppp1ppp/2n5/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 3',
  exercise: {
    task: 'Black has been careless. Mate with your series of three.',
    solution: 'Bc4 Qh5 Qxf7',
    isSolved: wins,
    whyNot: whyNoMate,
  },
};

const EN_PASSANT: Lesson = {
  title: 'En passant comes first',
  text: (
    <>
      You may take en passant only with the first move of your series. The pawn must have made its
      double step in the last series and not moved again, and the square that it passed must be
      empty.
    </>
  ),
  fen: '8/8/7k/2pP4/8/8/8/K7 w - c6 0 3',
  exercise: {
    task: 'Black has just played c7–c5. Take that pawn, and make a queen.',
    solution: 'dxc6 c7 c8=Q',
    isSolved: (p) => holds('Q')(p) && !holds('p')(p),
    whyNot: (end) =>
      holds('p')(end)
        ? 'the pawn on c5 could be taken only with the first move, by dxc6'
        : 'you took the pawn, but made no queen',
  },
};

const DRAWS: Lesson = {
  title: 'Draws',
  text: (
    <>
      A player without a legal move who is not in check draws, at the start of a series or within
      it: here Black’s pawn has one step left. So do ten series in a row without a capture or pawn
      move, unless mate can be forced or that rule is switched off, and a position in which nobody
      can mate. Repetition is no draw.
    </>
  ),
  fen: '7k/5Q2/8/p7/8/P7/8/K7 b - - 0 4',
};

export const ITALIAN: Lesson[] = [
  SERIES,
  {
    title: 'Check only with the last move',
    text: <>A series is always played in full. No earlier move may give check, not even mate.</>,
    fen: '7k/6pp/8/8/8/8/8/KR6 w - - 0 3',
    exercise: {
      task: 'Try to mate at once. Then mate with move three.',
      solution: 'Rb2 Rb3 Rb8',
      isSolved: wins,
      whyNot: whyNoMate,
    },
  },
  {
    title: 'Progressive checkmate',
    text: (
      <>
        A check must be answered with the first move of a series, and that move may not give check
        itself. So a player whose every escape would give check has lost.
      </>
    ),
    fen: 'k7/8/8/4K3/8/7R/3b4/8 w - - 0 3',
    exercise: {
      task: 'Take your king to c7. Then give a check that Black can escape only by checking you.',
      solution: 'Kd6 Kc7 Ra3',
      isSolved: wins,
      whyNot: whyNoMate,
      moral: 'Only Ba5+ would block, and it gives check with the first move of four.',
    },
  },
  EN_PASSANT,
  DRAWS,
];

export const SCOTTISH: Lesson[] = [
  SERIES,
  {
    title: 'A check ends your series',
    text: (
      <>
        You may give check with any move, but you lose the rest of your turn. Your opponent still
        gets the next number of moves.
      </>
    ),
    fen: '6k1/8/8/n7/8/8/8/1R4K1 w - - 0 5',
    exercise: {
      task: 'You have five moves. Take the knight before you give check.',
      solution: 'Rb5 Rxa5 Ra8',
      isSolved: (p) => p.check && !holds('n')(p),
      whyNot: (end) =>
        end.check
          ? `the check ends your series before you have taken ${knightsLeft(end)}`
          : whyNoCheck(end),
    },
  },
  {
    title: 'Mate may come at any move',
    text: <>A mate ends the game, even before the series is complete.</>,
    fen: '7k/6pp/8/8/8/8/1P6/KR6 w - - 0 5',
    exercise: {
      task: 'You have five moves, and need only two to mate.',
      solution: 'Rc1 Rc8',
      isSolved: wins,
      whyNot: whyNoMate,
    },
  },
  EN_PASSANT,
  DRAWS,
];
