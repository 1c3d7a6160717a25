// A UCI engine for the tests of matches, which does what its arguments say.
// Usage: mock-engine.js [--log FILE] [--variants "A B"] [--deaf] [--flood] [ANSWER…]
// Each `go` of a game takes the next answer: moves, `crash`, `hang`, or `MS:moves`, which first
// advances the match's manual clock. So does a flood without an answer.
// Moves may end in `@SCORE`, such as `@mate 3`. Of `A|B`, each use takes the next in turn.
import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { advanceClock } from './clock.js';

const { values, positionals: answers } = parseArgs({
  allowPositionals: true,
  options: {
    log: { type: 'string' },
    variants: { type: 'string', default: 'antichess tremendous' },
    deaf: { type: 'boolean' },
    flood: { type: 'boolean' },
  },
});

const log = (line) => values.log && appendFileSync(values.log, `${line}\n`);
const say = (text) => new Promise((resolve) => process.stdout.write(`${text}\r\n`, resolve));

async function introduce() {
  const variants = values.variants.split(' ').map((name) => `var ${name}`);
  await say('id name Mock\noption name Skill Level type spin\noption name Hash type spin');
  if (values.variants) await say(`option name UCI_Variant type combo ${variants.join(' ')}`);
  await say('option name Ten Series type check\nuciok');
}

// With a child of its own, which must not be left behind either.
async function hang() {
  log(`pid ${spawn('sleep', ['600'], { stdio: 'ignore' }).pid}`);
  while (values.flood) {
    // More than the pipe and the match's buffer hold, so time passes only while the match listens.
    await say('info string noise\n'.repeat(20000));
    advanceClock(process.env, 1000);
  }
  await sleep(600000);
}

async function think(answer) {
  if (answer === 'crash') process.exit(3);
  if (answer === 'hang') await hang();
  // The long line ends in what would be an answer if the line were cut rather than passed over.
  if (values.flood) await say(`${'info\n'.repeat(100000)}${' '.repeat(2 ** 22)}bestmove a1a1`);
  const [play, score] = answer.split('@');
  if (score) await say(`info multipv 1 score ${score}\ninfo multipv 2 score cp 500`);
  const [moves, delay] = play.split(':').reverse();
  if (delay) advanceClock(process.env, Number(delay));
  await say(`bestmove ${moves} ponder a1a1`);
}

log(`pid ${process.pid}`);
if (values.deaf) {
  await introduce();
  await say('readyok');
  await hang();
}
let turn = 0;
let uses = 0;
for await (const line of createInterface({ input: process.stdin })) {
  log(line);
  if (line === 'uci') await introduce();
  if (line === 'isready') await say('readyok');
  if (line === 'ucinewgame') turn = 0;
  if (line.startsWith('go')) {
    const choices = (answers[turn++] ?? '(none)').split('|');
    await think(choices[uses++ % choices.length]);
  }
}
