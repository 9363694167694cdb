import { z } from 'zod';
import { STEP_NAMES } from '@/lib/agents/liveness/advice';
import { STATES } from '@/lib/agents/liveness/states';
import { count, instant, nextCursor } from '@/lib/core/api/replies';
import { INCIDENT_KINDS, INCIDENT_STATUSES, LOG_KINDS, PLIGHTS, RESOLUTIONS } from './vocabulary';

const text = z.string().nullable();

/** Of `population` agents with this value, `affected` are in the incident. A label's dimension is `labels.NAME`. */
export const factor = z.object({
  dimension: z.string(),
  value: z.string(),
  affected: count,
  population: count,
  affected_elsewhere: count,
  population_elsewhere: count,
});
export type Factor = z.infer<typeof factor>;

/** The agents that hold an unknown commit: how many, and the first 10. Zero means "none known", never "safe". */
const unsettled = z.object({
  count,
  agents: z.array(z.object({ workspace_id: z.string(), agent_id: z.string(), operations: count, path: z.string() })),
});

/** In a notification, it is only the channel's own part. Holds nothing private, since notifications carry it. */
export const incident = z.object({
  id: z.int(),
  env: z.string(),
  kind: z.enum(INCIDENT_KINDS),
  status: z.enum(INCIDENT_STATUSES),
  owner: text,
  title: z.string(),
  summary: z.string(),
  started_at: instant,
  opened_at: instant,
  resolved_at: instant.nullable(),
  resolution: z.enum(RESOLUTIONS).nullable(),
  closed_by: text,
  acknowledged: z.object({ at: instant, by: z.string() }).nullable(),
  /** 1, and one more each time that it has doubled after being acknowledged. */
  round: count,
  /** How many agents it holds, or how many things it is about. */
  size: count,
  /** How many agents were meant to be running when it gathered. */
  population: count,
  /** Its agents by state. One that has left counts as it was then. */
  counts: z.record(z.enum(STATES), count),
  plights: z.record(z.enum(PLIGHTS), count),
  /** The first 50, earliest first. An agent's is an HTTP status, a reason, a state or a flag. */
  causes: z.array(z.object({ cause: z.string(), count, first_at: instant })),
  /** Whether all that keeps it open is muted, or was at its end; and how many of its agents or alerts are. */
  muted: z.boolean(),
  muted_count: count,
  /** Up to 20 incidents that began within 5 minutes of it. */
  linked: z.array(z.int()),
  unsettled,
  factors: z.array(factor),
  /** The first 10 of the agents that keep it open. */
  stragglers: z.array(z.object({ workspace_id: z.string(), agent_id: z.string(), state: z.enum(STATES), host: text })),
  /** For kinds other than `agents`: its workspace, if it has one, and the page that shows the trouble. */
  workspace_id: text,
  path: text,
});
export type Incident = z.infer<typeof incident>;

export const incidentList = z.object({ incidents: z.array(incident), next_cursor: nextCursor });
export type IncidentList = z.infer<typeof incidentList>;

/** With neither a reason nor a status, the agents fell silent or gave none. */
export const reasonCount = z.object({ reason: text, http_status: z.int().nullable(), count, first_at: instant });
export type ReasonCount = z.infer<typeof reasonCount>;

export const incidentDetail = z.object({
  as_of: instant,
  incident,
  /** The earliest first reason and the 4 commonest others, earliest first, and the 5 commonest latest ones, commonest first. */
  first_reasons: z.array(reasonCount),
  latest_reasons: z.array(reasonCount),
  /** The agents that keep it open and are not online, by their `next_step`. */
  next_steps: z.array(z.object({ next_step: z.enum(STEP_NAMES), count })),
  /** Whether it is real: Rollcall is observing, and the agents outside it still report. */
  evidence: z.object({
    observing: z.boolean(),
    last_signal_at: instant.nullable(),
    others: count,
    others_reporting: count,
    /** An agent that is offline may still report. */
    others_offline: count,
  }),
  linked: z.array(incident.pick({ id: true, kind: true, status: true, owner: true, title: true })),
  log: z.array(z.object({ id: z.int(), time: instant, kind: z.enum(LOG_KINDS), by: text, text })),
});
export type IncidentDetail = z.infer<typeof incidentDetail>;
