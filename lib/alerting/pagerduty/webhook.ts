import { createHmac, timingSafeEqual } from 'node:crypto';
import { z } from 'zod';
import { repair } from '@/lib/core/text/clean';

/** The header holds one signature for each secret that PagerDuty has in use. */
export function isSignedWith(secret: string, body: Uint8Array, header: string): boolean {
  const expected = createHmac('sha256', secret).update(body).digest();
  return header.split(',').some((signature) => {
    const digest = /^v1=([\da-f]{64})$/i.exec(signature.trim())?.[1];
    return digest !== undefined && timingSafeEqual(Buffer.from(digest, 'hex'), expected);
  });
}

const acknowledgedByPerson = z.object({
  event: z.object({
    id: z.string().max(200),
    event_type: z.literal('incident.acknowledged'),
    occurred_at: z.iso.datetime({ offset: true }),
    // The echo of Rollcall's own acknowledgement names an integration or a service here.
    agent: z.object({ type: z.literal('user_reference'), id: z.string().max(200), summary: z.string().nullish() }),
    data: z.object({ incident_key: z.string().nullish(), title: z.string().nullish() }),
  }),
});

export interface Acknowledgement {
  eventId: string;
  /** By PagerDuty's clock. */
  at: number;
  person: { id: string; name: string };
  incident: { id: number; openedAt: number };
}

/** Undefined for any other event, and for an incident that is not Rollcall's. */
export function readAcknowledgement(payload: unknown): Acknowledgement | undefined {
  const event = acknowledgedByPerson.safeParse(payload).data?.event;
  if (!event) return undefined;
  const { agent, data } = event;
  // PagerDuty may keep the dedup key on the alert alone, so the title ends with it too.
  const keys = [data.incident_key, /\[([^[\]]+)\]$/.exec(data.title ?? '')?.[1]];
  const [, id, openedAt] = keys.map((key) => /^rollcall-(\d{1,9})-(\d{1,15})$/.exec(key ?? '')).find(Boolean) ?? [];
  if (!id) return undefined;
  return {
    eventId: event.id,
    at: Date.parse(event.occurred_at),
    person: { id: agent.id, name: `${repair((agent.summary || agent.id).slice(0, 100))} (PagerDuty)` },
    incident: { id: Number(id), openedAt: Number(openedAt) },
  };
}
