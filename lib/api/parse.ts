import { z } from 'zod';
import { repair } from '@/lib/events/text';
import { Problem } from './problem';
import { serial } from './queries';

const MAX_BODY_BYTES = 2 * 1024 * 1024;

function check<Value>(schema: z.ZodType<Value>, input: unknown): Value {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const faults = result.error.issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length ? `${path.join('.')}: ${message}` : message));
  throw new Problem(400, faults.join('; '));
}

/** An empty parameter counts as absent. Text is repaired as ingest repairs it, so a name finds what it stored. */
export function parseQuery<Query>(schema: z.ZodType<Query>, search: URLSearchParams): Query {
  return check(
    schema,
    Object.fromEntries([...search].flatMap(([name, value]) => (value ? [[name, repair(value)]] : []))),
  );
}

/** The `[id]` of a path. */
export const parseId = (params: Record<string, string>): number => check(z.object({ id: serial }), params).id;

export async function parseBody<Body>(schema: z.ZodType<Body>, request: Request): Promise<Body> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of request.body ?? []) {
    size += piece.length;
    if (size > MAX_BODY_BYTES) throw new Problem(413, 'The body may take at most 2 MiB.');
    pieces.push(piece);
  }
  let body: unknown;
  try {
    const text = new TextDecoder().decode(Buffer.concat(pieces)) || '{}';
    body = JSON.parse(text, (_, value: unknown) => (typeof value === 'string' ? repair(value) : value));
  } catch (error) {
    throw new Problem(400, `The body is not JSON: ${(error as Error).message}.`);
  }
  return check(schema, body);
}
