import { readPieces, roleOf } from '../common/notation';
import { holds, repliesText, wins } from './lesson';
import type { Lesson } from './lesson';

export const LOSING: Lesson[] = [
  {
    title: 'Captures are compulsory',
    text: (
      <>
        The men move as in chess, without castling. If you can capture, you must, also en passant;
        which capture is your choice. Rings mark the forced captures.
      </>
    ),
    fen: '4k3/8/8/1p6/8/2N5/P7/5B2 w - - 0 1',
    exercise: {
      task: 'Try to move the pawn. Then make a legal move.',
      solution: 'Nxb5',
      isSolved: (p) => !holds('p')(p),
    },
  },
  {
    title: 'Lose everything to win',
    text: (
      <>
        There is no check: the king is taken like any other piece. You win when you have nothing
        left.
      </>
    ),
    fen: '8/8/2r5/8/8/6R1/7P/8 w - - 0 1',
    exercise: {
      task: 'Make the black rook take both your men.',
      solution: 'Rc3 h3',
      isSolved: wins,
      whyNot: (end) => `Black has nothing to take, and may play ${repliesText(end)}`,
    },
  },
  {
    title: 'No move? You win',
    text: <>If it is your turn and you cannot move, you win too, however much you have left.</>,
    fen: '8/7p/8/8/7P/8/8/8 w - - 0 1',
    exercise: { task: 'Leave yourself without a move.', solution: 'h5', isSolved: wins },
  },
  {
    title: 'A pawn may become a king',
    text: (
      <>
        It promotes to a queen, rook, bishop, knight or king. A king is often best, as it is hard to
        force into captures.
      </>
    ),
    fen: '8/1P6/8/8/8/8/5k2/8 w - - 0 1',
    exercise: {
      task: 'Promote to a king.',
      solution: 'b8=K',
      isSolved: holds('K'),
      whyNot: ({ fen }) => `that makes a ${roleOf(readPieces(fen).get('b8') ?? '')}, not a king`,
    },
  },
  {
    title: 'Draws',
    text: (
      <>
        A third repetition is a draw, and so are fifty moves each without a capture or pawn move. So
        is a dead position, like this one: bishops of opposite shades never meet. If your time runs
        out you lose, unless your opponent could never have won.
      </>
    ),
    fen: '8/8/2b5/8/8/4B3/8/8 w - - 0 1',
  },
];
