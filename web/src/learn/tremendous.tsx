import { writePieces } from '../common/notation';
import { holds, knightsLeft, whyNoCheck, whyNoMate, wins } from './lesson';
import type { Lesson } from './lesson';

// A large board from a list such as "Ka1 kp16", with White to play a series.
function wideFen(men: string, series: number): string {
  const pieces = new Map(men.split(' ').map((man) => [man.slice(1), man.charAt(0)]));
  return `${writePieces(pieces, 16)} w - - 0 ${series}`;
}

export const TREMENDOUS: Lesson[] = [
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
      whyNot: (end) => `your series is over, and you have not taken ${knightsLeft(end)}`,
    },
  },
  {
    title: 'Check only with the last move',
    text: (
      <>
        A check earlier in the series is not allowed, unless it mates. Your own king may never stand
        in check, so you answer one with your first move.
      </>
    ),
    fen: wideFen('Kb2 Rd4 ki12', 3),
    exercise: {
      task: 'Try to check at once. Then give check with move three.',
      solution: 'Re4 Rf4 Ri4',
      isSolved: (p) => p.check,
      whyNot: whyNoCheck,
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
      whyNot: whyNoMate,
    },
  },
  {
    title: 'Progressive checkmate',
    text: (
      <>
        A check must be answered with the first move of a series, and that move may not give check
        itself, unless it mates. So a player whose every escape would give such a check has lost.
      </>
    ),
    fen: wideFen('Ke13 Rh11 ka16 bd10', 3),
    exercise: {
      task: 'Take your king to c15. Then give a check that Black can escape only by checking you.',
      solution: 'Kd14 Kc15 Ra11',
      isSolved: wins,
      whyNot: whyNoMate,
      moral: 'Only Ba13+ would block, and it gives check with the first move of four.',
    },
  },
  {
    title: 'Draws',
    text: (
      <>
        A player without a legal move who is not in check draws, at the start of a series or within
        it, like Black here. So does a position in which nobody can mate. Repetition is no draw, and
        a bare king cannot win on time. Ten series in a row without a capture are a draw only if you
        choose that rule for a new game. Otherwise you can offer the computer a draw from then on,
        which it accepts unless it sees a forced win.
      </>
    ),
    fen: wideFen('Kb2 Qo14 kp16', 2).replace(' w ', ' b '),
  },
];
