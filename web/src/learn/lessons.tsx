// The rules of each game, a step at a time.
import type { JSX } from 'preact';
import type { Position } from '../api/types';
import { readPieces, writePieces } from '../common/notation';

export interface Exercise {
  task: string;
  solution: string; // White's moves; a reply is played whenever it is forced
  isSolved: (position: Position) => boolean;
}

export interface Lesson {
  title: string;
  text: JSX.Element;
  fen?: string; // the variant's start if not given
  exercise?: Exercise;
}

const wins = (position: Position): boolean => position.result === '1-0';
const holds = (letter: string) => (position: Position) =>
  [...readPieces(position.fen).values()].includes(letter);

// A large board from a list such as "Ka1 kp16", with White to play a series.
function wideFen(men: string, series: number): string {
  const pieces = new Map(men.split(' ').map((man) => [man.slice(1), man.charAt(0)]));
  return `${writePieces(pieces, 16)} w - - 0 ${series}`;
}

const LOSING: Lesson[] = [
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
    exercise: { task: 'Promote to a king.', solution: 'b8=K', isSolved: holds('K') },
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

const TREMENDOUS: Lesson[] = [
  {
    title: 'A game by Vadrya Pokshtya',
    text: (
      <>
        Each side has 112 pieces on a board of 16×16. They move as in chess, without pawns or
        castling, and the goal is mate. This start array is a reconstruction:{' '}
        <a href="https://www.chessvariants.org/rules/tremendouschess">the inventor’s page</a> gives
        it only as a picture, which we could not obtain. In{' '}
        <a href="/editor?variant=tremendous">the editor</a> you can save another for your games.
      </>
    ),
  },
  {
    title: 'Turns grow',
    text: (
      <>
        White makes one move, Black two, White three, and so on. Each turn is a series, and must be
        played in full. One piece may make any number of its moves.
      </>
    ),
    fen: wideFen('Kb2 Rd4 nd11 nk11 nk6 kn15', 3),
    exercise: {
      task: 'Take all three knights in a series of three.',
      solution: 'Rxd11 Rxk11 Rxk6',
      isSolved: (p) => !holds('n')(p),
    },
  },
  {
    title: 'Check only with the last move',
    text: (
      <>
        A check earlier in the series is not allowed. Your own king may never stand in check, so you
        answer one with your first move.
      </>
    ),
    fen: wideFen('Kb2 Rd4 ki12', 3),
    exercise: {
      task: 'Try to check at once. Then give check with move three.',
      solution: 'Re4 Rf4 Ri4',
      isSolved: (p) => p.check,
    },
  },
  {
    title: 'Mate may come at any move',
    text: <>A mate ends the game, even before the series is complete.</>,
    fen: wideFen('Kb2 Rd4 Rl7 kh16', 5),
    exercise: {
      task: 'You have five moves, and need only two to mate.',
      solution: 'Rd15 Rl16',
      isSolved: wins,
    },
  },
  {
    title: 'Progressive checkmate',
    text: (
      <>
        Your first move may not give check either. So if every escape from a check would give check,
        without mating, you have lost.
      </>
    ),
    fen: wideFen('Kc15 Rh11 ka16 bd10', 1),
    exercise: {
      task: 'Give a check that Black can escape only by checking you.',
      solution: 'Ra11',
      isSolved: wins,
    },
  },
  {
    title: 'Draws',
    text: (
      <>
        A player without a legal move who is not in check draws, at the start of a series or within
        it, like Black here. So do ten series in a row without a capture, unless that rule is
        switched off, and a position in which nobody can mate. Repetition is no draw, and a bare
        king cannot win on time.
      </>
    ),
    fen: wideFen('Kb2 Qo14 kp16', 2).replace(' w ', ' b '),
  },
];

export const LESSONS: Record<string, Lesson[]> = { losing: LOSING, tremendous: TREMENDOUS };
