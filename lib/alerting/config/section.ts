import { isDeepStrictEqual } from 'node:util';
import type { z } from 'zod';
import type { State } from '@/lib/access/audit/changed-fields';
import type { ChannelCall } from '@/lib/alerting/notifications/manage-channels';
import { isRecord } from '@/lib/core/collections';

export type ConfigCall = ChannelCall & { by: string };

/** One list of the configuration, such as an environment's groups. */
export interface Section {
  /** Where it is in the document. */
  path: string[];
  describe(name: string): string;
  /** By name, as a request would give them, secrets included. */
  read(): Promise<Map<string, State>>;
  /** Where an item may go by more than one name: the one that `read` uses. */
  identify?(name: string): Promise<string>;
  /** `item` has passed its schema. */
  save(name: string, item: State, stored: State | undefined): Promise<unknown>;
  remove(name: string): Promise<unknown>;
  /** For an item that is always there: removing it would change nothing. */
  isDefault?(name: string, item: State): boolean;
  /** What is saved but may do nothing. */
  warnings?(): Promise<[name: string, warning: string][]>;
  /** The item without what a file need not say. */
  shorten(item: State): State;
  secretsOf?(item: State): readonly string[];
}

export const withoutNulls = (item: State): State =>
  Object.fromEntries(
    Object.entries(item).flatMap(([field, value]) =>
      value == null ? [] : [[field, isRecord(value) ? withoutNulls(value) : value]],
    ),
  );

export const withoutDefaults = (shape: Record<string, z.ZodType>, item: State): State =>
  Object.fromEntries(
    Object.entries(withoutNulls(item)).filter(
      ([field, value]) => !isDeepStrictEqual(value, shape[field]?.safeParse(undefined).data),
    ),
  );
