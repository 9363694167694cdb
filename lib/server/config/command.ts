import type { Settings } from '@/lib/core/settings';
import { readTarget } from '@/lib/ingest/import/command';
import { applyFile, exportYaml } from './run-config';

/** `rollcall config`. */
export async function configCommand(
  settings: Settings,
  [action, file]: string[],
  { url, ...switches }: Record<string, string | undefined>,
): Promise<void> {
  const isExport = action === 'export' && file === undefined && Object.keys(switches).length === 0;
  if (!isExport && !(action === 'apply' && file))
    throw new Error('Use "rollcall config export > FILE", or "rollcall config apply FILE [--dry-run] [--prune]".');
  const { env, stdout } = process;
  // Without `--`, npm keeps the option for itself, and the changes would be made.
  if (env.npm_config_dry_run || env.npm_config_prune)
    throw new Error('npm read an option as its own. Put -- first: npm run config -- apply FILE --dry-run');
  // This installation's admin key is never sent to another address.
  const target = readTarget(url, settings, env, { key: url ? undefined : settings.adminKey, kind: 'an admin key' });
  // npm runs a script in the project's folder, wherever the person was.
  const folder = (env.npm_lifecycle_event === 'config' && env.INIT_CWD) || process.cwd();
  const how = { folder, env, dryRun: 'dry-run' in switches, prune: 'prune' in switches };
  const output = await (file ? applyFile(target, { file, ...how }) : exportYaml(target));
  await new Promise((flushed) => stdout.write(output, flushed));
}
