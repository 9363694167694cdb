/**
 * Under /api/v1, with the requests of `./requests`:
 *
 * GET    channels                                admin  channelList
 * POST   channels                                admin  channelRequest -> 201 createdChannel
 * PATCH  channels/[id]                           admin  channelChange -> updatedChannel
 * DELETE channels/[id]                           admin  channel
 * POST   channels/[id]/test                      admin  testResult
 * GET    channels/[id]/digest                    admin  digestPreview
 * POST   channels/[id]/digest                    admin  digestPreview
 * GET    channels/scopes                         admin  scopes
 * GET    channels/health                         read   channelHealth
 * GET    channels/coverage                       read   coverage
 * GET    channels/routing?workspace_id&agent_id  read   routing
 * GET    deliveries?channel=&incident=           read   deliveryList
 * GET    deliveries/agent?workspace_id&agent_id  read   agentNotice
 */
import { z } from 'zod';
import { KINDS } from '@/lib/agents/group-rules/definition';
import { INCIDENT_KINDS } from '@/lib/alerting/incidents/vocabulary';
import { mute } from '@/lib/alerting/mutes/replies';
import { DAYS } from '@/lib/alerting/mutes/windows';
import { count, instant, nextCursor } from '@/lib/core/api/replies';
import { REASONS } from './reasons';

const channelName = z.object({ id: z.int(), name: z.string(), kind: z.string() });

/** `time` is `HH:mm`, on the clock of `tz`. With `only`, the channel gets no incidents. */
const digestSchedule = z.object({ day: z.enum(DAYS), time: z.string(), tz: z.string(), only: z.boolean().optional() });
export type DigestSchedule = z.infer<typeof digestSchedule>;

export const channel = channelName.extend({
  /** Where it sends, in words that hold no secret. */
  destination: z.string(),
  /** The kind's own fields, without the secret ones. */
  config: z.record(z.string(), z.unknown()),
  /** This server cannot decrypt its secrets, so a change must give them again. */
  unreadable: z.boolean(),
  /** Null is no limit. */
  environment: z.string().nullable(),
  workspaces: z.array(z.string()).nullable(),
  owners: z.array(z.string()).nullable(),
  kinds: z.array(z.enum(INCIDENT_KINDS)).nullable(),
  /** How many agents are within those limits, leaving out retired ones. */
  matching_agents: count,
  /** Limits that match nothing, as sentences. */
  warnings: z.array(z.string()),
  group_wait_s: count,
  /** It is told only of an incident that is still unacknowledged this long after it opened. */
  escalate_after_s: count.nullable(),
  digest: digestSchedule.nullable(),
  created_at: instant,
  /** To its present address. */
  last_delivered_at: instant.nullable(),
  /** Its receiver answered 410. Messages wait until a test passes or the address changes. */
  disabled: z.boolean(),
  /** How many messages wait to be sent. */
  pending: count,
  failing: z.object({ since: instant, detail: z.string() }).nullable(),
});
export type Channel = z.infer<typeof channel>;

/** `secret` signs a webhook's messages, and is shown only here. Other kinds do not use it. */
export const createdChannel = channel.extend({ secret: z.string() });
export type CreatedChannel = z.infer<typeof createdChannel>;

/** `secret` is a new signing secret, and is there only if the stored one could not be decrypted. */
export const updatedChannel = createdChannel.partial({ secret: true });
export type UpdatedChannel = z.infer<typeof updatedChannel>;

export const channelList = z.object({ channels: z.array(channel), next_cursor: z.null() });
export type ChannelList = z.infer<typeof channelList>;

const workspaceCounts = z.array(z.object({ workspace_id: z.string(), agents: count }));

/** What a channel can be limited to. */
export const scopes = z.object({
  environments: z.array(
    z.object({
      env: z.string(),
      workspaces: workspaceCounts,
      owners: z.array(z.object({ owner: z.string(), agents: count, workspaces: workspaceCounts })),
      /** The kinds of incident whose alert rule is off. */
      kinds_off: z.array(z.enum(INCIDENT_KINDS)),
    }),
  ),
});
export type Scopes = z.infer<typeof scopes>;

/** The status is 200 whether or not the message went through. */
export const testResult = z.object({ ok: z.boolean(), detail: z.string() });
export type TestResult = z.infer<typeof testResult>;

export const digestPreview = z.object({
  headline: z.string(),
  lines: z.array(z.string()),
  footer: z.string(),
  url: z.string(),
});
export type DigestPreview = z.infer<typeof digestPreview>;

export const channelHealth = z.object({
  /** Whether any channel takes this environment's incidents. None takes the demo's. */
  covered: z.boolean(),
  failing: z.array(channelName.extend({ since: instant })),
  /** The open incidents whose unmuted trouble reaches no channel, or `partly` none. A disabled channel covers nothing. */
  uncovered: z.array(z.object({ incident_id: z.int(), partly: z.boolean() })),
});
export type ChannelHealth = z.infer<typeof channelHealth>;

/** A kind of incident that would reach no channel. Agents have one for each group, and one for those in none. */
const gap = z.object({
  kind: z.enum(INCIDENT_KINDS),
  group: z.string().nullable(),
  owner: z.string().nullable(),
  /** If only some of its workspaces lack a channel: how many, and the first 10. */
  workspaces: z.object({ count, names: z.array(z.string()) }).nullable(),
});
export type Gap = z.infer<typeof gap>;

export const coverage = z.object({ gaps: z.array(gap) });
export type Coverage = z.infer<typeof coverage>;

/** Who would be paged if an agent opened an incident now. */
export const routing = z.object({
  owner: z.string().nullable(),
  group_kind: z.enum(KINDS).nullable(),
  /** The channels are paged only once this has ended. */
  mute: mute.nullable(),
  /** Soonest first. An `escalation` is told only if nobody has acknowledged by then. A `disabled` one sends nothing. */
  channels: z.array(
    channelName.extend({ after_s: count, escalation: z.boolean(), status: z.enum(['ready', 'failing', 'disabled']) }),
  ),
});
export type Routing = z.infer<typeof routing>;

export const delivery = z.object({
  /** The same on every try: a webhook's `webhook-id`. */
  id: z.string(),
  channel: channelName,
  /** Null for a test or a digest. */
  incident_id: z.int().nullable(),
  type: z.enum(['incident.opened', 'incident.updated', 'incident.resolved', 'review.digest']),
  reason: z.enum([...REASONS, 'digest']),
  /** `failed` is final. One that will be tried again is `pending`. */
  status: z.enum(['pending', 'delivered', 'failed']),
  created_at: instant,
  finished_at: instant.nullable(),
  next_try_at: instant.nullable(),
  /** Oldest first. `ok` is null while a try is under way, or if it was cut off. Viewers and read keys get no `detail`. */
  tries: z.array(z.object({ at: instant, ok: z.boolean().nullable(), detail: z.string().nullable() })),
});
export type Delivery = z.infer<typeof delivery>;

export const deliveryList = z.object({ deliveries: z.array(delivery), next_cursor: nextCursor });
export type DeliveryList = z.infer<typeof deliveryList>;

/** Whether anyone was told of an agent's present trouble, or else of its latest incident. */
export const agentNotice = z.object({
  /** `healed`: it was back before a message was due. `no_incident`: there was nothing to tell. */
  verdict: z.enum(['told', 'failed', 'waiting', 'muted', 'healed', 'no_channel', 'imported', 'demo', 'no_incident']),
  /** The verdict as a sentence, with no times in it. */
  summary: z.string(),
  incident_id: z.int().nullable(),
  mute: mute.nullable(),
  /** `at` is when it was told, when it first failed, or when the message is due. */
  channels: z.array(channelName.extend({ status: z.enum(['told', 'failed', 'waiting']), at: instant })),
});
export type AgentNotice = z.infer<typeof agentNotice>;
