import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { startPostgres } from '../tests/support/postgres';
import { AGENTS } from './fleet';
import { benchEmbedded } from './parts/embedded';
import { benchFleet } from './parts/fleet';
import { benchGroups } from './parts/groups';
import { benchHistory } from './parts/history';
import { benchIngest } from './parts/ingest';
import { benchOthers } from './parts/others';
import { benchPacking } from './parts/packing';
import { benchPage } from './parts/page';
import { benchReads } from './parts/reads';
import { benchReleases } from './parts/releases';
import { benchSoak } from './parts/soak';
import { whole } from './table';

const PARTS: Record<
  string,
  (postgresUrl: string, sizes: { events: number; minutes: number; agents: number }) => Promise<void>
> = {
  ingest: benchIngest,
  groups: benchGroups,
  others: benchOthers,
  page: benchPage,
  fleet: benchFleet,
  embedded: benchEmbedded,
  history: benchHistory,
  releases: benchReleases,
  reads: benchReads,
  packing: benchPacking,
  soak: benchSoak,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    events: { type: 'string', default: '10000000' },
    minutes: { type: 'string', default: '10' },
    agents: { type: 'string', default: '100000' },
  },
});
const sizes = { events: Number(values.events), minutes: Number(values.minutes), agents: Number(values.agents) };
if (!(sizes.events > 0 && sizes.events % 1_000_000 === 0))
  throw new Error('--events must be a whole number of millions.');
if (!(Number.isInteger(sizes.minutes) && sizes.minutes > 0))
  throw new Error('--minutes must be a whole number, 1 or more.');
if (!(sizes.agents > 0 && sizes.agents % 1000 === 0)) throw new Error('--agents must be a whole number of thousands.');
const unknown = positionals.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) throw new Error(`The bench has no part "${unknown}". It has: ${Object.keys(PARTS).join(', ')}.`);

console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, ${whole(AGENTS)} agents`);
console.log('\n| Work | Result |\n|---|---|');
for (const [name, part] of Object.entries(PARTS)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  // One for each part, so that none pays for vacuuming what another wrote.
  const database = await startPostgres({ durable: true });
  if (!database) throw new Error('The bench needs PostgreSQL 15 or later, with pgbench.');
  await part(database.url, sizes).finally(() => database.stop());
}
