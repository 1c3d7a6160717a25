// The zip for Windows, unpacked and run under Wine, against the build for this machine.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { before, test } from 'node:test';
import { testEngine } from '../support/engine.js';
import { answer, output, scratch } from '../support/tremolo.js';

const NAME = `tremolo-${output(['--version']).trim().split(' ')[1]}-windows-x86-64`;
execFileSync('cmake', ['-E', 'tar', 'xf', resolve(`build/${NAME}.zip`)], { cwd: scratch });
const unpacked = (name) => join(scratch, NAME, name);
const ENGINE = unpacked('tremolo-engine.exe');

const windowsPath = (path) => `Z:${path.replaceAll('/', '\\')}`;
const run = (command, args, options) =>
  execFileSync(command, args, { cwd: scratch, encoding: 'utf8', timeout: 120_000, ...options });

// A program finds the library beside itself.
function runBesideLibrary(name, ...args) {
  copyFileSync(`build/windows/${name}.exe`, unpacked(`${name}.exe`));
  return run('wine', [unpacked(`${name}.exe`), ...args]).replaceAll('\r\n', '\n');
}

const NA6 = 'e2e3 b8a6';

// A proof in parts, which is read through temporary files.
before(() => {
  const limits = ['--threads=1', '--hash=16', '--tables=none'];
  output(['solve', `--moves=${NA6}`, ...limits, '--proof=whole.proof']);
  output(['proof', 'merge', 'whole.proof', '--hash=1', '--tables=none', '--out=given.proof']);
  assert.equal(readFileSync(join(scratch, 'given.proof')).readUInt32LE(8), 2, 'its version');
});

testEngine(['wine', ENGINE], windowsPath);

test('the engine and the library need only what Windows has, and the library exports its API', () => {
  const headersOf = (name) => run('x86_64-w64-mingw32-objdump', ['-p', unpacked(name)]);
  for (const name of ['tremolo-engine.exe', 'libtremolo.dll']) {
    assert.deepEqual(headersOf(name).match(/(?<=DLL Name: ).*/g), ['KERNEL32.dll', 'msvcrt.dll']);
  }
  const header = readFileSync(unpacked('include/tremolo/tremolo.h'), 'utf8');
  assert.deepEqual(
    headersOf('libtremolo.dll').match(/(?<=^\t\[ *\d+\] )\w+$/gm),
    header.match(/(?<=^TRM_API .*)trm_\w+(?=\()/gm).sort(),
  );
});

test('every SIMD path counts the same nodes', () => {
  for (const path of ['avx2', 'portable']) {
    const env = { ...process.env, TREMOLO_SIMD: path };
    const said = run('wine', [ENGINE, 'bench', '--json'], { env });
    assert.equal(JSON.parse(said).nodes, answer('bench').nodes, path);
  }
});

test('a Hash that the system cannot give is an error, and the engine plays on', () => {
  const input = 'setoption name Hash value 1048576\nisready\ngo nodes 99\n';
  const limited = `ulimit -d ${2 ** 23}; exec wine "$0" "$1"`;
  for (const variant of ['losing', 'tremendous', 'italian']) {
    assert.match(
      run('sh', ['-c', limited, ENGINE, `--variant=${variant}`], { input }),
      /^info string error: cannot allocate 1048576 MB of hash; using 16 MB\n[^]*bestmove \w/,
    );
  }
});

test("the user's tables are in the local application data", () => {
  const local = join(scratch, 'Local é');
  mkdirSync(local);
  output(['tables', 'build', '--men=2', `--dir=${local}/tremolo/tables`]);
  const input = 'position fen 8/8/8/3k4/8/8/8/R7 w - - 0 1\ngo nodes 1\n';
  const command = `set XDG_DATA_HOME=& set LOCALAPPDATA=${windowsPath(local)}& ${windowsPath(ENGINE)}`;
  assert.match(run('wine', ['cmd', '/c', command], { input }), /score mate \d/);
});

test('the engine follows a proof in parts, and leaves no temporary file', () => {
  const folder = join(scratch, 'Temp é');
  const input = `setoption name ProofFile value given.proof\nposition startpos moves ${NA6}\ngo nodes 1\n`;
  const say = () =>
    run('wine', ['cmd', '/c', `set TMPDIR=${windowsPath(folder)}& ${windowsPath(ENGINE)}`], {
      input,
    });
  assert.match(say(), /error: .*given.proof: .*TMPDIR/);
  mkdirSync(folder);
  const { wins_in } = answer('proof', 'verify', 'given.proof');
  assert.match(say(), new RegExp(`score mate ${wins_in} `));
  assert.deepEqual(readdirSync(folder), []);
});

test('a path may be in the code page of an older GUI', () => {
  copyFileSync('assets/losing.nnue', join(scratch, 'réseau'));
  const input = Buffer.from('setoption name EvalFile value réseau\n', 'latin1');
  assert.match(run('wine', [ENGINE], { input }), /^info string using the network from EvalFile/);
});

test('the platform layer behaves as on this machine', () => {
  assert.equal(runBesideLibrary('layer_test'), '');
});

test('the library answers as on this machine, and its proofs are valid here', () => {
  output(['tables', 'build', '--men=2', '--dir=tables']);
  const said = runBesideLibrary('library_client');
  assert.ok(answer('proof', 'verify', 'déjà vu.proof').valid);
  assert.ok(said.endsWith(` by ${answer('proof', 'verify', 'given.proof').nodes} positions\n`));
  assert.equal(said, run(resolve('build/library_client')));
  for (const variant of ['losing', 'tremendous', 'italian']) {
    assert.equal(
      runBesideLibrary('self_play', variant),
      run(resolve('build/self_play'), [variant]),
    );
  }
});
