import { once } from 'node:events';
import { connect } from 'node:net';

/** A server under load, and how to talk to it. */
export interface Target<Item> {
  port: number;
  /** The path, any header lines, and the body. */
  request: (item: Item) => [path: string, headers: string, body: string];
  /** How many events a reply acknowledges; 0 is a failure. */
  count: (reply: string) => number;
}

export interface Load<Item> {
  connections: number;
  /** The next request, or undefined to stop. */
  next: () => Item | undefined;
  /** Requests a second. Without it, each connection sends as soon as it has its reply. */
  rate?: number;
}

export interface Result {
  accepted: number;
  perSecond: number;
  p99: number;
}

export const percentile = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN;

export const median = (values: readonly number[]): number => percentile(values, 0.5);

/** Makes requests for this long. */
export function during<Item>(ms: number, make: () => Item): () => Item | undefined {
  const end = performance.now() + ms;
  return () => (performance.now() < end ? make() : undefined);
}

function isWhole(reply: string): boolean {
  const bodyAt = reply.indexOf('\r\n\r\n') + 4;
  return bodyAt > 3 && reply.length >= bodyAt + Number(/content-length: (\d+)/i.exec(reply)?.[1] ?? 0);
}

/** Posts over bare sockets, since `fetch` would take as much of the machine as the server does. */
export async function post<Item>(target: Target<Item>, { connections, next, rate }: Load<Item>): Promise<Result> {
  const began = performance.now();
  const waits: number[] = [];
  let accepted = 0;
  let planned = 0;

  async function keepPosting(): Promise<void> {
    const socket = connect(target.port, '127.0.0.1').setNoDelay().setEncoding('latin1');
    let reply = '';
    let sentAt = 0;
    function send(): void {
      const item = next();
      if (item === undefined) return void socket.end();
      const [path, headers, body] = target.request(item);
      sentAt = performance.now();
      socket.write(`POST ${path} HTTP/1.1\r\nhost: bench\r\n${headers}content-length: ${body.length}\r\n\r\n${body}`);
    }
    function sendInTurn(): void {
      const early = rate ? began + (planned++ * 1000) / rate - performance.now() : 0;
      if (early > 0) setTimeout(send, early);
      else send();
    }
    socket.on('data', (chunk) => {
      reply += chunk;
      if (!isWhole(reply)) return;
      const count = target.count(reply);
      if (!count) return void socket.destroy(new Error(`The server answered: ${reply.slice(0, 500)}`));
      waits.push(performance.now() - sentAt);
      accepted += count;
      reply = '';
      sendInTurn();
    });
    sendInTurn();
    await once(socket, 'close');
  }

  await Promise.all(Array.from({ length: connections }, keepPosting));
  return { accepted, perSecond: (accepted / (performance.now() - began)) * 1000, p99: percentile(waits, 0.99) };
}
