import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { startSharedPostgres } from './postgres';
import { scratchRoot } from './scratch-root';

declare module 'vitest' {
  interface ProvidedContext {
    postgresUrl: string | null;
    scratch: string;
  }
}

export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  const server = await startSharedPostgres();
  const scratch = mkdtempSync(join(scratchRoot(), 'rollcall-test-'));
  project.provide('postgresUrl', server?.url ?? null);
  project.provide('scratch', scratch);
  return async () => {
    if (!server)
      console.warn('Tested the embedded database only. For PostgreSQL, put initdb and postgres (15 or later) on PATH.');
    await server?.stop();
    await rm(scratch, { recursive: true, force: true });
  };
}
