import { z } from 'zod';
import { serve } from './http';

const PATH = '/services/T000/B000/slacktoken';

const text = (max: number) => z.object({ type: z.enum(['plain_text', 'mrkdwn']), text: z.string().min(1).max(max) });
const block = z.discriminatedUnion('type', [
  z.object({ type: z.literal('header'), text: text(150).extend({ type: z.literal('plain_text') }) }),
  z.object({ type: z.literal('section'), text: text(3000) }),
  z.object({ type: z.literal('context'), elements: z.array(text(3000)).min(1).max(10) }),
]);
const message = z.object({ text: z.string().min(1).max(40_000), blocks: z.array(block).max(50) });

/** An incoming webhook with Block Kit's limits, which takes one message a second by the clock it is given. */
export async function startSlack(now: () => number = Date.now) {
  const messages = [];
  let lastAt = Number.NEGATIVE_INFINITY;
  const server = await serve(({ path, body }) => {
    if (path !== PATH) return { status: 404, body: 'no_service' };
    if (now() - lastAt < 1000) return { status: 429, body: 'rate_limited', headers: { 'retry-after': '1' } };
    if (!message.safeParse(JSON.parse(body)).success) return { status: 400, body: 'invalid_blocks' };
    lastAt = now();
    messages.push(JSON.parse(body));
    return { status: 200, body: 'ok' };
  });
  return { ...server, url: server.origin + PATH, messages };
}
