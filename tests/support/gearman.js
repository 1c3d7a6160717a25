// Just enough of Gearman's protocol to stand in for a worker or a coordinator.
import { EventEmitter, on } from 'node:events';
import { connect } from 'node:net';
import { HOST } from './job-server.js';

const CAN_DO = 1;
const PRE_SLEEP = 4;
const NOOP = 6;
const SUBMIT_JOB = 7;
const GRAB_JOB = 9;
const NO_JOB = 10;
const JOB_ASSIGN = 11;
const WORK_STATUS = 12;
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

// Sends one job, and gives the reply, or null if the worker gives the job up.
export function submit(test, server, bytes, onStatus = () => {}) {
  return new Promise((resolve) => {
    const send = converse(test, server, (type, data) => {
      if (type === WORK_STATUS) onStatus();
      if (type !== WORK_COMPLETE) return;
      const reply = afterField(data);
      resolve(reply.length > 0 ? decode(reply) : null);
    });
    send(SUBMIT_JOB, 'tremolo\0\0', bytes);
  });
}

// Takes the calls, and the jobs for the worker "mock". Each waits until `take` is done with the last.
function takeJobs(test, server, take) {
  const send = converse(test, server, async (type, data) => {
    if (type === JOB_ASSIGN) {
      const handle = data.subarray(0, data.indexOf(0) + 1);
      await take({
        ...decode(afterField(afterField(data))),
        sendStatus: () => send(WORK_STATUS, handle, '0\0', '1'),
        reply: (message) => send(WORK_COMPLETE, handle, encode(message)),
        giveUp: () => send(WORK_COMPLETE, handle),
      });
    }
    if (type === JOB_ASSIGN || type === NOOP) send(GRAB_JOB);
    if (type === NO_JOB) send(PRE_SLEEP);
  });
  send(CAN_DO, 'tremolo-mock');
  send(CAN_DO, 'tremolo');
  send(GRAB_JOB);
}

// With the coordinator's own version and network, unless `identity` has others.
export const answerCall = (call, identity) =>
  call.reply({ head: { ...call.head, name: 'mock', threads: 1, ...identity } });

// A worker named "mock", whose replies come from `serve`.
export function startMock(test, server, serve, identity) {
  takeJobs(test, server, async (job) =>
    job.head.kind === 'call' ? answerCall(job, identity) : job.reply(await serve(job)),
  );
}

// A worker that the test leads step by step. The result gives its next job of one of `kinds`.
export function startSteppedMock(test, server, kinds) {
  const arrivals = new EventEmitter();
  const queues = new Map(kinds.map((kind) => [kind, on(arrivals, kind)]));
  takeJobs(test, server, (job) => arrivals.emit(job.head.kind, job));
  return async (kind) => (await queues.get(kind).next()).value[0];
}
