// Starts the site's server for a test, and talks to it.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { createInterface } from 'node:readline';
import WebSocket from 'ws';
import { TREMOLO, scratch } from './tremolo.js';

let databases = 0;

// The engine has a seed and a node limit, and the clocks move only when a test tells them to.
// Each database has a library of its own, `server.library`, unless `args` names another.
export async function startServer({ args = [], port = 0, db, shell = '', hasUsualLibrary } = {}) {
  db ??= `${scratch}/games-${databases++}.db`;
  const flags = ['serve', `--port=${port}`, `--db=${db}`, '--seed=1', '--nodes=3000', ...args];
  if (!hasUsualLibrary && !args.some((flag) => /^--library(=|$)/.test(flag)))
    flags.push(`--library=${db}.library`);
  const child = spawn('sh', [
    '-c',
    `${shell} exec "$@"`,
    'sh',
    TREMOLO,
    ...flags,
    '--manual-clock',
  ]);
  const exited = once(child, 'exit');
  const server = { db, library: `${db}.library`, log: '', pid: child.pid };
  child.stderr.on('data', (text) => (server.log += text));
  for await (const line of createInterface({ input: child.stdout })) {
    server.log += `${line}\n`;
    if (line.startsWith('Games are kept')) break;
  }
  server.url = /http:\S+(?=\/)/.exec(server.log)?.[0];
  assert.ok(server.url, server.log);
  server.port = new URL(server.url).port;
  // Waits for a text in the log, from a place on.
  server.says = async (text, from = 0) => {
    while (!server.log.includes(text, from)) await once(child.stderr, 'data');
  };
  server.stop = async (signal = 'SIGTERM') => {
    child.kill(signal);
    const [status] = await exited;
    assert.ok(signal === 'SIGKILL' || status === 0, server.log);
  };
  return server;
}

// Unlike fetch, this may set any header, and does not unpack the body.
export async function http(server, path, { method = 'GET', headers = {}, body } = {}) {
  const [response] = await once(
    request(server.url + path, { method, headers }).end(body),
    'response',
  );
  const bytes = Buffer.concat(await response.toArray());
  return { status: response.statusCode, headers: response.headers, bytes, text: String(bytes) };
}

export async function post(server, name, args = {}, key = undefined) {
  const headers = key ? { authorization: `Bearer ${key}` } : {};
  const { text } = await http(server, `/api/${name}`, {
    method: 'POST',
    headers,
    body: JSON.stringify(args),
  });
  return JSON.parse(text);
}

export async function openSocket(server, options = {}) {
  const socket = new WebSocket(`${server.url.replace('http', 'ws')}/socket`, options);
  await once(socket, 'open');
  socket.on('error', () => {});
  return socket;
}

// A player on a WebSocket. `ask` gives the whole reply, and `call` a result that must come.
export async function connect(server, key = undefined, options = {}) {
  const socket = await openSocket(server, options);
  socket.setMaxListeners(0); // each reply that is awaited has one
  const client = { socket, messages: [], nextId: 1 };
  socket.on('message', (text) => client.messages.push(JSON.parse(text)));
  // Takes the first message that fits, however long ago it came.
  client.next = async (fits) => {
    while (!client.messages.some(fits)) await once(socket, 'message');
    return client.messages.splice(client.messages.findIndex(fits), 1)[0];
  };
  client.ask = (call, args = {}) => {
    const id = client.nextId++;
    socket.send(JSON.stringify({ ...args, call, id }));
    return client.next((message) => message.id === id && !message.progress);
  };
  client.call = async (call, args) => {
    const { result, error } = await client.ask(call, args);
    assert.equal(error, undefined);
    return result;
  };
  client.key = (await client.call('hello', { key })).key;
  return client;
}

// Waits until the server has done its periodic work once more. That ends by announcing a change in
// the lobby, which is made here by aborting a seek.
export async function waitForTick(server) {
  const seeker = await connect(server);
  const game = (await seeker.call('create', { opponent: 'anyone', control: { initial: 60 } })).game;
  await seeker.call('lobby');
  await seeker.call('abort', { game: game.id });
  await seeker.next((message) => message.event === 'lobby');
  seeker.socket.close();
}
