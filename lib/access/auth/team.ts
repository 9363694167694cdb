import { eq, isNull } from 'drizzle-orm';
import { z } from 'zod';
import { takeLock } from '@/db/locks';
import { users } from '@/db/schema/auth';
import type { Db } from '@/db/sql';
import { Problem } from '@/lib/core/api/problem';
import { iso } from '@/lib/core/time';
import { type Caller, USER_ROLES, type UserRole } from './caller';
import { endGrantsOf, requireStillAdmin } from './grants';
import { LIFETIME } from './links';
import type { ChangedMember, Member, MemberList, ResetLink } from './replies';
import { issueResetLink } from './reset';
import { findUser, listAdmins, type User } from './users';

export const roleChange = z.object({ role: z.enum(USER_ROLES) });

const toMember = ({ id, name, email, role, createdAt }: User): Member => ({
  id,
  name,
  email,
  role,
  joined_at: createdAt.toISOString(),
});

/** Everyone but the demo's visitor. */
export async function listMembers(db: Db): Promise<MemberList> {
  const found = await db.select().from(users).where(isNull(users.env)).orderBy(users.email);
  return { users: found.map(toMember), next_cursor: null };
}

async function findMember(db: Db, id: string): Promise<User> {
  const user = id.includes('\0') ? undefined : await findUser(db, 'id', id);
  if (!user || user.env !== null) throw new Problem(404, 'Nobody on the team has this id.');
  return user;
}

export async function resetMember(
  transaction: Db,
  id: string,
  admin: Caller,
  publicUrl: string,
  now: number,
): Promise<ResetLink> {
  await requireStillAdmin(transaction, admin);
  const { email } = await findMember(transaction, id);
  const path = await issueResetLink(transaction, id, now, admin.id);
  return { email, url: publicUrl + path, expires_at: iso(now + LIFETIME.reset) };
}

/** Readies a member for a new role, or for none. */
async function release(transaction: Db, id: string, role: UserRole | null, now: number): Promise<User> {
  // Two admins who remove each other at once must take turns, or each would count on the other staying.
  await takeLock(transaction, 'team');
  const user = await findMember(transaction, id);
  if (user.role !== 'admin' || role === 'admin') return user;
  if ((await listAdmins(transaction)).length === 1) {
    throw new Problem(409, `${user.email} is the only admin. Make someone else an admin first.`);
  }
  await endGrantsOf(transaction, id, now);
  return user;
}

export async function changeRole(transaction: Db, id: string, role: UserRole, now: number): Promise<ChangedMember> {
  const user = await release(transaction, id, role, now);
  await transaction.update(users).set({ role }).where(eq(users.id, id));
  return { ...toMember(user), role, previous_role: user.role };
}

/** Their sign-ins, password and reset links go with them. */
export async function removeMember(transaction: Db, id: string, now: number): Promise<Member> {
  const user = await release(transaction, id, null, now);
  await transaction.delete(users).where(eq(users.id, id));
  return toMember(user);
}
