import { once } from 'node:events';
import { createServer, type RequestListener, type ServerResponse } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { AddressInfo } from 'node:net';

/** A server on the loopback that notes every connection and request. `answer` can be replaced. */
export async function startReceiver(certificate?: { key: string; cert: string }) {
  const receive: RequestListener = async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    receiver.requests.push({ method: request.method, path: request.url, headers: request.headers, body });
    receiver.answer(response);
  };
  const server = certificate ? createSecureServer(certificate, receive) : createServer(receive);
  server.on('connection', () => receiver.connections++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const receiver = {
    server,
    port,
    url: `${certificate ? 'https' : 'http'}://127.0.0.1:${port}`,
    connections: 0,
    requests: [],
    answer: (response: ServerResponse): unknown => response.end('thanks'),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
  return receiver;
}

export type Receiver = Awaited<ReturnType<typeof startReceiver>>;
