import { z } from 'zod';
import { Problem } from '@/lib/core/api/problem';
import { environmentName } from '@/lib/core/api/queries';
import { DEMO_ENV, KEY_KINDS } from './caller';
import { displayName } from './forms';
import type { NewKey } from './keys';

export const keyRequest = z.object({
  name: displayName,
  kind: z.enum(KEY_KINDS),
  env: environmentName.nullish(),
  /** Lets a read key see private diagnostics. Without it, the key sees what a viewer sees. */
  diagnostics: z.boolean().optional(),
});

/** Settles the environment of a key that someone asks for. An ingest key that names none gets `defaultEnv`. */
export function planKey({ name, kind, env, diagnostics }: z.infer<typeof keyRequest>, defaultEnv: string): NewKey {
  if (kind === 'admin' && env) {
    throw new Problem(400, 'An admin key works in every environment, since it can create other keys. Leave out env.');
  }
  if (kind !== 'read' && diagnostics === (kind === 'ingest')) {
    throw new Problem(400, 'Only a read key has a choice of diagnostics. Leave it out.');
  }
  if (kind !== 'ingest') return { name, kind, env: env ?? null, diagnostics: diagnostics ?? kind !== 'read' };
  const target = env ?? defaultEnv;
  if (target === DEMO_ENV) {
    throw new Problem(400, `The environment "${DEMO_ENV}" is reserved for the demo. Choose another name.`);
  }
  return { name, kind, env: target };
}
