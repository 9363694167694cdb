import { logpushDoor } from '@/lib/doors/logpush';
import { otlpDoor } from '@/lib/doors/otlp/door';
import { tailDoor } from '@/lib/doors/tail';
import type { Door } from './door';
import { eventsDoor } from './events-door';

/** By path. Each is a Next.js route too; the server mounts them ahead of Next.js for speed. */
export const DOORS: Record<string, Door> = {
  '/api/v1/events': eventsDoor,
  '/api/v1/cloudflare/tail': tailDoor,
  '/api/v1/cloudflare/logpush': logpushDoor,
  '/api/otlp/v1/logs': otlpDoor,
};
