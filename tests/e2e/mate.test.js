import assert from 'node:assert/strict';
import { test } from 'node:test';
import { answer, output, run, tremendousFen } from '../support/tremolo.js';

const SIX_ROUTES = ['--variant=italian', '--fen=5K1k/7p/8/8/8/8/3N4/8 w - - 0 3'];

test('a mate comes as moves that end the game', () => {
  const { verdict, moves } = answer('mate', ...SIX_ROUTES, '--nodes=100000');
  assert.equal(verdict, 'mate');
  assert.equal(answer('show', ...SIX_ROUTES, `--moves=${moves.join(' ')}`).result, '1-0');
  assert.match(output(['mate', ...SIX_ROUTES, '--nodes=100000']), /^Mate: .*Nf7#$/m);
});

test('none is proved, and unknown is not', () => {
  assert.deepEqual(answer('mate', '--variant=scottish', '--nodes=100000').verdict, 'none');
  const open = answer('mate', '--variant=italian', '--moves=e4 e5 f6 d4 Nf3 Nc3', '--nodes=1');
  assert.deepEqual([open.verdict, open.moves], ['unknown', []]);
  const listed = answer('mate', '--variant=scottish', '--all', '--nodes=100000');
  assert.deepEqual([listed.solutions, listed.complete], [[], true]);
});

test('--all counts routes apart and orders together', () => {
  const routes = answer('mate', ...SIX_ROUTES, '--all', '--nodes=100000');
  assert.deepEqual(
    [routes.solutions.map(({ orders }) => orders), routes.complete],
    [[1, 1, 1, 1, 1, 1], true],
  );
  const flags = ['--variant=italian', '--moves=a3 a6 a5', '--all', '--nodes=1000000'];
  assert.match(output(['mate', ...flags]), /There is no mate/);
  const ladder = [
    '--variant=scottish',
    '--fen=7k/8/8/8/8/8/P7/KRR5 w - - 0 3',
    '--all',
    '--nodes=1000000',
  ];
  const { solutions } = answer('mate', ...ladder);
  const spelt = (moves) => [...moves].sort().join(' ');
  assert.equal(solutions.find(({ moves }) => spelt(moves) === 'a2a3 b1b7 c1c8').orders, 2);
  assert.equal(new Set(solutions.map(({ moves }) => spelt(moves))).size, solutions.length);
});

test('--shortest proves that nothing is quicker', () => {
  const fen = `--fen=${tremendousFen('Ka1 Rb1 Rc2 kh16', 'w - - 0 40')}`;
  const { moves, shortest } = answer('mate', fen, '--shortest', '--nodes=1000000');
  assert.deepEqual([moves.length, shortest], [2, true]);
});

test('Losing Chess has no mate to look for', () => {
  const { status, stderr } = run(['mate']);
  assert.equal(status, 2);
  assert.match(stderr, /Losing Chess has no mate/);
});

test('every answer says within how many moves there is no mate', () => {
  const start = (series) =>
    `--fen=rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 ${series}`;
  const reach = (...flags) => {
    const { verdict, none_within } = answer('mate', '--threads=1', ...flags);
    return [verdict, none_within];
  };
  assert.deepEqual(reach('--variant=scottish', start(3), '--nodes=100000'), ['none', 3]);
  assert.deepEqual(reach('--variant=scottish', start(7), '--shortest', '--nodes=1000000'), [
    'mate',
    3,
  ]);
  assert.deepEqual(reach('--variant=italian', start(7), '--nodes=1000000'), ['mate', 6]);
  assert.deepEqual(reach('--variant=scottish', start(7), '--nodes=1'), ['unknown', 0]);

  const { fen } = answer('show', '--variant=tremendous');
  const armies = [`--fen=${fen.replace(/1$/, '9')}`, '--nodes=5000'];
  const [verdict, moves] = reach(...armies);
  assert.ok(verdict === 'unknown' && moves >= 5 && moves < 9);
  assert.match(output(['mate', '--threads=1', ...armies]), RegExp(`none within ${moves} moves`));
});
