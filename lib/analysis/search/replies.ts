import { z } from 'zod';
import { STATES } from '@/lib/agents/liveness/states';
import { VERDICTS } from '@/lib/analysis/operations/vocabulary';
import { instant } from '@/lib/core/api/replies';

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

/** What the filters can offer in one environment: at most 1,000 of each. */
export const facets = z.object({
  environments: z.array(z.string()),
  has_data: z.boolean(),
  workspaces: z.array(z.string()),
  releases: z.array(z.string()),
  hosts: z.array(z.string()),
  services: z.array(z.string()),
  groups: z.array(z.string()),
  owners: z.array(z.string()),
  /** Values by name. */
  labels: z.record(z.string(), z.array(z.string())),
});
export type Facets = z.infer<typeof facets>;
