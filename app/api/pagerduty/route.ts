import { dbFor } from '@/db/workloads';
import { receiveWebhook } from '@/lib/alerting/pagerduty/receive-webhook';
import { failureReply } from '@/lib/core/api/fault';
import { readBytes } from '@/lib/core/api/parse';
import { jsonReply, toResponse } from '@/lib/core/api/problem';
import { getRuntime } from '@/lib/web/runtime';

/** Its signature takes the place of a key. */
export async function POST(request: Request): Promise<Response> {
  const { db, settings, log, now } = getRuntime();
  try {
    const [body, signatures] = [await readBytes(request), request.headers.get('x-pagerduty-signature') ?? ''];
    const acknowledged = await receiveWebhook({ db: dbFor(db, 'paging'), settings, now: now() }, body, signatures);
    return toResponse(jsonReply(200, { acknowledged }));
  } catch (error) {
    return toResponse(failureReply(log, request, error));
  }
}
