import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { type Columns, type Db, rows, unnest } from '@/db/sql';
import { dueTimesAfter } from '@/lib/agents/group-rules/schedule';
import { type Observed, observedClock } from '@/lib/agents/liveness/observed';
import { FOR_EVER } from '@/lib/core/time';
import { type AgentHistory, FROM, readHistories } from './read-histories';
import { type NextDue, runsOf } from './runs-of';
import { spansOf } from './spans-of';
import { SPAN_KINDS, type Span } from './vocabulary';

/** Working out a due time is slow, and holds up the process. */
const DUE_TIMES_A_GO = 1500;
const DUE_TIMES_A_LOOK = 10;
const SPANS_A_GO = 20_000;

const spanRow = z.object({
  agent: z.number(),
  group_id: z.number(),
  started_at: z.number(),
  ended_at: z.number(),
  observed_from: z.number(),
  observed_to: z.number(),
  env: z.string(),
  workspace_id: z.string(),
  kind: z.enum(SPAN_KINDS),
  service: z.string(),
  cause: z.string(),
  release: z.string(),
});
export type SpanRow = z.infer<typeof spanRow>;
const FIELDS = spanRow.keyof().options;
export const SPAN_COLUMNS = sql.raw(FIELDS.join(', '));

/** A span to add, or with a sign of -1 a stored one to take away. */
export type Change = SpanRow & { sign: 1 | -1 };

export const SPAN: Columns<SpanRow> = Object.fromEntries(
  FIELDS.map((field) => {
    const type = spanRow.shape[field] instanceof z.ZodNumber ? 'bigint' : 'text';
    return [field, [field === 'agent' || field === 'group_id' ? 'int' : type, (span: SpanRow) => span[field]]];
  }),
);

/** The changes as a table with the columns of `spans`, and `sign`. */
export const tableOf = (changes: readonly Change[]): SQL =>
  unnest<Change>('changes', changes, { ...SPAN, sign: ['int', ({ sign }) => sign] });

/** When to count an agent again though nothing has marked it, on the observed clock, and from what time on. */
export interface Mark {
  id: number;
  at?: number;
  from?: number;
}

export interface Recount {
  changes: Change[];
  marks: Mark[];
  /** Some agents, or some of their history, are left for the next go. */
  isCut: boolean;
}

/** A condition on `agents`: time or a write has changed its spans. */
export const isMarked = (clock: number): SQL => sql`recount_at <= ${clock}`;

function dueTimes(): NextDue {
  const known = new Map<string, number>();
  let asked = 0;
  return (schedule, time) => {
    const keyOf = (due: number): string => `${schedule.tz} ${schedule.cron} ${due}`;
    if (++asked > SPANS_A_GO) return undefined;
    if (!known.has(keyOf(time)) && known.size < DUE_TIMES_A_GO) {
      const times = dueTimesAfter(schedule, time, DUE_TIMES_A_LOOK);
      known.set(keyOf(time), FOR_EVER);
      for (const [index, next] of times.entries()) known.set(keyOf(times[index - 1] ?? time), next);
    }
    return known.get(keyOf(time));
  };
}

/** What has begun by `now`. What ends later goes on until the agent is counted again. */
function plan(
  { agent, history }: AgentHistory,
  nextDue: NextDue,
  now: number,
): { spans: Span[]; at: number; from?: number; isPartial?: boolean } {
  const { schedule } = history.rules;
  if (schedule) {
    const { spans, unsettled, isCut } = runsOf(history, schedule, nextDue, now);
    return { spans, ...unsettled, isPartial: isCut };
  }
  const spans = spansOf(history);
  const beyond = spans[SPANS_A_GO];
  if (beyond && beyond.from <= now)
    return { spans: spans.slice(0, SPANS_A_GO), at: now, from: beyond.from, isPartial: true };
  const { overdue, refused, retiredAt } = history.present;
  // A silence that its row does not show yet could be undone without a mark.
  const isUnsaved = retiredAt === undefined && (overdue ? !agent.silence_noted : refused.length > 0);
  const next = spans.flatMap(({ from, to }) => [from, to]).find((time) => time > now) ?? FOR_EVER;
  return {
    spans: spans.filter(({ from }) => from <= now).map((span) => (span.to > now ? { ...span, to: FOR_EVER } : span)),
    ...(isUnsaved
      ? { at: now, from: agent.last_signal_at ?? 0 }
      : { at: next, from: next < FOR_EVER ? now : undefined }),
  };
}

function toRow({ agent }: AgentHistory, { from, to, kind, cause, release }: Span, observed: Observed): SpanRow {
  return {
    agent: agent.id,
    group_id: agent.group_id ?? 0,
    started_at: from,
    ended_at: to,
    observed_from: observedClock(observed, from),
    observed_to: to === FOR_EVER ? to : observedClock(observed, to),
    env: agent.env,
    workspace_id: agent.workspace_id,
    kind,
    service: agent.service ?? '',
    cause: cause ?? '',
    release: release ?? '',
  };
}

/** How the stored spans of these agents differ from what their histories say at `now`. It writes nothing. */
export async function recount(db: Db, ids: readonly number[], now: number): Promise<Recount> {
  if (ids.length === 0) return { changes: [], marks: [], isCut: false };
  const { histories, observed, isCut } = await readHistories(db, ids, now);
  const windows = histories.map(({ agent, replaceFrom }) => ({ id: agent.id, from: replaceFrom }));
  const stored = await rows(
    db,
    spanRow,
    sql`select s.* from ${unnest('a', windows, FROM)} cross join lateral (
          select ${SPAN_COLUMNS} from spans where agent = id and started_at >= since offset 0) s`,
  );
  const keyOf = (span: SpanRow): string => FIELDS.map((field) => span[field]).join('\0');
  const gone = new Map(stored.map((span) => [keyOf(span), span]));
  const nextDue = dueTimes();
  const result: Recount = { changes: [], marks: [], isCut };
  for (const one of histories) {
    const { spans, at, from, isPartial = false } = plan(one, nextDue, now);
    for (const row of spans.map((span) => toRow(one, span, observed)))
      if (!gone.delete(keyOf(row))) result.changes.push({ ...row, sign: 1 });
    result.marks.push({ id: one.agent.id, from, at: at < FOR_EVER ? observedClock(observed, at) : undefined });
    result.isCut ||= isPartial;
  }
  for (const span of gone.values()) result.changes.push({ ...span, sign: -1 });
  return result;
}
