import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { rows } from '@/db/sql';
import type { State } from '@/lib/access/audit/changed-fields';
import { DEMO_ENV } from '@/lib/access/auth/caller';
import { channelSection } from './channel-section';
import { environmentSections } from './environment-sections';
import type { Configuration } from './replies';
import type { ConfigCall, Section } from './section';

const envRow = z.object({ env: z.string() });

async function configuredEnvironments({ db }: ConfigCall): Promise<string[]> {
  const found = await rows(
    db,
    envRow,
    sql`select 'production' as env union select env from groups union select env from thresholds
        union select env from repeating_mutes order by 1`,
  );
  return found.map(({ env }) => env);
}

/** The name of an environment variable that is not yet in `taken`. */
function variableFor(name: string, field: string, taken: Set<string>): string {
  const stem = `CHANNEL_${name}_${field}`.toUpperCase().replace(/[\W_]+/g, '_');
  let variable = stem;
  for (let number = 2; taken.has(variable); number++) variable = `${stem}_${number}`;
  taken.add(variable);
  return variable;
}

async function exportSection(section: Section): Promise<Record<string, State>> {
  const taken = new Set<string>();
  const items = [...(await section.read())].map(([name, item]) => {
    const secrets = section.secretsOf?.(item).filter((field) => field in item) ?? [];
    const variables = secrets.map((field) => [field, `\${${variableFor(name, field, taken)}}`]);
    return [name, { ...section.shorten(item), ...Object.fromEntries(variables) }];
  });
  return Object.fromEntries(items);
}

/** All but the demo's, with the name of a variable in place of each secret. */
export async function exportConfig(call: ConfigCall): Promise<Configuration> {
  const environments = [];
  for (const env of await configuredEnvironments(call)) {
    if (env === DEMO_ENV) continue;
    const sections = [];
    for (const section of environmentSections(call, env))
      sections.push([section.path.at(-1), await exportSection(section)]);
    environments.push([env, Object.fromEntries(sections)]);
  }
  return { channels: await exportSection(channelSection(call)), environments: Object.fromEntries(environments) };
}

/** For the audit log: every item under its description. */
export async function configState(call: ConfigCall, environments: string[]): Promise<State> {
  const state: State = {};
  for (const section of [channelSection(call), ...environments.flatMap((env) => environmentSections(call, env))])
    for (const [name, item] of await section.read()) state[section.describe(name)] = item;
  return state;
}
