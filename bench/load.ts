import { once } from 'node:events';
import { connect } from 'node:net';

export interface Load {
  port: number;
  key: string;
  connections: number;
  /** The next request's body, or undefined to stop. */
  next: () => unknown;
}

export const percentile = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN;

/** Makes bodies for this long. */
export function during(ms: number, make: () => unknown): Load['next'] {
  const end = performance.now() + ms;
  return () => (performance.now() < end ? make() : undefined);
}

/** Posts over bare sockets, since `fetch` would take as much of the machine as the server does. Counts what was accepted. */
export async function post({
  port,
  key,
  connections,
  next,
}: Load): Promise<{ accepted: number; perSecond: number; p99: number }> {
  const head = `POST /api/v1/events HTTP/1.1\r\nhost: bench\r\nauthorization: Bearer ${key}\r\ncontent-length: `;
  const waits: number[] = [];
  let accepted = 0;

  async function keepPosting(): Promise<void> {
    const socket = connect(port, '127.0.0.1').setNoDelay().setEncoding('latin1');
    let reply = '';
    let sentAt = 0;
    const send = (): void => {
      const events = next();
      if (events === undefined) return void socket.end();
      const body = JSON.stringify(events);
      sentAt = performance.now();
      socket.write(`${head}${body.length}\r\n\r\n${body}`);
    };
    socket.on('data', (chunk) => {
      reply += chunk;
      if (!reply.endsWith('}')) return;
      const count = /"accepted":(\d+),"duplicates":0,"ignored":0,"rejected":\[\]/.exec(reply)?.[1];
      if (!count) return void socket.destroy(new Error(`The server answered: ${reply.slice(0, 500)}`));
      waits.push(performance.now() - sentAt);
      accepted += Number(count);
      reply = '';
      send();
    });
    send();
    await once(socket, 'close');
  }

  const began = performance.now();
  await Promise.all(Array.from({ length: connections }, keepPosting));
  return { accepted, perSecond: (accepted / (performance.now() - began)) * 1000, p99: percentile(waits, 0.99) };
}
