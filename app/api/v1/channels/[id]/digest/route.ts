import { digestPreview } from '@/lib/alerting/notifications/replies';
import { digestQuery, previewDigest, sendDigestNow } from '@/lib/alerting/review/send-digest';
import { serial } from '@/lib/core/api/queries';
import { route } from '@/lib/web/route';

const SHARED = { right: 'admin', id: serial, query: digestQuery, reply: digestPreview } as const;

export const GET = route({ ...SHARED, summary: 'Preview a channel’s digest of last week', workload: 'heavy' }, (call) =>
  previewDigest(call, call.id, call.query.tz),
);

export const POST = route(
  { ...SHARED, summary: 'Add an extra digest of last week to the channel’s outbox', status: 202, transaction: false },
  (call) => sendDigestNow(call, call.id, call.query.tz),
);
