import { type PostResult, post } from '@/lib/core/outbound/post';
import type { UnsentCause } from '@/lib/core/outbound/unsent';
import type { Outcome, SendContext } from './kind';

export type Answer = Extract<PostResult, { kind: 'answered' }>;

interface Exchange {
  url: string;
  body: string;
  headers?: Record<string, string>;
  timeoutMs?: number;
  /** The service's own reading of an answer, or nothing to go by its status. A body may echo a secret: never quote it. */
  judge?: (answer: Answer) => Outcome | undefined;
}

export const refused = (detail: string): Outcome => ({ ok: false, detail, retry: false });

/** A name, a route or a certificate may be fixed with no change to the channel. */
export const unsent = (reason: UnsentCause, detail: string): Outcome => ({
  ok: false,
  detail,
  retry: reason !== 'invalid' && reason !== 'private',
});

export const retryLater = ({ status, retryAfterMs }: Answer): Outcome => ({
  ok: false,
  detail: `HTTP ${status}`,
  retry: true,
  ...(retryAfterMs !== null && { retryAfterMs }),
});

export function jsonOf({ body }: Answer): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}

export async function exchange({ judge, ...request }: Exchange, { settings, now }: SendContext): Promise<Outcome> {
  const result = await post({
    ...request,
    allowPrivate: settings.allowPrivateWebhooks,
    proxies: settings.proxies,
    now,
  });
  if (result.kind === 'unsent') return unsent(result.reason, result.message);
  if (result.kind === 'unanswered') return { ok: false, detail: result.message, retry: true };
  return judge?.(result) ?? byStatus(result);
}

function byStatus(answer: Answer): Outcome {
  const { status } = answer;
  if (status < 300) return { ok: true, detail: `HTTP ${status}` };
  if (status < 400) return refused(`HTTP ${status}: redirects are not followed, so use the final URL.`);
  if (status === 401 || status === 403) return refused(`HTTP ${status}: the credentials were rejected.`);
  return status >= 500 || status === 408 || status === 429 ? retryLater(answer) : refused(`HTTP ${status}`);
}
