// A job server and workers on loopback, for the cluster's measurements.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort, HOST, jobServerCommand } from '#support/job-server.js';
import { TREMOLO } from './measure.js';

const FOLDER = 'build/bench/cluster';
const TICKS_PER_SECOND = 100;

export interface Answer {
  verdict: string;
  nodes: number;
  remote_jobs: number;
}

export interface Program {
  answer: Promise<Answer | undefined>; // none if it was killed, or has none to give
  messages: string;
  kill(): Promise<unknown>;
}

function launch(command: string, args: string[]): Program {
  const child = spawn(command, args);
  const kill = (): boolean => child.kill('SIGKILL');
  process.on('exit', kill);
  let output = '';
  const answer = once(child, 'close').then(([status]) => {
    process.off('exit', kill);
    if (status) throw new Error(`${command} failed: ${program.messages}`);
    return output ? (JSON.parse(output) as Answer) : undefined;
  });
  const program = { answer, messages: '', kill: () => Promise.all([kill(), answer]) };
  child.stdout.on('data', (text) => (output += text));
  child.stderr.on('data', (text) => (program.messages += text));
  return program;
}

export class Cluster {
  server: Program;
  workers: Program[] = [];

  private constructor(
    private port: number,
    private workerFlags: string[],
  ) {
    this.server = this.startServer();
  }

  static async open(workerCount: number, workerFlags: string[]): Promise<Cluster> {
    const cluster = new Cluster(await freePort(), workerFlags);
    cluster.workers = Array.from({ length: workerCount }, () => cluster.startWorker());
    while (!cluster.workers.every(({ messages }) => messages.includes('serves'))) await sleep(10);
    return cluster;
  }

  startServer(): Program {
    return launch(...jobServerCommand(this.port));
  }

  start(args: string[]): Program {
    return launch(TREMOLO, [...args, `--cluster=${HOST}:${this.port}`, '--json']);
  }

  startWorker(): Program {
    return this.start(['worker', '--threads=1', ...this.workerFlags]);
  }

  async close(): Promise<void> {
    await Promise.all([this.server, ...this.workers].map((program) => program.kill()));
  }
}

// The processor time of all the children that have ended.
export function spentSeconds(): number {
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ')[1]?.split(' ') ?? [];
  return (Number(fields[13]) + Number(fields[14])) / TICKS_PER_SECOND;
}

// A path at which there is no file.
export function freshPath(name: string): string {
  mkdirSync(FOLDER, { recursive: true });
  rmSync(join(FOLDER, name), { force: true });
  return join(FOLDER, name);
}
