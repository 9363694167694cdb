import { z } from 'zod';
import type { Db } from '@/db/sql';
import { dbFor } from '@/db/workloads';
import { actionOf, auditAround, auditInTransaction } from '@/lib/access/audit/audited';
import type { State } from '@/lib/access/audit/changed-fields';
import type { Outcome } from '@/lib/access/audit/replies';
import { targetOf } from '@/lib/access/audit/target';
import { type Caller, type Right, ROLE_HEADER } from '@/lib/access/auth/caller';
import { conceal } from '@/lib/access/auth/diagnostics';
import { failureReply } from '@/lib/core/api/fault';
import { LAG_HEADER } from '@/lib/core/api/lag-header';
import { checkParameters, noFields, parseBody, parseQuery } from '@/lib/core/api/parse';
import { jsonReply, toResponse } from '@/lib/core/api/problem';
import { checkOrder, environment } from '@/lib/core/api/queries';
import type { Range } from '@/lib/core/time';
import type { ReadWorkload } from './reads';
import { getRuntime, type Runtime } from './runtime';

/** What a route checks, and all that the OpenAPI document says of it. */
export interface RouteSpec<Query = unknown, Body = unknown, Result = unknown, Id = unknown> {
  summary: string;
  /** What the caller must be allowed to do in the environment of `?env=`. */
  right: Right;
  /** Whether it concerns that environment alone. By default all routes do but an admin's. */
  inEnvironment?: boolean;
  /** The `[id]` of its path. */
  id?: z.ZodType<Id>;
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** The whole shape of a body that `body` checks only in part, leaving the rest to the handler. */
  wholeBody?: z.ZodType;
  /** The shape of a JSON reply. */
  reply?: z.ZodType<Result>;
  /** The types in which it may return a `Response` of its own. It must `conceal` what is in that. */
  exports?: readonly ('text/csv' | 'text/markdown')[];
  status?: number;
  /**
   * Whose connections it uses. A read is `live` unless it says otherwise, so mark each one that can be slow.
   * `paging` is for a write that stops or holds back pages.
   */
  workload?: ReadWorkload | 'paging';
  /** The queries of a `heavy` or `history` route that are `live` all the same: small ones that a live page makes. */
  isLive?(query: NoInfer<Query>, now: number): boolean;
  /** False for a write that sends outside or waits: no rollback could undo it, and a transaction would hold up others. */
  transaction?: false;
  /** For the audit log: what the write may change, read before and after it. If nothing differs, there is no entry. */
  state?(call: NoInfer<Call<Query, Body, Id>>): Promise<State>;
  /** For the audit log: what a reply means, where that is not always "done". */
  outcome?(reply: NoInfer<Result>): Outcome | 'unchanged';
}

export interface Call<Query, Body, Id> extends Omit<Runtime, 'now'> {
  now: number;
  env: string;
  caller: Caller;
  id: Id;
  query: Query;
  body: Body;
  /** For what must wait until other connections can see the change. */
  afterCommit: (effect: () => void) => void;
}

export type RouteHandler = (
  request: Request,
  context: { params: Promise<Record<string, string>> },
) => Promise<Response>;

export const isInEnvironment = ({ inEnvironment, right }: RouteSpec): boolean => inEnvironment ?? right !== 'admin';

/**
 * Every API route but ingest: check the caller, parse, call one function, reply. A write runs in one transaction with
 * its audit entry, and must use only the `db` of its call: the embedded database has no second connection.
 */
export function route<Query = undefined, Body = undefined, Result = never, Id = undefined>(
  spec: RouteSpec<Query, Body, Result, Id>,
  handle: (call: Call<Query, Body, Id>) => Promise<NoInfer<Result> | Response>,
): RouteHandler & { spec: RouteSpec } {
  const path = spec.id && z.object({ id: spec.id });
  const { workload = 'live' } = spec;
  const handler: RouteHandler = async (request, context) => {
    const runtime = getRuntime();
    const headers = new Headers();
    const withHeaders = (response: Response): Response => {
      for (const [name, value] of headers) response.headers.set(name, value);
      return response;
    };
    try {
      const caller = await runtime.access.identify(request);
      // An open page learns from any reply, a refusal too, that its user's role has changed.
      if (caller.kind === 'user') headers.set(ROLE_HEADER, caller.role);
      const search = new URL(request.url).searchParams;
      const { env } = parseQuery(environment, search);
      runtime.access.permit(caller, spec.right, env);
      checkParameters([environment, spec.query ?? noFields], search);
      const isRead = request.method === 'GET' || request.method === 'HEAD';
      const params = (await context?.params) ?? {};
      const id = (path && parseQuery(path, new URLSearchParams(params)).id) as Id;
      const query = (spec.query && parseQuery(spec.query, search)) as Query;
      checkOrder(query as Partial<Range> | undefined);
      const body = (isRead ? undefined : await parseBody<unknown>(spec.body ?? noFields, request)) as Body;
      const effects: (() => void)[] = [];
      const afterCommit = (effect: () => void): void => void effects.push(effect);
      const callOn = (db: Db, now: number): Call<Query, Body, Id> => ({
        ...runtime,
        db,
        now,
        env,
        caller,
        id,
        query,
        body,
        afterCommit,
      });
      const read = (): Promise<Result | Response> => {
        const isLive = workload === 'paging' || spec.isLive?.(query, runtime.now());
        return runtime.reads.run(isLive ? 'live' : workload, request.signal, ({ db, now, lagMs }) => {
          if (lagMs !== undefined) headers.set(LAG_HEADER, String(lagMs));
          return handle(callOn(db, now));
        });
      };
      const write = (): Promise<Result | Response> => {
        const now = runtime.now();
        const context = { db: workload === 'paging' ? dbFor(runtime.db, workload) : runtime.db, log: runtime.log };
        const action = actionOf(request, params);
        const change = { actor: caller, action, at: now, env: isInEnvironment(spec) ? env : undefined };
        const audit = spec.transaction === false ? auditAround : auditInTransaction;
        const { state, outcome } = spec;
        return audit(context, change, {
          run: (db) => handle(callOn(db, now)),
          target: (reply) => targetOf(params, body, reply),
          state: state && ((db) => state(callOn(db, now))),
          outcome: (reply) => outcome?.(reply as Result) ?? 'done',
        });
      };
      const result = await (isRead ? read() : write());
      for (const effect of effects) effect();
      return withHeaders(
        result instanceof Response ? result : toResponse(jsonReply(spec.status ?? 200, conceal(caller, result))),
      );
    } catch (error) {
      return withHeaders(toResponse(failureReply(runtime.log, request, error)));
    }
  };
  return Object.assign(handler, { spec });
}
