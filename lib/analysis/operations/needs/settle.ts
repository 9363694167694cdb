import { and, eq } from 'drizzle-orm';
import { z } from 'zod';
import { findings, needs } from '@/db/schema/failures';
import { type Db, only } from '@/db/sql';
import { isDoubt, questionOf } from '@/lib/analysis/operations/doubts';
import { type Evidence, readEvidence } from '@/lib/analysis/operations/evidence';
import { ref } from '@/lib/analysis/operations/find-operations';
import { RESULTS } from '@/lib/analysis/operations/vocabulary';
import { Problem } from '@/lib/core/api/problem';
import { name } from '@/lib/core/api/queries';
import { contradicted, readFindings, seenOf } from './findings';
import { toNeeds } from './list-needs';
import { entryQuestion, isOpen, type NeedRow, operationOf } from './need-rows';
import { noteAgents } from './note-agents';
import type { Need } from './replies';

const finding = z.object({
  result: z.enum(RESULTS),
  note: z.string().trim().max(2000).default(''),
  /** The `seen` of the operation or item, as it was read before the check. Without it: all that is stored now. */
  seen: z
    .string()
    .regex(/^[0-9a-f]{16}$/, 'must be the value that came with the operation or item')
    .optional(),
  /** How many `findings` the caller has read. */
  findings_read: z.int32().min(0).optional(),
});
export const needFinding = finding.extend({ id: z.int32().min(1) });
export const operationFinding = finding.extend({ workspace_id: name, ref });

interface Signature {
  by: string;
  at: number;
}

/** Records what a person found. A later finding replaces an earlier one, but never overrules evidence. */
export function settleNeed(
  db: Db,
  env: string,
  found: z.infer<typeof needFinding>,
  signature: Signature,
): Promise<Need> {
  return db.transaction(async (tx) => {
    const [need] = await tx
      .select()
      .from(needs)
      .where(and(eq(needs.env, env), eq(needs.id, found.id)))
      .for('update');
    if (!need) throw new Problem(404, `${env} has no such item.`);
    return record(tx, need, found, signature);
  });
}

/** The same for any operation that may have written, whether or not it waits in the queue. */
export function settleOperation(
  db: Db,
  env: string,
  found: z.infer<typeof operationFinding>,
  signature: Signature,
): Promise<Need> {
  return db.transaction(async (tx) => {
    const [evidence] = await readEvidence(tx, [{ ...found, env }]);
    const { attempts } = inDoubt(evidence);
    const { time, event } = attempts.findLast(({ wrote }) => isDoubt(wrote)) ?? only(attempts.slice(-1));
    // The update changes nothing, but locks and returns an item that is already there.
    const need = await tx
      .insert(needs)
      .values({
        env,
        workspaceId: found.workspace_id,
        kind: 'commit',
        subject: found.ref,
        queuedAt: signature.at,
        firstAt: time,
        latestAt: time,
        evidence: JSON.stringify(event),
      })
      .onConflictDoUpdate({
        target: [needs.env, needs.workspaceId, needs.kind, needs.subject],
        set: { kind: 'commit' },
      })
      .returning();
    return record(tx, only(need), found, signature);
  });
}

function inDoubt(evidence: Evidence | undefined): Evidence {
  if (!evidence) throw new Problem(404, 'Operation not found. It may be older than the retention period.');
  const { attempts, unlisted, findings: history, need } = evidence;
  if (need?.clearedAs === 'committed' || attempts.some(({ wrote }) => wrote === 'committed'))
    throw new Problem(409, 'An attempt shows that the operation committed.');
  if (history.length === 0 && unlisted.length === 0 && !attempts.some(({ wrote }) => isDoubt(wrote)))
    throw new Problem(409, 'No attempt wrote any data, so there is nothing to settle.');
  return evidence;
}

/** The transaction must hold the item's lock, so that findings and attempts take turns. */
async function record(
  tx: Db,
  need: NeedRow,
  { result, note, seen, findings_read }: z.infer<typeof finding>,
  { by, at }: Signature,
): Promise<Need> {
  const evidence = need.kind === 'commit' ? inDoubt((await readEvidence(tx, [operationOf(need)]))[0]) : undefined;
  if (!evidence && need.clearedAt !== null) throw new Problem(409, 'A later event has already settled this item.');
  if (evidence) await noteAgents(tx, [evidence]);
  const question = evidence ? questionOf(evidence) : entryQuestion(need);
  const history = evidence?.findings ?? (await readFindings(tx, [need])).get(need.id) ?? [];
  const latest = history.at(-1);
  if (latest && findings_read !== undefined && findings_read !== history.length) {
    const theirs = latest.result === 'committed' ? 'committed' : 'not committed';
    throw new Problem(
      409,
      `${latest.recordedBy} has just settled this as ${theirs}. Read that finding before you replace it.`,
    );
  }

  // A caller that does not say what it has read may not know of someone else's "committed".
  const isBlind = findings_read === undefined && result === 'not_committed' && contradicted(history, by) !== undefined;
  const isInformed = !isBlind && (seen === undefined || seen === seenOf(question));
  // No further attempt can undo a commit.
  const holds = isInformed || (evidence !== undefined && result === 'committed');
  await tx
    .insert(findings)
    .values({ need: need.id, result, note, recordedBy: by, recordedAt: at, covers: isInformed ? question : [] });
  const updated = await tx
    .update(needs)
    .set({
      clearedAt: null,
      clearedAs: null,
      attempts: evidence?.stored,
      settledAt: holds ? at : null,
      queuedAt: holds || isOpen(need) ? need.queuedAt : at,
    })
    .where(eq(needs.id, need.id))
    .returning();
  return only(await toNeeds(tx, updated));
}
