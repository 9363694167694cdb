import { z } from 'zod';
import { instant } from '@/lib/api/replies';
import { KEY_KINDS } from './caller';

export const keySummary = z.object({
  id: z.string(),
  name: z.string(),
  kind: z.enum(KEY_KINDS),
  /** Null when the key works in every environment. */
  env: z.string().nullable(),
  /** A key from `settings` is named after its variable, and has no prefix and no time. */
  source: z.enum(['created', 'settings']),
  prefix: z.string().nullable(),
  created_at: instant.nullable(),
});
export type KeySummary = z.infer<typeof keySummary>;

export const keyList = z.object({ keys: z.array(keySummary), next_cursor: z.null() });
export type KeyList = z.infer<typeof keyList>;

export const createdKey = keySummary.extend({ key: z.string() });
export type CreatedKey = z.infer<typeof createdKey>;
