// The man page, the completion and the credits against what the program really has.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import test from 'node:test';
import { TREMOLO, output, scratch } from '../support/tremolo.js';

const captures = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
const COMMANDS = captures(output(['--help']), /^ {2}(?!tremolo)(\S+)/gm);
const flagsOf = (command) => captures(output([command, '--help']), /^ {2}(--[^= ]+)/gm);

function complete(line) {
  const script = `
    . /usr/share/bash-completion/bash_completion
    . "$1"
    COMP_LINE=$2 COMP_POINT=\${#2} COMP_WORDS=("\${@:3}") COMP_CWORD=$(($# - 3))
    _tremolo "$3"
    printf '%s\\n' "\${COMPREPLY[@]}"`;
  const words = [TREMOLO, ...line.replace('=', ' = ').split(' ')];
  const args = ['-c', script, 'bash', resolve('packaging/tremolo.bash'), `${TREMOLO} ${line}`];
  const offers = execFileSync('bash', [...args, ...words], { cwd: scratch, stdio: 'pipe' });
  return String(offers).split('\n').filter(Boolean).sort();
}

test('--version gives the version of the build', () => {
  const [version] = captures(readFileSync('CMakeLists.txt', 'utf8'), /tremolo VERSION (\S+)/g);
  assert.equal(output(['--version']), `Tremolo ${version}\n`);
});

test('the man page has each command with just its flags', () => {
  const page = readFileSync(join(dirname(TREMOLO), 'tremolo.1'), 'utf8').replace(
    /\\&|\\(?=-)/g,
    '',
  );
  const parts = page.split(/^\.S[HS] /m);
  for (const command of COMMANDS) {
    const part = parts.find((each) => new RegExp(`^"tremolo ${command}[ "]`).test(each));
    assert.deepEqual(captures(part, /^\\fB(--[^\\]+)/gm), flagsOf(command));
  }
});

test('the help leaves out the common flags that do nothing for a command', () => {
  assert.ok(flagsOf('analyse').includes('--json'));
  assert.ok(!flagsOf('serve').includes('--json'));
  assert.ok(!flagsOf('show').includes('--threads'));
  assert.equal(output(['show', '--threads=2']), output(['show']));
});

test('completion offers each command and its flags', () => {
  assert.deepEqual(complete(''), [...COMMANDS, '--help', '--version'].sort());
  for (const command of COMMANDS) {
    assert.deepEqual(complete(`${command} --`), [...flagsOf(command), '--help'].sort());
  }
});

test('completion offers every variant', () => {
  const combo = /UCI_Variant.*/.exec(output(['uci'], 'uci\n'))[0];
  const offers = complete('show --variant ');
  const listed = captures(combo, / var (\S+)/g).filter((name) => !/giveaway|suicide/.test(name));
  assert.equal(offers.length, listed.length);
  for (const variant of offers) output(['show', '--variant', variant]);
});

test('completion offers values, actions and files where they belong', () => {
  mkdirSync(join(scratch, 'notes'));
  writeFileSync(join(scratch, 'new.pgn'), '');
  assert.deepEqual(complete('play --variant=tr'), ['tremendous']);
  assert.deepEqual(complete('play --color '), ['black', 'random', 'white']);
  assert.deepEqual(complete('solve --tables n'), ['none', 'notes']);
  assert.deepEqual(complete('solve --proof ne'), ['new.pgn']);
  assert.deepEqual(complete('proof '), 'add export list merge remove save verify'.split(' '));
  assert.deepEqual(complete('proof verify ne'), ['new.pgn']);
  assert.deepEqual(complete('replay --pgn ne'), ['new.pgn']);
  assert.deepEqual(complete('replay --time '), []);
  assert.deepEqual(complete('show '), []);
});

test('every package that the site bundles is credited', () => {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  const bundled = Object.keys(packages).filter((path) => path && !packages[path].dev);
  const credited = captures(readFileSync('packaging/copyright', 'utf8'), /^Files: (.+)\/\*$/gm);
  assert.deepEqual(credited.sort(), bundled.sort());
});
