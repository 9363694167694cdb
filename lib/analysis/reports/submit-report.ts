import { hashToken } from '@/lib/access/auth/tokens';
import { type PostResult, post } from '@/lib/core/outbound/post';
import { findDestination } from './destination';
import { endReport, refusalOf, spendHandle } from './handles';
import type { ReportResult } from './replies';
import { type Reporter, refuseVisitor } from './reporter';

/** Sends the prepared bytes at most once. */
export async function submitReport(reporter: Reporter, handle: string): Promise<ReportResult> {
  refuseVisitor(reporter);
  const { db, settings, log, env, caller, now } = reporter;
  const url = (await findDestination(db, settings)) ?? '';
  // Spent as `unknown` before the socket opens, which stays true if the process dies while sending.
  const { ending, payload } = await spendHandle(reporter, handle, (bound) =>
    bound === hashToken(url) ? 'unknown' : 'stale',
  );
  if (ending !== 'unknown' || payload === undefined) throw refusalOf(ending);

  const { allowPrivateWebhooks: allowPrivate, proxies } = settings;
  const result = resultOf(await post({ url, body: payload, allowPrivate, proxies, now }));
  log.info({ env, by: caller.name, host: new URL(url).host, outcome: result.outcome }, 'A report was submitted');
  // The caller must hear what happened, even if the database has gone away since.
  await endReport(db, handle, result.outcome).catch((err) => log.error({ err }, 'A report’s outcome was not stored'));
  return result;
}

function resultOf(sent: PostResult): ReportResult {
  if (sent.kind === 'unsent')
    return { outcome: 'not_sent', message: `Nothing was sent. ${sent.message}`, http_status: null };
  if (sent.kind === 'unanswered') {
    const message = `The report may have arrived: ${sent.message} Check the destination before you send it again.`;
    return { outcome: 'unknown', message, http_status: null };
  }
  const http_status = sent.status;
  if (http_status >= 200 && http_status < 300) {
    return {
      outcome: 'delivered',
      message: `The destination accepted the report with HTTP ${http_status}.`,
      http_status,
    };
  }
  const more =
    http_status >= 300 && http_status < 400
      ? 'Rollcall does not follow redirects.'
      : 'The destination may have kept a copy.';
  const message = `The report was sent, but the destination answered HTTP ${http_status}. ${more}`;
  return { outcome: 'not_accepted', message, http_status };
}
