import { randomUUID } from 'node:crypto';
import { hashPassword } from 'better-auth/crypto';
import { and, eq, gt, lte, or } from 'drizzle-orm';
import { takeLock } from '@/db/locks';
import { invitations, users } from '@/db/schema/auth';
import type { Db } from '@/db/sql';
import { Problem } from '@/lib/core/api/problem';
import { DAY, iso } from '@/lib/core/time';
import type { Caller } from './caller';
import type { InvitationRequest, JoinForm } from './forms';
import { requireStillAdmin } from './grants';
import { deadLink } from './links';
import { storePassword } from './passwords';
import { recordEntry } from './record-entry';
import type { CreatedInvitation, Invitation, InvitationList } from './replies';
import { hashToken, newToken } from './tokens';
import { findUser } from './users';

const LIFETIME = 7 * DAY;

type Row = typeof invitations.$inferSelect;

const toInvitation = ({ id, email, role, inviterName, expiresAt }: Row): Invitation => ({
  id,
  email,
  role,
  by: inviterName,
  expires_at: iso(expiresAt),
});

/** A newer invitation replaces an older one for the same address. */
export async function invite(
  transaction: Db,
  { email, role }: InvitationRequest,
  inviter: Caller,
  publicUrl: string,
  now: number,
): Promise<CreatedInvitation> {
  await requireStillAdmin(transaction, inviter);
  if (await findUser(transaction, 'email', email)) throw new Problem(409, `${email} is already on the team.`);
  await transaction.delete(invitations).where(or(eq(invitations.email, email), lte(invitations.expiresAt, now)));
  const token = newToken();
  const by = { inviterId: inviter.id, inviterName: inviter.name };
  const [row] = await transaction
    .insert(invitations)
    .values({ email, role, ...by, hash: hashToken(token), expiresAt: now + LIFETIME })
    .returning();
  return { ...toInvitation(row as Row), url: `${publicUrl}/join?token=${token}` };
}

export async function listInvitations(db: Db, now: number): Promise<InvitationList> {
  const found = await db.select().from(invitations).where(gt(invitations.expiresAt, now)).orderBy(invitations.email);
  return { invitations: found.map(toInvitation), next_cursor: null };
}

export async function withdrawInvitation(db: Db, id: number): Promise<Invitation> {
  const [row] = await db.delete(invitations).where(eq(invitations.id, id)).returning();
  if (!row) throw new Problem(404, `There is no invitation ${id}. It may have been used or revoked.`);
  return toInvitation(row);
}

/** Looking does not spend it. */
export async function findInvitation(db: Db, token: string, now: number): Promise<Invitation | undefined> {
  const [row] = await db
    .select()
    .from(invitations)
    .where(and(eq(invitations.hash, hashToken(token)), gt(invitations.expiresAt, now)));
  return row && toInvitation(row);
}

/** One statement, so of two racing uses only one gets the row. */
export async function spendInvitation(
  db: Db,
  by: 'hash' | 'email',
  value: string,
  now: number,
): Promise<Row | undefined> {
  const [row] = await db
    .delete(invitations)
    .where(and(eq(invitations[by], value), gt(invitations.expiresAt, now)))
    .returning();
  return row;
}

/** Creates the invited user with a password, and returns their id. */
export async function join(db: Db, form: JoinForm, now: number): Promise<string> {
  // Hashing is slow on purpose, so it is done only for the holder of a link, and before the transaction.
  if (!(await findInvitation(db, form.token, now))) throw deadLink();
  const hash = await hashPassword(form.password);
  return db.transaction(async (transaction) => {
    await takeLock(transaction, 'team');
    const invitation = await spendInvitation(transaction, 'hash', hashToken(form.token), now);
    if (!invitation || (await findUser(transaction, 'email', invitation.email))) throw deadLink();
    const { email, role } = invitation;
    const user = { id: randomUUID(), email, role, name: form.name ?? email };
    await transaction.insert(users).values(user);
    await storePassword(transaction, user.id, hash);
    await recordEntry(transaction, user, 'POST /api/auth/join', now);
    return user.id;
  });
}
