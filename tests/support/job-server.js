// How the tests and the benchmarks run a Gearman job server on loopback.
import { once } from 'node:events';
import { createServer } from 'node:net';

export const HOST = '127.0.0.1';

export async function freePort() {
  const listener = createServer().listen(0, HOST);
  await once(listener, 'listening');
  const { port } = listener.address();
  await once(listener.close(), 'close');
  return port;
}

// Debian keeps gearmand off an ordinary user's path.
export function jobServerCommand(port) {
  const flags = [`--listen=${HOST}`, `--port=${port}`, '--log-file=none', '--pid-file', ''];
  return ['env', [`PATH=${process.env.PATH}:/usr/sbin`, 'gearmand', ...flags]];
}
