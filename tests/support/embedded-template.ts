import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readMigrationFiles } from 'drizzle-orm/migrator';
import { MIGRATIONS_FOLDER } from '@/db/migrate';
import { openDatabase } from '@/db/open';
import { ROOT } from '../../scripts/child.mjs';
import { ensure } from '../../scripts/exclusive.mjs';

const modules = join(ROOT, 'node_modules');

async function makeTemplate(template: string): Promise<void> {
  mkdirSync(`${modules}/.cache`, { recursive: true });
  const draft = mkdtempSync(`${template}-`);
  try {
    await (await openDatabase({ dataDir: draft })).close();
    renameSync(draft, template);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    // A process that took the lock for abandoned may have got there first.
    if (!existsSync(template)) throw error;
  }
}

/** Fills a data folder with a migrated, empty database. Making one takes seconds, so a copy is kept between runs. */
export async function copyEmbeddedTemplate(dataDir: string): Promise<void> {
  const version = createHash('sha256')
    .update(readFileSync(`${modules}/@electric-sql/pglite/package.json`))
    .update(JSON.stringify(readMigrationFiles({ migrationsFolder: MIGRATIONS_FOLDER })))
    .digest('hex');
  const template = `${modules}/.cache/rollcall-template-${version.slice(0, 16)}`;
  // Under the lock, or every worker of a first run would make one.
  await ensure(
    () => existsSync(template),
    () => makeTemplate(template),
  );
  cpSync(template, dataDir, { recursive: true });
}
