import type { Door } from './door';
import { eventsDoor } from './events-door';

/** By path. Each is a Next.js route too; the server mounts them ahead of Next.js for speed. */
export const DOORS: Record<string, Door> = { '/api/v1/events': eventsDoor };
