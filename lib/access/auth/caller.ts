export type Right = 'ingest' | 'read' | 'respond' | 'admin';

export const USER_ROLES = ['viewer', 'responder', 'admin'] as const;
export type UserRole = (typeof USER_ROLES)[number];

export const KEY_KINDS = ['ingest', 'read', 'respond', 'admin'] as const;
export type KeyKind = (typeof KEY_KINDS)[number];

/** The environment that only the demo writes to. */
export const DEMO_ENV = 'demo';

/** The header in which the API tells a signed-in user's pages their role. */
export const ROLE_HEADER = 'rollcall-role';

export interface Caller {
  kind: 'key' | 'user';
  id: string;
  name: string;
  /** A user's address, which unlike the name is theirs alone. */
  email?: string;
  /** A user's role, or a key's kind. */
  role: UserRole | KeyKind;
  /** The only environment it may touch; null for all of them. */
  env: string | null;
  /** Whether a key reads private diagnostics. */
  diagnostics?: boolean;
}

const RIGHTS: Record<Caller['role'], readonly Right[]> = {
  ingest: ['ingest'],
  read: ['read'],
  respond: ['read', 'respond'],
  viewer: ['read'],
  responder: ['read', 'respond'],
  admin: ['read', 'respond', 'admin'],
};

export const hasRight = (caller: Caller, right: Right): boolean => RIGHTS[caller.role].includes(right);

export const may = (caller: Caller, right: Right, env: string): boolean =>
  hasRight(caller, right) && (caller.env === null || caller.env === env);
