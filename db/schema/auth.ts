import { bigint, boolean, index, integer, pgTable, serial, text, timestamp, uuid } from 'drizzle-orm/pg-core';

// The first four tables have the shape better-auth asks for, which is why their times are not epoch milliseconds.
const stamps = {
  createdAt: timestamp('created_at', { withTimezone: true }).notNull().defaultNow(),
  updatedAt: timestamp('updated_at', { withTimezone: true }).notNull().defaultNow(),
};

export const users = pgTable('users', {
  id: text('id').primaryKey(),
  name: text('name').notNull(),
  email: text('email').notNull().unique(),
  emailVerified: boolean('email_verified').notNull().default(false),
  image: text('image'),
  role: text('role', { enum: ['viewer', 'responder', 'admin'] })
    .notNull()
    .default('viewer'),
  /** The only environment this user may touch; null for all of them. */
  env: text('env'),
  ...stamps,
});

export const sessions = pgTable(
  'sessions',
  {
    id: text('id').primaryKey(),
    userId: text('user_id')
      .notNull()
      .references(() => users.id, { onDelete: 'cascade' }),
    token: text('token').notNull().unique(),
    expiresAt: timestamp('expires_at', { withTimezone: true }).notNull(),
    ipAddress: text('ip_address'),
    userAgent: text('user_agent'),
    ...stamps,
  },
  (table) => [index('sessions_user').on(table.userId)],
);

export const accounts = pgTable(
  'accounts',
  {
    id: text('id').primaryKey(),
    userId: text('user_id')
      .notNull()
      .references(() => users.id, { onDelete: 'cascade' }),
    accountId: text('account_id').notNull(),
    providerId: text('provider_id').notNull(),
    password: text('password'),
    accessToken: text('access_token'),
    refreshToken: text('refresh_token'),
    idToken: text('id_token'),
    accessTokenExpiresAt: timestamp('access_token_expires_at', { withTimezone: true }),
    refreshTokenExpiresAt: timestamp('refresh_token_expires_at', { withTimezone: true }),
    scope: text('scope'),
    ...stamps,
  },
  (table) => [index('accounts_user').on(table.userId)],
);

export const verifications = pgTable(
  'verifications',
  {
    id: text('id').primaryKey(),
    identifier: text('identifier').notNull(),
    value: text('value').notNull(),
    expiresAt: timestamp('expires_at', { withTimezone: true }).notNull(),
    ...stamps,
  },
  (table) => [index('verifications_identifier').on(table.identifier)],
);

export const keys = pgTable('keys', {
  id: uuid('id').primaryKey(),
  name: text('name').notNull(),
  kind: text('kind', { enum: ['ingest', 'read', 'respond', 'admin'] }).notNull(),
  env: text('env'),
  prefix: text('prefix').notNull(),
  hash: text('hash').notNull().unique(),
  createdAt: bigint('created_at', { mode: 'number' }).notNull(),
  revokedAt: bigint('revoked_at', { mode: 'number' }),
  /** A user's id, or a key's. */
  createdBy: text('created_by'),
  /** Whether it reads private diagnostics. */
  diagnostics: boolean('diagnostics').notNull().default(false),
});

/** One-time links. Spending one deletes its row. */
export const links = pgTable('links', {
  hash: text('hash').primaryKey(),
  purpose: text('purpose', { enum: ['setup', 'reset', 'demo'] }).notNull(),
  userId: text('user_id').references(() => users.id, { onDelete: 'cascade' }),
  /** A user's id, or a key's; null for the server and the command line. */
  createdBy: text('created_by'),
  expiresAt: bigint('expires_at', { mode: 'number' }).notNull(),
});

/** Accepting or withdrawing one deletes its row. */
export const invitations = pgTable('invitations', {
  id: serial('id').primaryKey(),
  hash: text('hash').notNull().unique(),
  email: text('email').notNull().unique(),
  role: text('role', { enum: ['viewer', 'responder', 'admin'] }).notNull(),
  /** A user's id, or a key's. */
  inviterId: text('inviter_id').notNull(),
  inviterName: text('inviter_name').notNull(),
  expiresAt: bigint('expires_at', { mode: 'number' }).notNull(),
});

/** Recent tries at passwords, counted here so that replicas share the limit. */
export const signInTries = pgTable('sign_in_tries', {
  subject: text('subject').primaryKey(),
  tries: integer('tries').notNull(),
  expiresAt: bigint('expires_at', { mode: 'number' }).notNull(),
});

/** One row: a text encrypted by the server that started last, which tells the next whether it has the same key. */
export const keyCheck = pgTable('key_check', {
  sample: text('sample').primaryKey(),
  /** When a server last started with another key. */
  changedAt: bigint('changed_at', { mode: 'number' }).notNull(),
});
