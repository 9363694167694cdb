import { STATUS_CODES } from 'node:http';
import type { z } from 'zod';
import type { Right } from '@/lib/access/auth/caller';
import { environment } from '@/lib/core/api/queries';
import { isInEnvironment, type RouteSpec } from '@/lib/web/route';
import { bodySchema, type ReplySchemas, ref, requestSchema, type Schema } from './schemas';

export type Content = Record<string, { schema?: Schema }>;
export type Responses = Record<string, { description: string; content?: Content; headers?: object } | { $ref: string }>;

export interface Operation {
  summary: string;
  description?: string;
  /** Any one of these will do. None means that anyone may call. */
  security: Record<string, Right[]>[];
  parameters?: object[];
  requestBody?: { required: boolean; content: Content };
  responses: Responses;
}

export const json = (schema: Schema): Content => ({ 'application/json': { schema } });
export const plain = (type: string): Content => ({ [type]: { schema: { type: 'string' } } });

/** An ingest endpoint takes keys only. */
export const needs = (right: Right): Operation['security'] =>
  right === 'ingest' ? [{ key: [right] }] : [{ key: [right] }, { signIn: [right] }];

export const REFUSALS = {
  400: 'A parameter or the body is invalid, or a parameter or field is unknown.',
  401: 'The key or session is missing, unknown or revoked.',
  403: 'The caller does not have permission, or is limited to another environment.',
  404: 'The requested resource does not exist.',
  408: 'The upload stalled.',
  409: 'The change conflicts with the current state.',
  410: 'The link has been used or has expired.',
  413: 'The request exceeds a limit.',
  415: 'The body is in an encoding or a format that is not supported.',
  429: 'Too many requests. Wait for as long as `Retry-After` says.',
  500: 'Internal error, or the database rejected a statement.',
  503: 'The database is unreachable, slow or rejecting writes, too many reads are waiting, or background work has stalled.',
};
export type RefusalStatus = keyof typeof REFUSALS;

const nameOf = (status: number | string): string => STATUS_CODES[status]?.replace(/\W/g, '') ?? `${status}`;

export const refusals = (...statuses: RefusalStatus[]): Responses =>
  Object.fromEntries(statuses.map((status) => [status, { $ref: `#/components/responses/${nameOf(status)}` }]));

const RETRY_AFTER = { 'Retry-After': { description: 'In seconds.', schema: { type: 'integer' } } };

export const refusalComponents = (): Responses =>
  Object.fromEntries(
    Object.entries(REFUSALS).map(([status, description]) => [
      nameOf(status),
      {
        description,
        headers: status === '429' || status === '503' ? RETRY_AFTER : undefined,
        content: { 'application/problem+json': { schema: ref('Problem') } },
      },
    ]),
  );

function queryParameters(query: z.ZodType | undefined): [string, object][] {
  const { properties = {}, required = [] } = query ? requestSchema(query) : {};
  return Object.entries(properties as Record<string, Schema>).map(([name, { description, ...schema }]) => [
    name,
    // A list is one value with commas.
    {
      name,
      in: 'query',
      description,
      required: required.includes(name),
      schema,
      ...(schema.items && { explode: false }),
    },
  ]);
}

export const pathParameter = (name: string, schema: Schema): object => ({ name, in: 'path', required: true, schema });

export function describeRoute(method: string, spec: RouteSpec, replies: ReplySchemas): Operation {
  const { summary, right, id, query, reply, exports = [], status = 200 } = spec;
  const body = spec.wholeBody ?? spec.body;
  const asked = new Map([isInEnvironment(spec) ? environment : undefined, query].flatMap(queryParameters));
  const content: Content = Object.assign({}, reply && json(replies.describe(reply)), ...exports.map(plain));
  return {
    summary,
    security: needs(right),
    parameters: [...(id ? [pathParameter('id', requestSchema(id))] : []), ...asked.values()],
    requestBody: body && { required: true, content: json(bodySchema(body)) },
    responses: {
      [status]: { description: nameOf(status), content },
      ...refusals(400, 401, 403, 500, 503),
      ...((id || query || body) && refusals(404)),
      ...(method !== 'GET' && refusals(409)),
      ...(body && refusals(413)),
    },
  };
}
