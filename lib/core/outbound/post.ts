import type { IncomingHttpHeaders } from 'node:http';
import { Client, errors } from 'undici';
import { SECOND } from '@/lib/core/time';
import { guardedLookup, refusePrivateAddress, refusePrivateName } from './guard';
import { type Proxies, proxyFor } from './proxies';
import { retryAfterMs } from './retry-after';
import { connectorThrough, proxyLogin, proxyRefusal } from './through-proxy';
import { codeOf, connectionFailure, Unsent, type UnsentCause } from './unsent';
import { basicAuthOf, parseWebUrl } from './url';

const TIMEOUT_MS = 10 * SECOND;
export const MAX_REPLY_BYTES = 64 * 1024;

export interface Post {
  url: string;
  /** Sent as JSON unless `headers` give another `content-type`. */
  body: string;
  headers?: Record<string, string>;
  allowPrivate: boolean;
  proxies: Proxies | undefined;
  now: number;
  /** For everything, from the name's lookup to the reply's last byte. */
  timeoutMs?: number;
}

export type PostResult =
  | { kind: 'unsent'; reason: UnsentCause; message: string }
  /** It may have arrived, but no answer came. */
  | { kind: 'unanswered'; message: string }
  /** With any status: a redirect is an answer too, and is not followed. */
  | ({ kind: 'answered'; status: number; headers: IncomingHttpHeaders; retryAfterMs: number | null } & ReplyBody);

interface ReplyBody {
  body: string;
  /** The body was too long, too slow or broken off. */
  cut: boolean;
}

const unsent = ({ reason, message }: Unsent): PostResult => ({ kind: 'unsent', reason, message });

/** One POST on a connection of its own. It never throws and never retries. */
export async function post({ allowPrivate, proxies, now, timeoutMs = TIMEOUT_MS, ...sent }: Post): Promise<PostResult> {
  const url = parseWebUrl(sent.url);
  if (!url) return unsent(new Unsent('invalid', 'The destination is not an http or https URL.'));

  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), timeoutMs);
  const { signal } = deadline;
  const proxy = proxyFor(url, proxies);
  const forwarder = url.protocol === 'http:' ? proxy : undefined;
  // On the socket, the one deadline ends whichever step is under way.
  const client = new Client(url.origin, {
    connect: proxy ? connectorThrough(url, proxy, signal) : { lookup: guardedLookup(allowPrivate), signal, timeout: 0 },
  });
  let isConnected = false;
  client.once('connect', () => {
    isConnected = true;
  });
  try {
    refusePrivateAddress(url.hostname, allowPrivate);
    if (proxy && !allowPrivate) await refusePrivateName(url);
    const reply = await client.request({
      method: 'POST',
      path: (forwarder ? url.origin : '') + url.pathname + url.search,
      headers: {
        'content-type': 'application/json',
        'user-agent': 'Rollcall',
        ...basicAuthOf(url),
        ...sent.headers,
        ...(forwarder && proxyLogin(forwarder)),
      },
      body: sent.body,
    });
    if (forwarder && reply.statusCode === 407) {
      await reply.body.dump();
      return unsent(proxyRefusal(forwarder, url.hostname, 407));
    }
    const headers = reply.headers as IncomingHttpHeaders;
    return {
      kind: 'answered',
      status: reply.statusCode,
      headers,
      retryAfterMs: retryAfterMs([headers['retry-after']].flat()[0], now),
      ...(await readBody(reply.body)),
    };
  } catch (error) {
    if (error instanceof errors.InvalidArgumentError) {
      return unsent(new Unsent('invalid', 'A header contains a character that HTTP does not allow.'));
    }
    if (!isConnected) return unsent(connectionFailure(error, url.hostname, signal, url.protocol === 'https:'));
    const fault = signal.aborted
      ? `did not answer within ${timeoutMs / SECOND} s`
      : error instanceof errors.SocketError
        ? 'closed the connection without an answer'
        : `gave no valid answer${codeOf(error)}`;
    return { kind: 'unanswered', message: `${url.hostname} ${fault}.` };
  } finally {
    clearTimeout(timer);
    await client.destroy();
  }
}

/** Keeps the start of a body that is too long or breaks off, since it may name the receiver's error. */
async function readBody(body: AsyncIterable<Buffer>): Promise<ReplyBody> {
  const pieces: Buffer[] = [];
  let size = 0;
  let cut = false;
  try {
    for await (const piece of body) {
      pieces.push(piece);
      size += piece.length;
      cut = size > MAX_REPLY_BYTES;
      if (cut) break;
    }
  } catch {
    cut = true;
  }
  return { body: Buffer.concat(pieces, Math.min(size, MAX_REPLY_BYTES)).toString(), cut };
}
