import { and, eq } from 'drizzle-orm';
import { keys, users } from '@/db/schema/auth';
import { failureGroups } from '@/db/schema/failures';
import { incidents } from '@/db/schema/incidents';
import { mutes } from '@/db/schema/mutes';
import { reports } from '@/db/schema/reports';
import { senders } from '@/db/schema/senders';
import type { State } from '@/lib/access/audit/changed-fields';
import { DEMO_ENV } from '@/lib/access/auth/caller';
import { hashToken } from '@/lib/access/auth/tokens';
import { readGroup } from '@/lib/agents/group-rules/group-rows';
import { readRepeatingMutes } from '@/lib/alerting/mutes/repeating-mutes';
import { findChannel } from '@/lib/alerting/notifications/channel-rows';
import { decryptChannel } from '@/lib/alerting/notifications/channel-secrets';
import { storedDestination } from '@/lib/analysis/reports/destination';
import type { Call } from './route';

// What each write may change, for `RouteSpec.state`. A thing that is missing has no fields: its handler refuses it.

type About<Id, Body = unknown> = Call<unknown, Body, Id>;

export async function incidentState({ db, id }: About<number>): Promise<State> {
  const fields = { acknowledged: incidents.acknowledgedAt, resolved: incidents.resolvedAt };
  return (await db.select(fields).from(incidents).where(eq(incidents.id, id)))[0] ?? {};
}

export async function muteState({ db, id }: About<number>): Promise<State> {
  return (await db.select({ ends_at: mutes.endsAt }).from(mutes).where(eq(mutes.id, id)))[0] ?? {};
}

export async function repeatingMuteState({ db, env, id }: About<string>): Promise<State> {
  return (await readRepeatingMutes(db, env)).get(id) ?? {};
}

export async function senderState({ db, env, id }: About<string>): Promise<State> {
  const named = and(eq(senders.env, env), eq(senders.id, id));
  return (await db.select({ dismissed: senders.dismissedAt }).from(senders).where(named))[0] ?? {};
}

export async function failureState({ db, env, body }: About<unknown, { fingerprint: string }>): Promise<State> {
  const named = and(eq(failureGroups.env, env), eq(failureGroups.fingerprint, body.fingerprint));
  return (await db.select({ resolved: failureGroups.resolvedAt }).from(failureGroups).where(named))[0] ?? {};
}

export async function reportState({ db, body }: About<unknown, { handle: string }>): Promise<State> {
  const named = eq(reports.handleHash, hashToken(body.handle));
  return (await db.select({ state: reports.state }).from(reports).where(named))[0] ?? {};
}

export async function channelState({ db, settings, id }: About<number>): Promise<State> {
  const row = await findChannel(db, id);
  const { config, secret } = decryptChannel(settings, row);
  const {
    name,
    environment,
    workspaces,
    owners,
    kinds,
    digest,
    groupWaitS: group_wait_s,
    escalateAfterS: escalate_after_s,
  } = row;
  return { name, environment, workspaces, owners, kinds, digest, group_wait_s, escalate_after_s, ...config, secret };
}

export async function destinationState({ db, settings }: About<unknown>): Promise<State> {
  return { url: await storedDestination(db, settings) };
}

export async function demoState({ db }: About<unknown>): Promise<State> {
  return {
    keys: await db.$count(keys, eq(keys.env, DEMO_ENV)),
    users: await db.$count(users, eq(users.env, DEMO_ENV)),
  };
}

export async function groupState({ db, env, id }: About<string>): Promise<State> {
  return (await readGroup(db, env, id))?.definition ?? {};
}
