// Job servers on loopback, and programs that run beside a test and end with it.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort, HOST, jobServerCommand } from './job-server.js';
import { parseLines, scratch, TREMOLO } from './tremolo.js';

export async function until(isTrue) {
  while (!(await isTrue())) await sleep(10);
}

function launch(test, command, args, clock = process.env) {
  const env = { ...clock, XDG_CACHE_HOME: scratch };
  const child = spawn(command, args, { cwd: scratch, env });
  const program = { stdout: '', stderr: '', ended: once(child, 'close').then(([code]) => code) };
  child.stdout.on('data', (text) => (program.stdout += text));
  child.stderr.on('data', (text) => (program.stderr += text));
  program.kill = (signal = 'SIGKILL') => {
    child.kill(signal);
    return program.ended;
  };
  program.says = async (pattern) => {
    await until(() => pattern.test(program.stderr) || child.stderr.readableEnded);
    assert.match(program.stderr, pattern);
  };
  program.answer = async () => {
    assert.equal(await program.ended, 0, program.stderr);
    return parseLines(program.stdout).at(-1);
  };
  test.after(async () => {
    await program.kill();
    assert.doesNotMatch(program.stderr, /Sanitizer|runtime error/);
  });
  return program;
}

function isListening(port) {
  const socket = connect(port, HOST);
  return once(socket, 'connect').then(
    () => socket.destroy(),
    () => false,
  );
}

export async function startServer(test, port) {
  port ??= await freePort();
  const server = launch(test, ...jobServerCommand(port));
  await until(() => isListening(port));
  return { ...server, port };
}

// `clock`, if given, is an environment from clock.js.
export const start = (test, { port, clock }, ...args) =>
  launch(test, TREMOLO, [...args, `--cluster=${HOST}:${port}`, '--json'], clock);

export const startWorker = (test, server, ...args) =>
  start(test, server, 'worker', '--threads=1', '--hash=16', ...args);
