import { z } from 'zod';
import { DEMO_ENV } from '@/lib/access/auth/caller';
import { INCIDENT_KINDS } from '@/lib/alerting/incidents/vocabulary';
import { day, startTime } from '@/lib/alerting/mutes/requests';
import { bucketing, environmentName, name, paging, serial } from '@/lib/core/api/queries';

const splitKinds = (given: unknown): unknown =>
  Array.isArray(given)
    ? given.flatMap((line) =>
        typeof line === 'string'
          ? line
              .toLowerCase()
              .split(/[\s,]+/)
              .filter(Boolean)
          : line,
      )
    : given;

const digest = z
  .strictObject(
    {
      day: day.describe('Such as `mon`.'),
      time: startTime.describe('Such as `09:00`.'),
      tz: z
        .string('Use an IANA zone, such as Europe/Berlin')
        .trim()
        .pipe(bucketing.tz.unwrap())
        .describe('The IANA zone of that time, and of the week.'),
      only: z.boolean().optional().describe('The channel gets nothing else, and so no pages.'),
    },
    { error: 'Give only `day`, `time`, `tz` and perhaps `only`, such as mon, "09:00" and Europe/Berlin.' },
  )
  .overwrite(({ only, ...when }) => (only ? { ...when, only } : when));

/** Any other field belongs to the kind. One that is left out stays as it is, secrets too; null clears it. */
export const channelChange = z.looseObject({
  name: z.string().trim().min(1).max(100).optional(),
  environment: z
    .string()
    .trim()
    .pipe(environmentName.refine((env) => env !== DEMO_ENV, 'The demo never notifies anyone'))
    .nullish(),
  /** An empty list is no limit. */
  workspaces: z.array(name).max(1000).nullish(),
  owners: z.array(name).max(1000).nullish(),
  kinds: z.preprocess(splitKinds, z.array(z.enum(INCIDENT_KINDS)).max(100)).nullish(),
  group_wait_s: z.int().min(0).max(3600).optional(),
  escalate_after_s: z.int().min(0).max(86_400).nullish(),
  digest: digest.nullish().describe('When it gets the weekly digest. For email, Slack, Discord and Teams.'),
});
export type ChannelChange = z.infer<typeof channelChange>;

/** The kind's own fields stand beside these. */
export const channelRequest = channelChange.extend({ kind: z.string() });
export type ChannelRequest = z.infer<typeof channelRequest>;

export const deliveriesQuery = z.object({ ...paging, channel: serial.optional(), incident: serial.optional() });

export const agentNoticeQuery = z.object({ workspace_id: name, agent_id: name });
