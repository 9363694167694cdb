import { z } from 'zod';
import type { Search } from '@/lib/agents/liveness/agent-search';
import { CLASSES } from '@/lib/analysis/classify/vocabulary';
import { listOf, name, paging, range } from '@/lib/core/api/queries';
import { serviceFilter } from '@/lib/events/service';
import { EVENT_NAMES, MANY_ATTEMPTS, OUTCOMES } from '@/lib/events/vocabulary';

export const eventsQuery = z.object({
  ...range,
  ...paging,
  event: z.enum(EVENT_NAMES).optional(),
  outcome: z.enum([...new Set(Object.values(OUTCOMES).flat())]).optional(),
  workspace_id: name.optional(),
  agent_id: name.optional(),
  ...serviceFilter,
  release: name.optional(),
  class: listOf(CLASSES).optional().describe('Operations that failed with one of these classes.'),
  attempts: z.coerce.number().int().min(1).max(MANY_ATTEMPTS).optional(),
  operation: name.optional(),
  fingerprint: name.optional(),
  item_id: name.optional(),
  q: name.optional(),
});

export type EventsQuery = z.infer<typeof eventsQuery> & Search;
