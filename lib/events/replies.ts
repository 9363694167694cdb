import { z } from 'zod';
import { instant, nextCursor } from '@/lib/core/api/replies';
import { EVENT_NAMES } from './vocabulary';

export const storedEvent = z.looseObject({ event: z.enum(EVENT_NAMES), workspace_id: z.string(), time: instant });
export type StoredEvent = z.infer<typeof storedEvent>;

export const eventList = z.object({
  events: z.array(storedEvent),
  next_cursor: nextCursor,
  searched_to: instant
    .optional()
    .describe(
      'Set if the search paused before the page was full. Earlier events are not searched yet: `next_cursor` goes on.',
    ),
});
export type EventList = z.infer<typeof eventList>;
