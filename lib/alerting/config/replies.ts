import { z } from 'zod';

/** By name, each without the fields that have their default. */
const items = z.record(z.string(), z.record(z.string(), z.unknown()));

export const configuration = z.object({
  channels: items,
  environments: z.record(z.string(), z.object({ groups: items, alert_rules: items, repeating_mutes: items })),
});
export type Configuration = z.infer<typeof configuration>;

export const configChange = z.object({
  action: z.enum(['add', 'change', 'remove']),
  /** Such as `group "crawlers" in production`. */
  item: z.string(),
  /** Values are JSON, or null where not set. A secret is never shown. */
  fields: z.array(z.object({ field: z.string(), from: z.string().nullable(), to: z.string().nullable() })),
});
export type ConfigChange = z.infer<typeof configChange>;

export const appliedConfig = z.object({ changes: z.array(configChange), warnings: z.array(z.string()) });
export type AppliedConfig = z.infer<typeof appliedConfig>;
