import { z } from 'zod';
import { repair } from '@/lib/core/text/clean';
import { jsonFault } from '@/lib/core/text/json-fault';
import { invalidField, invalidFields, Problem } from './problem';
import { fieldsOf, unknownFields, unknownName } from './unknown-fields';

const MAX_BODY_BYTES = 2 * 1024 * 1024;

/** The body of a write that takes no fields. */
export const noFields = z.object({});

export function check<Value>(schema: z.ZodType<Value>, input: unknown): Value {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  throw invalidFields(result.error.issues.map(({ path, message }) => ({ field: path.join('.'), message })));
}

/** A filter that was ignored would answer another question than the one asked. An empty one counts as absent. */
export function checkParameters(schemas: z.ZodType[], search: URLSearchParams): void {
  const known = [...new Set(schemas.flatMap(fieldsOf))];
  const given = new Set<string>();
  for (const [name, value] of search) {
    if (!value) continue;
    if (!known.includes(name)) throw invalidFields([unknownName('parameter', name, known)]);
    if (given.has(name)) throw invalidField(name, 'Give it only once. Where it takes a list, use commas.');
    given.add(name);
  }
}

/** An empty parameter counts as absent. Text is repaired as ingest repairs it, so a name finds what it stored. */
export function parseQuery<Query>(schema: z.ZodType<Query>, search: URLSearchParams): Query {
  return check(
    schema,
    Object.fromEntries([...search].flatMap(([name, value]) => (value ? [[name, repair(value)]] : []))),
  );
}

export async function readBytes(request: Request): Promise<Buffer> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const piece of request.body ?? []) {
      size += piece.length;
      if (size > MAX_BODY_BYTES) break;
      pieces.push(piece);
    }
  } catch {
    throw new Problem(400, 'The request body is incomplete. Send the request again.');
  }
  if (size > MAX_BODY_BYTES) throw new Problem(413, 'The request body is larger than the limit of 2 MiB.');
  return Buffer.concat(pieces);
}

export function parseJson(bytes: Buffer): unknown {
  try {
    const text = new TextDecoder().decode(bytes) || '{}';
    return JSON.parse(text, (_, value: unknown) => (typeof value === 'string' ? repair(value) : value));
  } catch (error) {
    throw new Problem(400, `The body is not JSON: ${jsonFault(error)}.`);
  }
}

export async function parseBody<Body>(schema: z.ZodType<Body>, request: Request): Promise<Body> {
  const body = parseJson(await readBytes(request));
  const unknown = unknownFields(schema, body);
  if (unknown.length > 0) throw invalidFields(unknown);
  return check(schema, body);
}
