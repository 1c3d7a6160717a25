// The WebSocket: calls with their replies, events, and coming back after a break.
import { Store, onStored, recall, remember } from '../common/storage';
import type { Calls, Events, Hello, Line, ProgressOf, SeriesSolution } from './types';

// Silence is counted in beats, not by the clock, which runs on while a tab is frozen.
const BEAT_MS = 2000;
const SILENT_BEATS = { ping: 2, doubt: 4, giveUp: 6 };
export const MAX_MESSAGE_BYTES = 2 ** 20;
const POST_TIMEOUT_MS = 60_000;
const MAX_PARTING_LENGTH = 16_000; // of a request that may outlive its page
const UNREADABLE = 400;
const TOO_LARGE = 413;
export const TOO_MANY_REQUESTS = 429;
const RATE_PAUSE_MS = 500;

export class Refusal extends Error {
  constructor(
    message: string,
    readonly status = 0,
    readonly lastMove?: string, // of the request
  ) {
    super(message);
  }
}

interface Pending {
  lastMove?: string;
  resolve: (result: never) => void;
  reject: (error: Error) => void;
  onProgress?: (soFar: never) => void;
}

interface Message {
  id?: number;
  result?: never;
  progress?: never;
  error?: string;
  status?: number;
  event?: keyof Events;
}

// `opened` counts connections, so that whoever watches something can ask for it again.
export const link = new Store({ isOpen: false, opened: 0 });
// Whether an open connection has stopped answering.
export const silence = new Store(false);
export const session = new Store<Hello | undefined>(undefined);

const pending = new Map<number, Pending>();
const events = new Store<Message>({});
let socket: WebSocket;
let nextId = 1;
let failures = 0;
let silentBeats = 0;
let storedKey: string | undefined; // as this tab last saw it

export function call<Name extends keyof Calls>(
  name: Name,
  args: Calls[Name][0],
  onProgress?: (soFar: ProgressOf<Name>) => void,
): Promise<Calls[Name][1]> {
  if (name === 'create' || name === 'join' || name === 'set_name') secureKey();
  return new Promise((resolve, reject) => {
    const id = nextId++;
    const text = JSON.stringify({ ...args, call: name, id });
    if (socket.readyState !== WebSocket.OPEN)
      throw new Refusal('There is no connection to the server.');
    if (new Blob([text]).size > MAX_MESSAGE_BYTES)
      throw new Refusal('That is larger than the limit of 1 MB.');
    pending.set(id, { resolve, reject, onProgress, lastMove: (args as Line).moves?.at(-1) });
    socket.send(text);
  });
}

// In a series game `solve` has an answer of another form.
export function solveSeries(
  args: Line & { ms: number; within?: number },
  ask = call,
): Promise<SeriesSolution> {
  return ask('solve', args) as Promise<unknown> as Promise<SeriesSolution>;
}

// A call over HTTP, for a large answer, or with a key that is not the socket's.
export async function post<Name extends keyof Calls>(
  name: Name,
  args: Calls[Name][0],
  key?: string,
): Promise<Calls[Name][1]> {
  const headers =
    key === undefined ? undefined : { authorization: `Bearer ${encodeURIComponent(key)}` };
  const body = JSON.stringify(args);
  if (new Blob([body]).size > MAX_MESSAGE_BYTES)
    throw new Refusal('That is larger than the limit of 1 MB.', TOO_LARGE);
  const keepalive = name === 'save_chapters' && body.length < MAX_PARTING_LENGTH;
  const signal = AbortSignal.timeout(POST_TIMEOUT_MS);
  const request = { method: 'POST', headers, body, keepalive, signal };
  const response = await fetch(`/api/${name}`, request).catch(() => {
    throw new Refusal('There is no connection to the server.');
  });
  const answer = (await response.json()) as Calls[Name][1] & { error: string };
  if (!response.ok) throw new Refusal(answer.error, response.status);
  return answer;
}

export const pause = (ms: number): Promise<void> =>
  new Promise((resolve) => setTimeout(resolve, ms));

// For one of many calls in a row: it waits where the rate limit would refuse it.
export const postPatiently: typeof post = (name, args, key) =>
  post(name, args, key).catch(async (error: Refusal) => {
    if (error.status !== TOO_MANY_REQUESTS) throw error;
    await pause(RATE_PAUSE_MS);
    return postPatiently(name, args, key);
  });

function reconnection(): Promise<void> {
  return new Promise((resolve) => {
    const stop = link.subscribe(({ isOpen }) => {
      if (!isOpen) return;
      stop();
      resolve();
    });
  });
}

async function persist<Result>(ask: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
  const isConnected = (): boolean => link.value.isOpen && socket.readyState === WebSocket.OPEN;
  for (;;) {
    if (!isConnected()) await reconnection();
    signal?.throwIfAborted();
    try {
      return await ask();
    } catch (error) {
      if (error instanceof Refusal && error.status === TOO_MANY_REQUESTS)
        await pause(RATE_PAUSE_MS);
      else if (isConnected()) throw error;
    }
  }
}

// It waits out the rate limit, and a break in the connection.
export const callPatiently: typeof call = (...request) => persist(() => call(...request));

// Patient calls that fail at once, with an AbortError, when their answers are no longer wanted.
export function callsUntil(signal: AbortSignal): typeof call {
  return (...request) =>
    new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const abort = (): void => reject(signal.reason as Error);
      signal.addEventListener('abort', abort);
      void persist(() => call(...request), signal)
        .then(resolve, reject)
        .finally(() => signal.removeEventListener('abort', abort));
    });
}

export const isAbort = (error: unknown): boolean =>
  error instanceof DOMException && error.name === 'AbortError';

// For a call whose failure changes nothing for the user.
export function tell(name: 'leave' | 'stop_analysis' | 'ping'): void {
  // A review goes on until its own owner stops it.
  call(name, name === 'stop_analysis' ? { only: 'search' } : {}).catch(() => undefined);
}

export function onEvent<Name extends keyof Events>(
  name: Name,
  handle: (event: Events[Name]) => void,
): () => void {
  return events.subscribe(
    (message) => message.event === name && handle(message as unknown as Events[Name]),
  );
}

function storeKey(key: string | undefined): void {
  remember('key', key);
  storedKey = recall<string>('key');
}

// Takes up a key, or a new one for undefined. One that another tab stores meanwhile prevails.
export async function identify(key: string | undefined): Promise<void> {
  const before = (storedKey = recall<string>('key'));
  const hello = await call('hello', { key });
  const now = recall<string>('key');
  if (now && now !== before && now !== hello.key) return identify(now);
  storeKey(hello.key);
  session.set(hello);
  link.set({ isOpen: true, opened: link.value.opened + 1 });
}

// All tabs play under the one key that is stored. Without a connection, the next greeting does it.
function followStoredKey(): void {
  const key = recall<string>('key');
  if (key && key !== storedKey) identify(key).catch(() => socket.close());
}

// No seat may go to a key that is stored nowhere, even if this tab missed the news of a change. The
// server takes calls in order, so the next one already has the right key.
export function secureKey(): void {
  if (recall<string>('key')) followStoredKey();
  else storeKey(session.value?.key);
}

function receive(message: Message): void {
  silentBeats = 0;
  if (silence.value) silence.set(false);
  const id = message.id ?? 0;
  const request = pending.get(id);
  if (message.event) return events.set(message);
  if (message.progress) return request?.onProgress?.(message.progress);
  pending.delete(id);
  if (message.error) request?.reject(new Refusal(message.error, message.status, request.lastMove));
  else request?.resolve(message.result as never);
}

function reconnect(): void {
  socket.onopen = socket.onclose = socket.onmessage = null;
  socket.close();
  link.set({ ...link.value, isOpen: false });
  for (const request of pending.values()) request.reject(new Refusal('The connection was lost.'));
  pending.clear();
  setTimeout(open, Math.min(250 * 2 ** failures++, 3000));
}

// Only a key that the server cannot read is given up, never one that met a passing fault.
async function greet(): Promise<void> {
  await identify(recall<string>('key') ?? session.value?.key).catch((error: Refusal) => {
    if (error.status !== UNREADABLE) throw error;
    return identify(undefined);
  });
  failures = 0;
}

function open(): void {
  silentBeats = 0;
  socket = new WebSocket(`${location.origin.replace('http', 'ws')}/socket`);
  socket.onopen = () => greet().catch(() => socket.close());
  socket.onmessage = (event) => receive(JSON.parse(event.data as string) as Message);
  socket.onclose = reconnect;
}

// A phone that changes its network leaves a socket that looks open, or one that never opens.
function beat(): void {
  if (!socket.onclose) return; // the next attempt is due already
  silentBeats++;
  if (silentBeats === SILENT_BEATS.ping) tell('ping');
  if (silentBeats === SILENT_BEATS.doubt) silence.set(true);
  if (silentBeats === SILENT_BEATS.giveUp) reconnect();
}

// After the tab or the network has been away, the connection has less time to prove itself.
function probe(): void {
  if (document.hidden || socket.readyState !== WebSocket.OPEN) return;
  silentBeats = Math.max(silentBeats, SILENT_BEATS.ping);
  tell('ping');
}

export function connect(): void {
  open();
  onStored('key', followStoredKey);
  setInterval(beat, BEAT_MS);
  for (const type of ['visibilitychange', 'online', 'offline']) addEventListener(type, probe);
}
