import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLIENT_HEADER, clientAddress } from '@/lib/access/auth/client-address';
import { problemReply, shuttingDown } from '@/lib/core/api/problem';
import { SECOND } from '@/lib/core/time';
import { ENDPOINTS } from '@/lib/ingest/formats/endpoints';
import { receive } from '@/lib/web/receive';
import type { Runtime } from '@/lib/web/runtime';
import { Upload } from './upload';

export type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

const FINISH_WITHIN_MS = 15 * SECOND;
const TIMEOUTS = {
  headersTimeout: 20 * SECOND,
  requestTimeout: 120 * SECOND,
  connectionsCheckingInterval: 5 * SECOND,
  // Longer than a load balancer's usual 60 s, or it would send on a connection that is being closed.
  keepAliveTimeout: 65 * SECOND,
};

const endpoints = new Map(Object.entries(ENDPOINTS));

/** As in an address joined from a base that ends in a slash. Next.js would redirect, and few senders follow with a POST. */
const withoutStraySlashes = (url: string): string =>
  endpoints.has(url) ? url : url.replace(/^\/[^?]*/, (path) => `/${path.split('/').filter(Boolean).join('/')}`);

/** Events go straight to `receive`, since Next.js costs several times more a request than storing one does. */
export function createHttpServer(runtime: Runtime, pages: Handler): { server: Server; close(): Promise<void> } {
  let underWay = 0;
  let closing = false;
  const finished = (): void => void underWay--;

  const handle: Handler = async (request, response) => {
    if (request.method === 'POST' || request.method === 'PUT') request.url = withoutStraySlashes(request.url ?? '');
    const format = request.method === 'POST' ? endpoints.get(request.url?.split('?', 1)[0] ?? '') : undefined;
    if (!format) {
      if (closing) response.shouldKeepAlive = false;
      if (closing && request.url?.split('?', 1)[0] === '/api/ready') {
        const { status, headers, body } = problemReply(shuttingDown());
        return void response.writeHead(status, headers).end(body);
      }
      const forwardedFor = String(request.headers['x-forwarded-for'] ?? '');
      request.headers[CLIENT_HEADER] = clientAddress(
        request.socket.remoteAddress ?? '',
        forwardedFor,
        runtime.settings.trustedProxies,
      );
      return pages(request, response);
    }
    const upload = new Upload(request);
    const { status, headers, body } = await receive(runtime, format, {
      authorization: request.headers.authorization,
      contentType: request.headers['content-type'],
      contentEncoding: request.headers['content-encoding'],
      body: upload,
    });
    if (closing) response.shouldKeepAlive = false;
    response.writeHead(status, { ...headers, 'content-length': Buffer.byteLength(body) });
    if (upload.isOver) return void response.end(body);
    response.write(body);
    await upload.discard();
    response.end();
  };

  const server = createServer(TIMEOUTS, (request, response) => {
    underWay++;
    response.on('close', finished);
    handle(request, response).catch((error: unknown) => {
      runtime.log.error({ err: error }, 'A request failed');
      response.destroy();
    });
  });

  async function close(): Promise<void> {
    closing = true;
    server.close();
    const deadline = performance.now() + FINISH_WITHIN_MS;
    while (underWay > 0 && performance.now() < deadline) await sleep(20);
    server.closeAllConnections();
  }

  return { server, close };
}
