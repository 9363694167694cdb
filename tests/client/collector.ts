import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export type Sent = Record<string, unknown>;

export interface Try {
  at: number;
  path: string;
  authorization: string;
  body: string;
  sent_at: string;
  events: Sent[];
}

export type Reply = 'hang' | 'reset' | number | { status: number; headers?: Record<string, string>; body?: unknown };

/** An HTTP server in Rollcall's place, which answers as it is told and remembers every try. */
export async function startCollector(answer: (attempt: Try, index: number) => Reply | Promise<Reply> = () => 200) {
  const tries: Try[] = [];
  const stored: Sent[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => '');
    if (!body) return response.end();
    const { url: path, headers } = request;
    const attempt = { at: Date.now(), path, authorization: headers.authorization, body, ...JSON.parse(body) };
    const reply = await answer(attempt, tries.push(attempt) - 1);
    if (reply === 'hang') return;
    if (reply === 'reset') return request.socket.destroy();
    const full = typeof reply === 'number' ? { status: reply } : reply;
    if (full.status === 200 && typeof full.body !== 'string') stored.push(...attempt.events);
    response.writeHead(full.status, full.headers);
    response.end(typeof full.body === 'string' ? full.body : JSON.stringify(full.body ?? {}));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    tries,
    stored,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
