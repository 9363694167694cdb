import { DEMO_ENV } from '@/lib/access/auth/caller';
import type { IncidentKind } from '@/lib/alerting/incidents/vocabulary';
import type { Channel } from './replies';

/** Null is no limit. */
export type Limits = Pick<Channel, 'environment' | 'workspaces' | 'owners' | 'kinds' | 'digest'>;

export interface Concern {
  env: string;
  kind: IncidentKind;
  /** Null for trouble that has none, which fits no list. */
  owner: string | null;
  workspace_id: string | null;
  /** A mute covers it: see `muteCovers`. */
  muted: boolean;
}

export const hasWorkspace = (kind: IncidentKind): boolean => kind !== 'quiet_sender' && kind !== 'overload';

const fits = (limit: readonly string[] | null, value: string | null): boolean =>
  limit === null || (value !== null && limit.includes(value));

/** Whether trouble is in a channel's scope, and unmuted. The demo's never is. */
export const hears = (limits: Limits, { env, kind, owner, workspace_id, muted }: Concern): boolean =>
  !muted &&
  env !== DEMO_ENV &&
  !limits.digest?.only &&
  (limits.environment ?? env) === env &&
  fits(limits.kinds, kind) &&
  fits(limits.owners, owner) &&
  fits(limits.workspaces, workspace_id);
