import { z } from 'zod';
import { count, instant } from '@/lib/core/api/replies';
import { DAYS } from './windows';

export const label = z.object({ name: z.string().min(1).max(400), value: z.string().max(4000) });

const text = z.string().nullable();

/** A mute covers what fits all of these that are set; with none, the whole environment. */
const scope = { workspace_id: text, agent_id: text, label: label.nullable(), release: text, group: text, owner: text };

export const mute = z.object({
  id: z.int(),
  ...scope,
  incident_id: z.int().nullable(),
  starts_at: instant,
  ends_at: instant,
  status: z.enum(['planned', 'active', 'over']),
  /** The name of the repeating mute whose window it is. */
  repeating: text,
  note: z.string(),
  by: z.string(),
});
export type Mute = z.infer<typeof mute>;
export type MuteScope = Pick<Mute, keyof typeof scope | 'incident_id'>;

export const muteList = z.object({ mutes: z.array(mute), next_cursor: z.null() });
export type MuteList = z.infer<typeof muteList>;

export const mutePreview = z.object({ matching_agents: count, warnings: z.array(z.string()) });
export type MutePreview = z.infer<typeof mutePreview>;

export const savedMute = mute.extend(mutePreview.shape);
export type SavedMute = z.infer<typeof savedMute>;

export const repeatingMute = z.object({
  name: z.string(),
  ...scope,
  days: z.array(z.enum(DAYS)),
  from: z.string(),
  to: z.string(),
  tz: z.string(),
  note: z.string(),
  by: z.string(),
  /** The window in force, or else the next. */
  next_window: z.object({ starts_at: instant, ends_at: instant }),
});
export type RepeatingMute = z.infer<typeof repeatingMute>;

export const repeatingMuteList = z.object({ repeating_mutes: z.array(repeatingMute), next_cursor: z.null() });
export type RepeatingMuteList = z.infer<typeof repeatingMuteList>;

export const savedRepeatingMute = repeatingMute.extend(mutePreview.shape);
export type SavedRepeatingMute = z.infer<typeof savedRepeatingMute>;
