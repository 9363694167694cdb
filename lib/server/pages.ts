import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import next from 'next';
import type { Settings } from '@/lib/core/settings';
import { disablingStorageWhenIdle } from './async-storage';
import type { Handler } from './http';

// This file runs only as part of the bundle in dist/.
const PROJECT = fileURLToPath(new URL('..', import.meta.url));

const contentPolicy = (nonce: string, dev: boolean): string =>
  [
    "default-src 'self'",
    // Next.js evaluates code only in development.
    `script-src 'self' 'nonce-${nonce}'${dev ? " 'unsafe-eval'" : ''}`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');

/** Next.js, which serves the pages and every route that is not an ingest endpoint. */
export async function startPages(
  settings: Settings,
  dev: boolean,
): Promise<{ handle: Handler; close(): Promise<void> }> {
  // Next.js takes over the `upgrade` event of its server, and hangs up on Java's offer of HTTP/2. Only hot reloading
  // needs that event, so otherwise it gets a server that never listens. With no listener, Node ignores the offer.
  const httpServer = dev ? undefined : createServer();
  const app = next({ dev, dir: PROJECT, hostname: settings.host, port: settings.port, httpServer });
  await app.prepare();
  // Next.js goes on to load every route without a pause. Once observing has begun, that would count as downtime.
  await letOthersRun();
  const render = app.getRequestHandler();
  // Here, since proxy.ts does not see every address that gets the "not found" page.
  const handle: Handler = (request, response) => {
    const policy = contentPolicy(randomUUID(), dev);
    // Next.js takes the nonce for its own scripts from the request.
    request.headers['content-security-policy'] = policy;
    response.setHeader('content-security-policy', policy);
    return render(request, response);
  };
  // In development, Next.js also works between requests.
  return { handle: dev ? handle : disablingStorageWhenIdle(handle), close: () => app.close() };
}
