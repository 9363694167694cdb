import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface Received {
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
}
export type Reply = { status: number; body?: string; headers?: Record<string, string> };

/** A service on the loopback. Each of `faults` answers one request in its place; null lets one through. */
export async function serve(handle: (request: Received) => Reply) {
  const requests: Received[] = [];
  const faults: (Reply | null)[] = [];
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    const received = { path: request.url ?? '', headers: request.headers, body };
    requests.push(received);
    const reply = faults.shift() ?? handle(received);
    response.writeHead(reply.status, reply.headers).end(reply.body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    faults,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
