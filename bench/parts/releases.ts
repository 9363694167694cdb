import { MINUTE } from '@/lib/core/time';
import { createDatabase } from '../../tests/support/postgres';
import { p95Of, sendBatches, withServer } from '../server';
import { row, times, whole } from '../table';

const RELEASES = 50_000;
const READS = ['releases', 'releases?q=build-4242', 'releases/compare'];

/** One operation for each release, of 10 services, over the last 10 minutes. */
async function readWith(postgresUrl: string, releases: number): Promise<number[]> {
  const start = Date.now() - 10 * MINUTE;
  let n = 0;
  const operation = (): Record<string, unknown> => ({
    ...{ event: 'workspace_operation', workspace_id: 'ws', operation: 'edit', outcome: 'success' },
    ...{ release: `build-${++n}`, service: `service-${n % 10}`, time: start + n * 10 },
  });
  return withServer(
    await createDatabase(postgresUrl),
    async (server) => {
      await sendBatches(server, releases, operation);
      const waits: number[] = [];
      for (const path of READS) waits.push(await p95Of(server, path));
      return waits;
    },
    { groups: false },
  );
}

export async function benchReleases(postgresUrl: string): Promise<void> {
  const tenth = await readWith(postgresUrl, RELEASES / 10);
  for (const [place, wait] of (await readWith(postgresUrl, RELEASES)).entries()) {
    const few = tenth[place] ?? Number.NaN;
    row(
      `GET ${READS[place]}, ${whole(RELEASES)} releases`,
      `p95 ${whole(wait)} ms`,
      `${times(wait, few)} the ${whole(few)} ms of a tenth`,
    );
  }
}
