import type { z } from 'zod';
import type { Db } from '@/db/sql';
import { actionOf, audited } from '@/lib/audit/audited';
import { targetOf } from '@/lib/audit/target';
import type { Caller, Right } from '@/lib/auth/caller';
import { conceal } from '@/lib/auth/diagnostics';
import { getRuntime, type Runtime } from '@/lib/runtime';
import { parseBody, parseQuery } from './parse';
import { databaseAway, isProblem, jsonReply, problemReply, toResponse } from './problem';
import { environment } from './queries';

export interface RouteSpec<Query, Body, Result> {
  /** What the caller must be allowed to do in the environment of `?env=`. */
  right: Right;
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** The shape of a JSON reply. A route without one returns its own `Response`, and must `conceal` what is in it. */
  reply?: z.ZodType<Result>;
  status?: number;
}

export interface Call<Query, Body> extends Omit<Runtime, 'now'> {
  now: number;
  env: string;
  caller: Caller;
  query: Query;
  body: Body;
  params: Record<string, string>;
  /** For what must wait until other connections can see the change. */
  afterCommit: (effect: () => void) => void;
}

export type RouteHandler = (
  request: Request,
  context: { params: Promise<Record<string, string>> },
) => Promise<Response>;

/**
 * Every API route but ingest: check the caller, parse, call one function, reply. A write runs in one transaction with
 * its audit entry, and must use only the `db` of its call: the embedded database has no second connection.
 */
export function route<Query = undefined, Body = undefined, Result = Response>(
  spec: RouteSpec<Query, Body, Result>,
  handle: (call: Call<Query, Body>) => Promise<NoInfer<Result>>,
): RouteHandler {
  return async (request, context) => {
    const runtime = getRuntime();
    try {
      const caller = await runtime.access.identify(request);
      const search = new URL(request.url).searchParams;
      const { env } = parseQuery(environment, search);
      runtime.access.permit(caller, spec.right, env);
      const query = (spec.query && parseQuery(spec.query, search)) as Query;
      const body = (spec.body && (await parseBody(spec.body, request))) as Body;
      const params = (await context?.params) ?? {};
      const now = runtime.now();
      const effects: (() => void)[] = [];
      const run = (db: Db): Promise<Result> =>
        handle({
          ...runtime,
          db,
          now,
          env,
          caller,
          query,
          body,
          params,
          afterCommit: (effect) => effects.push(effect),
        });
      const write = (): Promise<Result> => {
        const change = {
          actor: caller,
          action: actionOf(request, params),
          at: now,
          env: spec.right === 'admin' && !search.has('env') ? undefined : env,
        };
        return audited(runtime, change, (reply) => targetOf(params, body, reply), run);
      };
      const result = await (request.method === 'GET' || request.method === 'HEAD' ? run(runtime.db) : write());
      for (const effect of effects) effect();
      return result instanceof Response ? result : toResponse(jsonReply(spec.status ?? 200, conceal(caller, result)));
    } catch (error) {
      if (isProblem(error)) return toResponse(problemReply(error));
      runtime.log.error({ err: error, path: new URL(request.url).pathname }, 'A request failed');
      return toResponse(problemReply(databaseAway()));
    }
  };
}
