import { once } from 'node:events';
import { createServer, type IncomingMessage, request } from 'node:http';
import { type AddressInfo, connect, type Socket } from 'node:net';

const PASSWORD = 'SECRET@/';

/** A company's proxy. It wants a login, and every name that it is asked for leads to `port` on the loopback. */
export async function startProxy(port: number) {
  const sockets = new Set<Socket>();
  function refusalOf({ method, url, headers }: IncomingMessage) {
    proxy.asked.push(`${method} ${url}`);
    return headers['proxy-authorization'] === `Basic ${btoa(`me:${PASSWORD}`)}` ? proxy.refusal : 407;
  }
  const server = createServer((incoming, response) => {
    const refusal = refusalOf(incoming);
    if (refusal) return response.writeHead(refusal).end(PASSWORD);
    const { 'proxy-authorization': _, ...headers } = incoming.headers;
    const options = { host: '127.0.0.1', port, method: incoming.method, path: new URL(incoming.url).pathname, headers };
    incoming.pipe(request(options, (reply) => reply.pipe(response.writeHead(reply.statusCode))));
  });
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  server.on('connect', (incoming, socket) => {
    const refusal = refusalOf(incoming);
    if (refusal) return socket.end(`HTTP/1.1 ${refusal} ${PASSWORD}\r\n\r\n`);
    socket.write('HTTP/1.1 200 Connection established\r\n\r\n');
    socket.pipe(connect(port, '127.0.0.1').on('error', () => socket.destroy())).pipe(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const proxy = {
    server,
    host,
    url: `http://me:${encodeURIComponent(PASSWORD)}@${host}`,
    asked: [] as string[],
    /** A status to refuse everything with. */
    refusal: 0,
    close() {
      for (const socket of sockets) socket.destroy();
      server.close();
    },
  };
  return proxy;
}

export type LocalProxy = Awaited<ReturnType<typeof startProxy>>;
