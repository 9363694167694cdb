import { listUnreadable } from '@/lib/alerting/notifications/channel-secrets';
import { post } from '@/lib/core/outbound/post';
import type { Runtime } from '@/lib/web/runtime';
import { canStoreEvents } from './check-health';

/** Tells an outside monitor that all is well. Its alarm is for the pings that do not come. */
export async function pingWatchdog({
  db,
  settings,
  log,
  now,
  stalledJobs,
}: Pick<Runtime, 'db' | 'settings' | 'log' | 'now' | 'stalledJobs'>): Promise<void> {
  const url = settings.watchdogUrl;
  // Its own lateness is no reason to stay silent: it is running now.
  if (!url || stalledJobs().some((job) => job !== 'watchdog') || !(await canStoreEvents(db))) return;
  // A server that cannot page is not well, and cannot say so through its channels.
  if ((await listUnreadable(db, settings)).length > 0) return;
  // Whoever starts the server chose this address, so it may be a private one.
  const result = await post({
    url,
    body: '{"status":"ok"}',
    allowPrivate: true,
    proxies: settings.proxies,
    now: now(),
  });
  if (result.kind === 'answered' && result.status < 300) return;
  const detail = result.kind === 'answered' ? `HTTP ${result.status}` : result.message;
  log.warn({ detail }, 'The ping to ROLLCALL_WATCHDOG_URL failed');
}
