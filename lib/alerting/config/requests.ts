import { z } from 'zod';
import { definition } from '@/lib/agents/group-rules/definition';
import { repeatingMuteRequest } from '@/lib/alerting/mutes/requests';
import { channelRequest } from '@/lib/alerting/notifications/requests';
import { thresholdsChange } from '@/lib/alerting/rules/replies';

/** Stands for a secret, and names the environment variable that holds it. */
export const VARIABLE = /^\$\{([A-Za-z_]\w*)\}$/;

const byName = <Item>(item: z.ZodType<Item>): z.ZodType<Record<string, Item> | null | undefined> =>
  z.record(z.string(), item, 'Must hold one entry for each name, written as "name:". It is not a list.').nullish();

/** Each item is what its own route takes. A section that is left out stays as it is. Null is an empty one. */
export const configRequest = z.object({
  channels: byName(channelRequest.omit({ name: true })).describe(
    `By name. A secret that is written as \${NAME} keeps its stored value.`,
  ),
  environments: byName(
    z
      .object({
        groups: byName(definition),
        alert_rules: thresholdsChange.nullish(),
        repeating_mutes: byName(repeatingMuteRequest),
      })
      .nullable(),
  ),
});
export type ConfigRequest = z.infer<typeof configRequest>;

export const applyQuery = z.object({
  dry_run: z.stringbool().optional().describe('Check everything and list the changes, but make none.'),
  prune: z.stringbool().optional().describe('In each section that is given, remove what it does not list.'),
});
