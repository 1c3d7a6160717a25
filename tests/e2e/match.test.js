import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { manualClock } from '../support/clock.js';
import { between, BLACK_WINS, mock, oneGame, read, REAL, tags, write } from '../support/match.js';
import {
  answer,
  answers,
  output,
  run,
  scratch,
  tremendousFen,
  TREMOLO,
} from '../support/tremolo.js';

const tally = ({ wins, draws, losses }) => [wins, draws, losses];
const forfeits = (engine) => Object.entries(engine.forfeits).filter(([, count]) => count > 0);
const assertNear = (actual, expected) => assert.ok(Math.abs(actual - expected) < 0.1, `${actual}`);

// Plays a match in which no time passes but what a mock spends. The engines keep the real clock.
function timedAnswer(args) {
  const env = manualClock(join(scratch, 'clock'));
  const unfrozen = args.map((arg, i) =>
    args[i - 1] === '--engine' ? `env -u LD_PRELOAD ${arg}` : arg,
  );
  return answers(unfrozen, '', { env }).at(-1);
}

function openingsByRound(pgn) {
  const games = pgn.split(/(?=\[Event )/).sort((a, b) => tags(a, 'Round') - tags(b, 'Round'));
  return games.map((game) => /\n\n([^{]*)\{\s+book/.exec(game)[1]);
}

// An orphan stays a zombie where nothing reaps it.
function isRunning(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

async function assertAllEnded(log, count) {
  const pids = [...read(log).matchAll(/^pid (\d+)/gm)].map((match) => match[1]);
  assert.equal(pids.length, count);
  for (let tries = 0; tries < 1200 && pids.some(isRunning); tries++) await sleep(50);
  assert.deepEqual(pids.filter(isRunning), []);
}

for (const variant of ['losing', 'tremendous', 'italian', 'scottish']) {
  test(`${variant} games come in pairs, and their record bears out the answer`, () => {
    const flags = [`--variant=${variant}`, '--games=6', '--concurrency=2', '--nodes=3000'];
    const result = answer(...between(REAL, REAL, ...flags, `--pgn=${variant}.pgn`));
    const pgn = read(`${variant}.pgn`);
    const openings = openingsByRound(pgn);
    for (const game of [0, 2, 4]) assert.equal(openings[game], openings[game + 1]);
    assert.equal(new Set(openings).size, 3);

    const whites = tags(pgn, 'White');
    const points = answers(['replay', `${variant}.pgn`]).map((game, index) => {
      assert.equal(game.result === '*' ? '1/2-1/2' : game.result, game.declared);
      const white = { '1-0': 1, '1/2-1/2': 0.5, '0-1': 0 }[game.declared];
      return whites[index].endsWith('#1') ? white : 1 - white;
    });
    const counts = [1, 0.5, 0].map((value) => points.filter((p) => p === value).length);
    assert.deepEqual(tally(result), counts);
    assert.equal(whites.filter((name) => name.endsWith('#1')).length, 3);
    assert.deepEqual(result.engines.flatMap(forfeits), []);
  });
}

test('random openings follow the seed and the given moves, in whole series', () => {
  const openings = (name, seed) => {
    const flags = ['--variant=tremendous', '--moves=i7h9', '--games=2', `--seed=${seed}`];
    output(between(mock(''), mock(''), ...flags, `--pgn=${name}`));
    assert.equal(answers(['replay', name])[0].plies, 1 + 2 + 3);
    return read(name).match(/^1\. N\w*h9 2\. [^{]*/gm);
  };
  assert.deepEqual(openings('a.pgn', 1), openings('b.pgn', 1));
  assert.notDeepEqual(openings('c.pgn', 1), openings('d.pgn', 2));
});

test('openings come from FEN lines or PGN, without those that are over', () => {
  write('book.epd', `# two\r\n8/8/8/8/8/8/8/R7 b - -\r\n\r\n${BLACK_WINS}\r\n`);
  const { stdout, stderr } = run(between(REAL, REAL, '--openings=book.epd', '--games=4'));
  assert.match(stderr, /book.epd: openings left out as already over: 1/);
  assert.match(stdout, /2 won, 0 drawn, 2 lost\nScore 50.0%, Elo \+0.0/);
  assert.match(stdout, /White scores 0.0% and Black 100.0%; a game lasts 1.0 plies/);

  write('book.pgn', '1. e3 b5 *\n\n1. g3 *\n');
  output(between(REAL, REAL, '--openings=book.pgn', '--games=4', '--pgn=booked.pgn'));
  const expected = ['1. e3 b5 ', '1. e3 b5 ', '1. g3 ', '1. g3 '];
  assert.deepEqual(openingsByRound(read('booked.pgn')), expected);
});

test('each engine is sent its options, the position and the limits', () => {
  const flags = ['--option1=skill level=3', '--hash=8', '--clock=60+0.5', '--nodes=7'];
  timedAnswer(oneGame(mock('--log=first.log 200:e2e3'), mock('--log=second.log'), ...flags));
  assert.deepEqual(read('first.log').split('\n').slice(1, 9), [
    'uci',
    'setoption name UCI_Variant value antichess',
    'setoption name Hash value 8',
    'setoption name skill level value 3',
    'ucinewgame',
    'isready',
    'position startpos',
    'go wtime 60000 btime 60000 winc 500 binc 500 nodes 7',
  ]);
  assert.doesNotMatch(read('second.log'), /skill/);
  assert.match(read('second.log'), /startpos moves e2e3\ngo wtime 60300 btime 60000/);
});

test('a fault loses the game, is counted, and restarts the engine', async () => {
  const faults = [
    ['crash', 'crash', 'abandoned', 2, []],
    ['e2e5', 'illegal-move', 'rules infraction', 2, []],
    ['--flood hang', 'hang', 'stalled connection', 4, ['--movetime=1']],
  ];
  for (const [behaviour, kind, termination, processes, flags] of faults) {
    const faulty = mock(`--log=${kind}.log ${behaviour}`);
    const result = timedAnswer(between(faulty, REAL, '--games=2', `--pgn=${kind}.pgn`, ...flags));
    assert.deepEqual(tally(result), [0, 0, 2]);
    assert.deepEqual(result.engines.map(forfeits), [[[kind, 2]], []]);
    assert.deepEqual(tags(read(`${kind}.pgn`), 'Termination'), [termination, termination]);
    await assertAllEnded(`${kind}.log`, processes);
  }
});

test('a late answer loses, unless it is within the grace or the other side cannot win', () => {
  const taking = (ms, ...flags) => timedAnswer(oneGame(mock(`${ms}:a1b3`), mock(''), ...flags));
  const fen = '--fen=7n/p7/8/8/8/8/P7/N7 w';
  const fault = (ms, ...flags) => forfeits(taking(ms, fen, ...flags).engines[0]);
  assert.deepEqual(fault(120, '--movetime=20'), []);
  assert.deepEqual(fault(121, '--movetime=20'), [['overrun', 1]]);
  assert.deepEqual(tally(taking(121, fen, '--clock=0.02+9')), [0, 0, 1]);
  assert.deepEqual(tally(taking(9020, fen, '--movetime=20', '--grace=9000')), [1, 0, 0]);
  assert.deepEqual(tally(taking(121, '--fen=7n/8/8/8/8/8/8/N7 w', '--movetime=20')), [0, 1, 0]);
});

test('a series must be whole and legal, and may stop short only at the end of the game', () => {
  const fen = `--fen=${tremendousFen('Ka1 Rb15 Rc1 kp16', 'w - - 0 3')}`;
  const endings = [
    ['a1a2,a2a3', /White's illegal-move: the turn is too short by 1/],
    ['a1a2,a2a3,a3a4,p16o16', /White's illegal-move: p16o16: the turn is already over/],
    ['c1p1,a1a2,a2a3', /White's illegal-move: c1p1: .*check/],
    ['Ka2,Ka3,Ka4', /White's illegal-move: Ka2: UCI writes this move as a1a2/],
    ['c1c16', /White wins by checkmate/],
  ];
  for (const [moves, ending] of endings) {
    assert.match(run(oneGame(mock(moves), mock(''), fen)).stderr, ending);
  }
});

test('a flood of output is passed over, and input that is never read blocks nothing', async () => {
  const flooded = run(oneGame(mock('--flood a1a2'), mock(''), `--fen=${BLACK_WINS}`));
  assert.match(flooded.stderr, /Black wins by losing every piece/);

  const filler = `--option1=Hash=${'1'.repeat(100000)}`;
  const deaf = mock('--deaf --flood --log=deaf.log');
  const result = timedAnswer(oneGame(deaf, REAL, filler, '--timeout=2000'));
  assert.deepEqual(forfeits(result.engines[0]), [['hang', 1]]);
  await assertAllEnded('deaf.log', 2);
});

test('the margin counts pairs, and stays finite after a clean sweep', () => {
  // The mock splits the pairs in which White must take, and forfeits both games of the others.
  const takes = [
    '8/8/8/8/8/8/r7/R7',
    '8/8/8/8/8/8/q7/R7',
    '8/8/8/8/8/8/n7/R7',
    '8/8/8/8/8/8/b7/R7',
  ];
  write('mixed.epd', [...takes, '8/p7/8/8/8/8/7P/8', '8/p7/8/8/8/8/6P1/8', ''].join(' w\n'));
  const mixed = answer(...between(REAL, mock('a1a2'), '--openings=mixed.epd', '--games=12'));
  assert.deepEqual(mixed.pairs, [0, 0, 4, 0, 2]);
  assertNear(mixed.elo, 120.4);
  assertNear(mixed.margin, 147.4);

  const sweep = answer(...between(mock(''), REAL, '--games=4'));
  assert.equal(sweep.score, 0);
  assertNear(sweep.elo, -381.7);
  assert.ok(sweep.margin > 0);
});

test('repeated pairs are no evidence, and the match stops when only they are left', () => {
  write('two.pgn', '1. e3 b5 *\n\n1. g3 *\n');
  const flags = ['--openings=two.pgn', '--nodes=300', '--option2=Skill Level=0', '--sprt=0,50'];
  const once = answer(...between(REAL, REAL, ...flags, '--games=4'));
  for (const more of [['--pgn=two-games.pgn'], ['--pgn=two-games.pgn', '--resume']]) {
    const { stdout, stderr } = run(between(REAL, REAL, ...flags, ...more, '--games=200', '--json'));
    const { games, distinct_pairs, elo, margin, sprt } = JSON.parse(stdout);
    assert.deepEqual([games, distinct_pairs], [8, 2]);
    assert.deepEqual([elo, margin, sprt], [once.elo, once.margin, once.sprt]);
    assert.match(stderr, /stopped after 8 games: only repeats are left/);
  }
  const halfMore = answer(...between(REAL, REAL, ...flags, '--games=5'));
  assert.deepEqual([halfMore.elo, halfMore.margin], [once.elo, once.margin]);
  const parallel = run(between(REAL, REAL, ...flags, '--games=2000', '--concurrency=3'));
  assert.match(parallel.stdout, /^Distinct pairs: 2 of \d+;/m);
  assert.match(parallel.stderr, /only repeats are left/);
});

test('duplicates and transpositions count once, and hide no later opening', () => {
  const lines = [...Array(5).fill('1. e3 h6 2. a3'), '1. a3 h6 2. e3', '1. g3'];
  write('twice.pgn', lines.map((line) => `${line} *\n\n`).join(''));
  const booked = answer(...between(REAL, REAL, '--openings=twice.pgn'));
  assert.deepEqual([booked.games, booked.distinct_pairs], [2 * (7 + 2), 2]);
  const flags = ['--fen=8/7p/8/8/8/8/P7/8 w', '--random-turns=1', '--games=60'];
  const random = answer(...between(REAL, REAL, ...flags));
  assert.ok(random.games < 60);
  assert.equal(random.distinct_pairs, 2);
});

test('a match on the clock, or whose play has varied, waits longer for a new pair', () => {
  const play = (moves, ...flags) => {
    const start = ['--fen=8/8/8/8/8/8/rR6/R7 w', '--random-turns=0'];
    const result = answer(...between(mock(moves), mock(moves), ...start, ...flags));
    return [result.games / 2, result.distinct_pairs];
  };
  assert.deepEqual(play('a1a2|a1a2|b2a2'), [3 + 20, 2]);
  assert.deepEqual(play('a1a2|a1a2|a1a2|a1a2|b2a2', '--clock=600'), [5 + 20, 2]);
});

test('without the ten-series rule, thirty quiet series are adjudicated a draw', () => {
  const play = (name, fen, ...flags) => {
    const skill = '--option=Skill Level=0';
    const { stdout } = run(oneGame(REAL, REAL, `--fen=${fen}`, `--pgn=${name}`, skill, ...flags));
    return [/lasts (\d+)/.exec(stdout)[1], ...tags(read(name), 'Termination'), stdout];
  };
  // Neither side can take or mate in its one or two series.
  const bishops = (quiet) => tremendousFen('Ka1 Ba2 kp16 bp14', `w - - ${quiet} 1`);
  assert.deepEqual(play('ten.pgn', bishops(9), '--ten-series').slice(0, 2), ['1', 'normal']);
  const [series, termination, summary] = play('thirty.pgn', bishops(28));
  assert.deepEqual([series, termination], ['2', 'adjudication']);
  assert.match(summary, /0 won, 1 drawn[^]*Adjudicated games: 1/);
  assert.match(read('thirty.pgn'), /adjudication:\s30\sseries\swithout\sa\scapture\s}\s1\/2-1\/2/);
  const italian = ['4k3/8/7b/8/8/8/B7/4K3 w - - 29 1', '--variant=italian', '--no-ten-series'];
  assert.deepEqual(play('off.pgn', ...italian).slice(0, 2), ['1', 'adjudication']);
});

test('the SPRT ends a match on either side', () => {
  const better = answer(...between(REAL, mock(''), '--sprt=0,200'));
  assert.deepEqual([better.sprt.accepted, better.games], ['H1', 6]);
  assertNear(better.sprt.upper, 2.94);
  const equal = answer(...between(REAL, REAL, '--sprt=0,50,0.05,0.1'));
  assert.equal(equal.sprt.accepted, 'H0');
  assertNear(equal.sprt.lower, -2.25);
});

test('a match has its file to itself, keeps its games at Ctrl-C, and can be resumed', async () => {
  const flags = [`--fen=${BLACK_WINS}`, '--random-turns=0', '--games=4', '--pgn=broken.pgn'];
  // The second engine hangs until its script is changed.
  write('second.sh', `exec ${mock('--log=broken.log hang')}`);
  const args = between(mock('a1a2'), 'sh second.sh', ...flags, '--json');
  const child = spawn(TREMOLO, args, { cwd: scratch, stdio: ['ignore', 'pipe', 'pipe'] });
  const [printed, told] = [once(child.stdout, 'data'), child.stderr.toArray()];
  const hangs = () =>
    existsSync(join(scratch, 'broken.log')) && /go.*\npid/.test(read('broken.log'));
  while (!hangs()) await sleep(20);
  assert.deepEqual(tags(read('broken.pgn'), 'Round'), ['1']);
  assert.match(run([...args, '--resume']).stderr, /another match is writing to broken.pgn/);
  child.kill('SIGINT');
  assert.deepEqual(await once(child, 'exit'), [0, null]);
  assert.deepEqual(tally(JSON.parse(await printed)), [0, 0, 1]);
  assert.match((await told).join(''), /stopped after 1 game; to go on, use --resume\n$/);
  await assertAllEnded('broken.log', 3);

  write('second.sh', `exec ${mock('crash')}`);
  const resume = () => [...args, '--resume'];
  const resumed = answer(...resume());
  assert.deepEqual(tally(resumed), [2, 0, 2]);
  assert.deepEqual(tags(read('broken.pgn'), 'Round'), ['1', '2', '3', '4']);
  assert.deepEqual(answer(...resume()).engines.map(forfeits), [[], [['crash', 2]]]);
});

test('an engine that lists no variants is trusted, with a warning', () => {
  const { status, stderr } = run(oneGame(mock('--variants='), REAL));
  assert.equal(status, 0);
  assert.match(stderr, /warning: Mock has no UCI_Variant/);
});

test('a match that cannot be played gets one line, and the exit status of its kind', () => {
  write('bad.epd', `${BLACK_WINS}\n8/8 w\n`);
  write('bad.pgn', '1. e3 e4 *');
  write('other.pgn', '[Variant "Tremendous"]\n\n*');
  const usual = (...flags) => between(REAL, REAL, ...flags);
  const faults = [
    [between(REAL, './missing'), 1, /engine 2 \(.\/missing\): cannot run it: .*No such file/],
    [between('true', REAL), 1, /engine 1 \(true\): it ended before it said uciok/],
    [between('sleep 600', REAL, '--timeout=50'), 1, /did not say uciok within 50 ms/],
    [between(REAL, mock('--variants=chess')), 1, /engine 2 .*does not offer antichess/],
    [usual('--option2=Speed=9'), 1, /engine 2 .*no option "Speed"/],
    [usual('--openings=bad.epd'), 1, /bad.epd: line 2: bad FEN/],
    [usual('--openings=bad.pgn'), 1, /bad.pgn: game 1, line 1/],
    [usual('--openings=other.pgn', '--variant=losing'), 1, /game 1: this is Tremendous/],
    [usual('--openings=/dev/null'), 1, /holds no opening/],
    [usual('--fen=8/8/8/8/8/8/8/R7 b'), 1, /already over/],
    [usual(`--fen=${BLACK_WINS}`), 1, /random turns keep ending the game/],
    [usual('--pgn=missing/games.pgn'), 1, /missing\/games.pgn: No such file/],
    [['match', '--engine', REAL], 2, /--engine twice/],
    [between(REAL, '"open'), 2, /--engine .*quot/],
    [usual('--option=Hash'), 2, /NAME=VALUE/],
    [usual('--games=0'), 2, /--games/],
    [usual('--clock=nan+1'), 2, /--clock/],
    [usual('--clock=1', '--movetime=1'), 2, /not both/],
    [usual('--sprt=5,0'), 2, /--sprt/],
    [usual('--resume'), 2, /--pgn/],
    [usual('--openings=bad.epd', '--moves=e3'), 2, /--openings/],
  ];
  for (const [args, status, message] of faults) {
    const result = run(args);
    assert.deepEqual([result.status, result.stdout], [status, ''], args.join(' '));
    assert.match(result.stderr, /^tremolo: .*\n$/);
    assert.match(result.stderr, message);
  }
});

test('adjudication ends a game only when both engines agree, and asks for no only move', () => {
  const play = (white, black, fen) => {
    write('agreed.pgn', '');
    const flags = ['--adjudicate', '--pgn=agreed.pgn', `--fen=${fen}`];
    const result = answer(...oneGame(mock(white), mock(black), ...flags));
    return [...tally(result), ...tags(read('agreed.pgn'), 'Termination')];
  };
  const kings = '7k/8/8/8/8/8/8/K7 w - - 15 1';
  assert.deepEqual(play("'a1a2@mate 9'", "'h8h7@mate -8'", kings), [1, 0, 0, 'adjudication']);
  assert.deepEqual(play("'a1a2@mate 9' crash", "'h8h7@mate 8'", kings), [0, 0, 1, 'abandoned']);
  const stroll = (path, score) =>
    path
      .slice(1)
      .map((to, i) => `'${path[i]}${to}@cp ${score}'`)
      .join(' ') + ' crash';
  const white = stroll(['a1', 'b1', 'c1', 'd1', 'e1', 'f1'], 5);
  const black = (score) => stroll(['h8', 'g8', 'f8', 'e8', 'd8', 'c8'], score);
  assert.deepEqual(play(white, black(-30), kings), [0, 1, 0, 'adjudication']);
  assert.deepEqual(play(white, black(31), kings), [0, 0, 1, 'abandoned']);
  assert.deepEqual(play('crash', 'crash', BLACK_WINS), [0, 0, 1, 'normal']);
});

test("--scores keeps each engine's score, from White's side", () => {
  const play = (...flags) => {
    write('scores.pgn', '');
    const white = mock("'a1a2@cp 35' a2a3 'a3a4@mate -4'");
    const black = mock("'h8h7@cp 120' 'h7h6@mate 5' crash");
    const game = oneGame(white, black, '--pgn=scores.pgn', '--fen=7k/8/8/8/8/8/8/K7 w', ...flags);
    assert.match(run(game).stderr, /^Game 1, [^:]*: White wins/m);
    return read('scores.pgn').replaceAll(/\s+/g, ' ');
  };
  const moves = play('--scores');
  assert.match(moves, /Ka2 { \[%eval 0.35\] } 1... Kh7 { \[%eval -1.20\] } 2. Ka3 Kh6/);
  assert.match(moves, /Kh6 { \[%eval #-5\] } 3. Ka4 { \[%eval #-4\] White wins/);
  assert.doesNotMatch(play(), /eval/);
  assert.match(run(between(REAL, REAL, '--scores')).stderr, /--scores: name the match's file/);
});
