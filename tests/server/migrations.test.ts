import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { checkApplied, MIGRATIONS_FOLDER, migrate, readMigrations } from '@/db/migrate';
import { openUnmigrated } from '@/db/open';
import { backupCommand, restoreCommand } from '@/lib/server/backup/commands';
import { resetPassword } from '@/lib/server/reset-password';
import { describeDb, freshPlace, scratchFolder } from '@/tests/support/databases';
import { testSettings } from '@/tests/support/settings';

function checkOut(change: (text: string, file: string) => string) {
  const folder = scratchFolder();
  cpSync(MIGRATIONS_FOLDER, folder, { recursive: true });
  for (const file of readdirSync(folder).filter((name) => name.endsWith('.sql'))) {
    writeFileSync(join(folder, file), change(readFileSync(join(folder, file), 'utf8'), file));
  }
  return readMigrations(folder);
}

describeDb('the hashes of applied migrations', (context) => {
  test('hold across line ends, whichever kind of checkout came first', async () => {
    const [lf, crlf] = ['\n', '\r\n'].map((end) => checkOut((text) => text.replace(/\r?\n/g, end)));
    for (const [first, second] of [
      [lf, crlf],
      [crlf, lf],
    ]) {
      for (const { folderMillis, hash } of first) {
        await context.db.execute(sql`update rollcall_migrations set hash = ${hash} where id = ${folderMillis}`);
      }
      expect(await checkApplied(context.db, second)).toHaveLength(lf.length);
    }
  });

  test('tell which file was edited', async () => {
    const edited = checkOut((text, file) => (file.startsWith('0003') ? `${text};select` : text));
    await expect(migrate(context.db, edited)).rejects.toThrow('migration 0003 in db/migrations is not the one');
  });
});

// `start`, `demo` and `dev` open the database as `reset-password` does. `import` opens none.
test.each([
  ['is not the one', sql`update rollcall_migrations set hash = 'another'`],
  [/(newer|later) version/, sql`insert into rollcall_migrations values (9999999999999, 'later')`],
])('no command uses the database of another version: %s', async (words, change) => {
  const settings = { ...testSettings(), ...(await freshPlace()) };
  const file = join(scratchFolder(), 'backup');
  await backupCommand(settings, file);
  const { db, close } = await openUnmigrated(settings);
  await db.execute(change).finally(close);

  await expect(resetPassword(settings)).rejects.toThrow(words);
  await expect(backupCommand(settings, `${file}-2`)).rejects.toThrow(words);
  await expect(restoreCommand(settings, file)).rejects.toThrow(words);
});
