// What the site's benchmarks share: a server of their own on loopback, and clients for it.
import { spawn } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import WebSocket from 'ws';
import { scratchFolder, TREMOLO } from './measure.js';

export type Color = 'white' | 'black';

export interface Game {
  id: string;
  status: string;
  reason: string | null;
  moves: string[];
  clock: Record<Color, number> & { running: boolean };
  position: { fen: string; side: Color; legal: { uci: string }[] };
}

export interface View {
  you: Color[];
  game: Game;
}

export interface Server {
  process: ChildProcess;
  address: string;
}

export const DATABASE = join(scratchFolder(), 'games.db');
const libraryOf = (database: string): string => `${database}.library`;
const storeOf = (database: string): string => `${database}.proofs`;
export const LIBRARY = libraryOf(DATABASE);
export const STORE = storeOf(DATABASE);

export async function startServer(database = DATABASE, flags: string[] = []): Promise<Server> {
  const files = [
    `--db=${database}`,
    `--library=${libraryOf(database)}`,
    `--store=${storeOf(database)}`,
  ];
  const child = spawn(TREMOLO, ['serve', '--port=0', ...files, ...flags], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const stop = (): boolean => child.kill();
  process.on('exit', stop);
  child.on('exit', () => process.off('exit', stop));
  const [greeting] = await once(child.stdout, 'data');
  return { process: child, address: /127\.0\.0\.1:\d+/.exec(String(greeting))?.[0] ?? '' };
}

export function randomMove({ position: { legal } }: Game): string {
  return legal[Math.floor(Math.random() * legal.length)]?.uci ?? '';
}

export class Client {
  key = '';
  onGame: (view: View) => void = () => undefined;
  private nextId = 1;
  private readonly pending = new Map<
    number,
    (reply: { result?: unknown; error?: string }) => void
  >();

  private constructor(readonly socket: WebSocket) {
    socket.on('message', (text) => {
      const message = JSON.parse(String(text));
      if (message.event === 'game') this.onGame(message);
      if (message.progress) return;
      this.pending.get(message.id)?.(message);
      this.pending.delete(message.id);
    });
    socket.on('error', () => undefined);
    socket.on('close', () => this.pending.forEach((answer) => answer({ error: 'closed' })));
  }

  static async connect(server: Pick<Server, 'address'>, key?: string): Promise<Client> {
    const client = new Client(new WebSocket(`ws://${server.address}/socket`));
    await once(client.socket, 'open');
    client.key = (await client.call<{ key: string }>('hello', { key })).key;
    return client;
  }

  call<Result = View>(call: string, args: object): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.socket.readyState !== WebSocket.OPEN) throw new Error('closed');
      const id = this.nextId++;
      this.pending.set(id, ({ result, error }) =>
        error ? reject(new Error(error)) : resolve(result as Result),
      );
      this.socket.send(JSON.stringify({ ...args, call, id }));
    });
  }

  async move(game: Game, moves: string[]): Promise<void> {
    await this.call('move', { game: game.id, ply: game.moves.length, moves });
  }
}
