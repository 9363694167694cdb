import { z } from 'zod';
import { serve } from './http';

const ROUTING_KEY = '0123456789abcdef0123456789abcdef';

const keyed = z.object({ routing_key: z.string(), dedup_key: z.string().min(1).max(255) });
const event = z.discriminatedUnion('event_action', [
  keyed.extend({ event_action: z.enum(['acknowledge', 'resolve']) }),
  keyed.extend({
    event_action: z.literal('trigger'),
    payload: z.looseObject({
      summary: z.string().min(1).max(1024),
      source: z.string().min(1),
      severity: z.enum(['critical', 'error', 'warning', 'info']),
      timestamp: z.iso.datetime().optional(),
    }),
    links: z.array(z.object({ href: z.url() })).optional(),
  }),
]);

/** The Events API v2: only a trigger that finds no open alert pages, and other events that find none are dropped. */
export async function startPagerDuty() {
  const open = new Map<string, 'triggered' | 'acknowledged'>();
  const pages = [];
  const server = await serve(({ path, body }) => {
    if (path !== '/v2/enqueue') return { status: 404 };
    const { data } = event.safeParse(JSON.parse(body));
    if (!data || Buffer.byteLength(body) > 512 * 1024) return { status: 400, body: '{"status":"invalid event"}' };
    if (data.routing_key !== ROUTING_KEY) return { status: 400, body: 'Invalid routing key' };
    const { event_action, dedup_key } = data;
    if (event_action === 'resolve') open.delete(dedup_key);
    if (event_action === 'acknowledge' && open.has(dedup_key)) open.set(dedup_key, 'acknowledged');
    if (event_action === 'trigger' && !open.has(dedup_key)) {
      open.set(dedup_key, 'triggered');
      pages.push(data);
    }
    return { status: 202, body: JSON.stringify({ status: 'success', dedup_key }) };
  });
  return { ...server, config: { url: `${server.origin}/v2/enqueue`, routing_key: ROUTING_KEY }, open, pages };
}
