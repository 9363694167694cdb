import { type SQL, sql } from 'drizzle-orm';
import { needs } from '@/db/schema/failures';
import { type Columns, type Db, hasRows, unnest } from '@/db/sql';
import { doubtsOf } from '@/lib/analysis/operations/doubts';
import { type Evidence, readEvidence } from '@/lib/analysis/operations/evidence';
import { isOpen, type NeedRow, operationOf } from './need-rows';
import { noteAgents } from './note-agents';

const BATCH = 200;

const STATE: Columns<NeedRow> = {
  id: ['int', ({ id }) => id],
  queued_at: ['bigint', ({ queuedAt }) => queuedAt],
  first_at: ['bigint', ({ firstAt }) => firstAt],
  latest_at: ['bigint', ({ latestAt }) => latestAt],
  evidence: ['json', ({ evidence }) => evidence],
  cleared_at: ['bigint', ({ clearedAt }) => clearedAt],
  cleared_as: ['text', ({ clearedAs }) => clearedAs],
  settled_at: ['bigint', ({ settledAt }) => settledAt],
  attempts: ['int', ({ attempts }) => attempts],
};

function stateOf(need: NeedRow, evidence: Evidence, now: number): NeedRow {
  const { attempts, findings, stored } = evidence;
  const open: NeedRow = { ...need, attempts: stored, clearedAt: null, clearedAs: null, settledAt: null };
  const proof = attempts.find(({ wrote }) => wrote === 'committed');
  if (proof) return { ...open, clearedAt: proof.time, clearedAs: 'committed' };

  const finding = findings.at(-1);
  // Only an unknown commit starts a question, but any attempt that may have written reopens one.
  const doubts = doubtsOf(evidence).filter(({ wrote }) => finding || wrote === 'unknown');
  if (finding && (finding.result === 'committed' || doubts.length === 0))
    return { ...open, settledAt: finding.recordedAt };
  if (doubts.length === 0) {
    return { ...open, clearedAt: need.clearedAt ?? attempts.at(-1)?.time ?? now, clearedAs: 'not_committed' };
  }
  const listed = doubts.flatMap(({ attempt }) => attempt ?? []);
  const latest = listed.findLast(({ time }) => time > need.latestAt);
  return {
    ...open,
    queuedAt: isOpen(need) ? need.queuedAt : now,
    firstAt: Math.min(need.firstAt, ...listed.map(({ time }) => time)),
    ...(latest && { latestAt: latest.time, evidence: JSON.stringify(latest.event) }),
  };
}

/**
 * Opens or closes these operations' items, by all their attempts and findings. It reads those only once it holds the
 * items' locks, so of two transactions that add an attempt or a finding, the later sees both.
 */
export async function reviewCommits(tx: Db, among: SQL, now: number, limit = Number.MAX_SAFE_INTEGER): Promise<number> {
  const locked = await tx
    .select()
    .from(needs)
    .where(sql`kind = 'commit' and cleared_as is distinct from 'committed' and ${among}`)
    .orderBy(needs.env, needs.workspaceId, needs.subject)
    .limit(limit)
    .for('update');
  if (locked.length === 0) return 0;
  const evidence = await readEvidence(tx, locked.map(operationOf));
  const states = evidence.flatMap((own) => (own.need ? stateOf(own.need, own, now) : []));
  const columns = Object.keys(STATE).slice(1);
  await tx.execute(sql`update needs set ${sql.raw(columns.map((name) => `${name} = s.${name}`).join(', '))}
    from ${unnest('s', states, STATE)} where needs.id = s.id`);
  await noteAgents(tx, evidence);
  return locked.length;
}

/**
 * Reviews what ingest could not: an attempt stored while another transaction made its item, and the items of an
 * earlier version.
 */
export async function reviewMissed(db: Db, now: number, queuedSince = 0): Promise<void> {
  const recent = sql`kind = 'commit' and cleared_at is null and (attempts is null or queued_at >= ${queuedSince})`;
  // Seldom any, and the condition below takes long to plan: it may look in every day's events.
  if (!(await hasRows(db, sql`select from needs where ${recent} limit 1`))) return;
  const missed = sql`${recent} and (attempts is null or starts_with(subject, 'id:') and attempts < (
    select count(*) from events e where e.operation_id = substr(subject, 4) and e.env = needs.env
      and e.workspace_id = needs.workspace_id and e.wrote is not null))`;
  while ((await db.transaction((tx) => reviewCommits(tx, missed, now, BATCH))) === BATCH);
}
