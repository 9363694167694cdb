import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { startPostgres } from './postgres';

declare module 'vitest' {
  interface ProvidedContext {
    postgresUrl: string | null;
    scratch: string;
  }
}

export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  const server = await startPostgres();
  if (!server && process.env.CI) throw new Error('CI must test on PostgreSQL, but initdb and postgres were not found.');
  const scratch = mkdtempSync(join(tmpdir(), 'rollcall-test-'));
  project.provide('postgresUrl', server?.url ?? null);
  process.env.TEST_POSTGRES_URL = server?.url ?? '';
  project.provide('scratch', scratch);
  return async () => {
    if (!server)
      console.warn('Skipped the tests on PostgreSQL: put initdb and postgres (15 or later) on PATH to run them.');
    await server?.stop();
    rmSync(scratch, { recursive: true, force: true });
  };
}
