import { z } from 'zod';
import { instant } from '@/lib/api/replies';
import { STATES } from '@/lib/liveness/vocabulary';
import { VERDICTS } from '@/lib/operations/vocabulary';

/** The best few of each kind. Agents and workspaces match by any part of their name, operations by a whole id. */
export const searchResults = z.object({
  operations: z.array(
    z.object({
      workspace_id: z.string(),
      ref: z.string(),
      operation_id: z.string().nullable(),
      operation: z.string(),
      time: instant,
      verdict: z.enum(VERDICTS),
    }),
  ),
  agents: z.array(z.object({ workspace_id: z.string(), agent_id: z.string(), state: z.enum(STATES) })),
  workspaces: z.array(z.object({ workspace_id: z.string() })),
});
export type SearchResults = z.infer<typeof searchResults>;
