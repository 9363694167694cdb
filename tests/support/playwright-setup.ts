import { buildPages, buildServer } from '../../scripts/build.mjs';
import { startPostgres } from './postgres';

export default async function setup(): Promise<() => Promise<void>> {
  await buildServer();
  await buildPages();
  const server = await startPostgres();
  process.env.TEST_POSTGRES_URL = server?.url ?? '';
  return async () => server?.stop();
}
