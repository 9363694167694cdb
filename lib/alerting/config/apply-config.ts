import { isDeepStrictEqual } from 'node:util';
import { TransactionRollbackError } from 'drizzle-orm';
import type { z } from 'zod';
import type { State } from '@/lib/access/audit/changed-fields';
import { environmentExists } from '@/lib/alerting/mutes/check-scope';
import { check } from '@/lib/core/api/parse';
import { invalidField, invalidFields, isProblem } from '@/lib/core/api/problem';
import { environmentName } from '@/lib/core/api/queries';
import { isRecord } from '@/lib/core/collections';
import { channelSection } from './channel-section';
import { environmentSections } from './environment-sections';
import type { AppliedConfig, ConfigChange } from './replies';
import type { applyQuery, ConfigRequest } from './requests';
import type { ConfigCall, Section } from './section';

/** Puts the item's place in the document before each field that a refusal names. */
async function at<Result>(path: string[], work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (!isProblem(error) || error.status >= 500) throw error;
    const errors = error.errors ?? [{ field: '', message: error.message }];
    throw invalidFields(
      errors.map(({ field, message }) => ({ field: [...path, field].filter(Boolean).join('.'), message })),
    );
  }
}

function difference(section: Section, name: string, before?: State, after?: State): ConfigChange[] {
  const item = section.describe(name);
  if (!after) return [{ action: 'remove', item, fields: [] }];
  // A field that goes back to its default shows that value.
  const [was, is] = before ? [before, after] : [{}, section.shorten(after)];
  const show = (field: string, value: unknown): string | null =>
    value == null ? null : section.secretsOf?.(after).includes(field) ? '(secret)' : JSON.stringify(value);
  const fields = Object.keys({ ...was, ...is })
    .filter((field) => !isDeepStrictEqual(was[field], is[field]))
    .map((field) => ({ field, from: show(field, was[field]), to: show(field, is[field]) }));
  return fields.length > 0 ? [{ action: before ? 'change' : 'add', item, fields }] : [];
}

/** A variable anywhere but in a secret would be stored as it is written, and then match nothing. */
function refuseVariables(section: Section, item: State, stored: State = {}): void {
  for (const [field, value] of Object.entries(item)) {
    const isNew = !isDeepStrictEqual(value, stored[field]) && !section.secretsOf?.(item).includes(field);
    if (isNew && /\$\{\w+\}/.test(JSON.stringify(value)))
      throw invalidField(field, 'Only a secret comes from the environment. Write the value here.');
  }
}

async function applySection(section: Section, items: Record<string, State>, prune: boolean): Promise<AppliedConfig> {
  const before = await section.read();
  const listed = new Set<string>();
  for (const [given, item] of Object.entries(items)) {
    await at([...section.path, given], async () => {
      const name = (await section.identify?.(given)) ?? given;
      if (listed.has(name)) throw invalidField('', `This is ${section.describe(name)} a second time.`);
      listed.add(name);
      refuseVariables(section, item, before.get(name));
      if (!isDeepStrictEqual(item, before.get(name))) await section.save(name, item, before.get(name));
    });
  }
  const others = [...before].flatMap(([name, item]) =>
    listed.has(name) || section.isDefault?.(name, item) ? [] : name,
  );
  // After the additions, so that a channel's successor is there when its alerts end.
  for (const name of prune ? others : []) await section.remove(name);
  const after = await section.read();
  const doubts = ((await section.warnings?.()) ?? []).filter(([name]) => listed.has(name));
  const kept = (prune ? [] : others).map((name): [string, string] => [
    name,
    'Not in the file. It stays unless you prune.',
  ]);
  return {
    changes: [...new Set([...after.keys(), ...before.keys()])].flatMap((name) =>
      difference(section, name, before.get(name), after.get(name)),
    ),
    warnings: [...doubts, ...kept].map(([name, warning]) => `${section.describe(name)}: ${warning}`),
  };
}

async function applyAll(call: ConfigCall, request: ConfigRequest, prune: boolean): Promise<AppliedConfig> {
  const results: AppliedConfig[] = [];
  const sections: Section[] = [];
  for (const env of Object.keys(request.environments ?? {})) {
    await at(['environments', env], async () => check(environmentName, env));
    if (!(await environmentExists(call.db, env)))
      results.push({ changes: [], warnings: [`The environment ${env} has no key and no data. Check its spelling.`] });
    sections.push(...environmentSections(call, env));
  }
  // Channels last, since one may name a group's owner.
  for (const section of [...sections, channelSection(call)]) {
    const items = section.path.reduce<unknown>((part, key) => (isRecord(part) ? part[key] : undefined), request);
    if (items !== undefined) results.push(await applySection(section, (items ?? {}) as Record<string, State>, prune));
  }
  return { changes: results.flatMap(({ changes }) => changes), warnings: results.flatMap(({ warnings }) => warnings) };
}

/** All or nothing. A dry run does the same work and rolls it back, so it refuses just what a real one would. */
export async function applyConfig(
  call: ConfigCall,
  request: ConfigRequest,
  { dry_run, prune = false }: z.infer<typeof applyQuery>,
): Promise<AppliedConfig> {
  let applied: AppliedConfig = { changes: [], warnings: [] };
  try {
    await call.db.transaction(async (db) => {
      applied = await applyAll({ ...call, db }, request, prune);
      if (dry_run || applied.changes.length === 0) throw new TransactionRollbackError();
    });
  } catch (error) {
    if (!(error instanceof TransactionRollbackError)) throw error;
  }
  return applied;
}
