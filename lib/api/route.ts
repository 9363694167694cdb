import type { z } from 'zod';
import type { Caller, Right } from '@/lib/auth/caller';
import { getRuntime, type Runtime } from '@/lib/runtime';
import { parseBody, parseQuery } from './parse';
import { databaseAway, isProblem, jsonReply, problemReply, toResponse } from './problem';
import { environment } from './queries';

export interface RouteSpec<Query, Body, Result> {
  /** What the caller must be allowed to do in the environment of `?env=`. */
  right: Right;
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** The shape of a JSON reply. A route without one returns its own `Response`. */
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
}

export type RouteHandler = (
  request: Request,
  context: { params: Promise<Record<string, string>> },
) => Promise<Response>;

/** Every API route but ingest: check the caller, parse, call one function, reply. */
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
      const result = await handle({ ...runtime, now: runtime.now(), env, caller, query, body, params });
      return result instanceof Response ? result : toResponse(jsonReply(spec.status ?? 200, result));
    } catch (error) {
      if (isProblem(error)) return toResponse(problemReply(error));
      runtime.log.error({ err: error, path: new URL(request.url).pathname }, 'A request failed');
      return toResponse(problemReply(databaseAway()));
    }
  };
}
