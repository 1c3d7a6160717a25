// Just enough of Gearman's protocol to stand in for a worker or a coordinator.
import { connect } from 'node:net';
import { HOST } from './job-server.js';

const CAN_DO = 1;
const PRE_SLEEP = 4;
const NOOP = 6;
const SUBMIT_JOB = 7;
const GRAB_JOB = 9;
const NO_JOB = 10;
const JOB_ASSIGN = 11;
const WORK_COMPLETE = 13;
const HEADER_SIZE = 12;

// Calls `receive` with the type and the data of each packet, and returns a function that sends one.
function converse(test, server, receive) {
  const socket = connect({ host: HOST, port: server.port, noDelay: true });
  test.after(() => socket.destroy());
  socket.on('error', () => {}); // The server may end first.
  let unread = Buffer.alloc(0);
  socket.on('data', (bytes) => {
    unread = Buffer.concat([unread, bytes]);
    while (unread.length >= HEADER_SIZE) {
      const end = HEADER_SIZE + unread.readUInt32BE(8);
      if (unread.length < end) break;
      receive(unread.readUInt32BE(4), unread.subarray(HEADER_SIZE, end));
      unread = unread.subarray(end);
    }
  });
  return (type, ...parts) => {
    const data = Buffer.concat(parts.map((part) => Buffer.from(part)));
    const header = Buffer.alloc(HEADER_SIZE, '\0REQ');
    header.writeUInt32BE(type, 4);
    header.writeUInt32BE(data.length, 8);
    socket.write(Buffer.concat([header, data]));
  };
}

const afterField = (data) => data.subarray(data.indexOf(0) + 1);

export const encode = ({ head, body = Buffer.alloc(0) }) =>
  Buffer.concat([Buffer.from(`${JSON.stringify(head)}\n`), body]);

function decode(bytes) {
  const end = bytes.indexOf('\n');
  return { head: JSON.parse(bytes.subarray(0, end)), body: bytes.subarray(end + 1) };
}

// Sends one job, and gives the reply.
export function submit(test, server, bytes) {
  return new Promise((resolve) => {
    const send = converse(test, server, (type, data) => {
      if (type === WORK_COMPLETE) resolve(decode(afterField(data)));
    });
    send(SUBMIT_JOB, 'tremolo\0\0', bytes);
  });
}

// A worker named "mock", with the coordinator's version and network unless `badge` has others.
export function startMock(test, server, serve, badge = {}) {
  const reply = (job) =>
    job.head.kind === 'call'
      ? { head: { ...job.head, name: 'mock', threads: 1, ...badge } }
      : serve(job);
  const send = converse(test, server, async (type, data) => {
    if (type === JOB_ASSIGN) {
      const handle = data.subarray(0, data.indexOf(0) + 1);
      send(WORK_COMPLETE, handle, encode(await reply(decode(afterField(afterField(data))))));
    }
    if (type === JOB_ASSIGN || type === NOOP) send(GRAB_JOB);
    if (type === NO_JOB) send(PRE_SLEEP);
  });
  send(CAN_DO, 'tremolo-mock');
  send(CAN_DO, 'tremolo');
  send(GRAB_JOB);
}
