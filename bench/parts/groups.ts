import { sum } from '@/lib/core/collections';
import { SECOND } from '@/lib/core/time';
import { createDatabase } from '../../tests/support/postgres';
import { heartbeat } from '../fleet';
import { during, percentile } from '../load';
import { send, warmUp, withServer } from '../server';
import { row, times, whole } from '../table';

/** Many and short, since the speed drifts within seconds. */
const ROUNDS = 60;
const ROUND_MS = SECOND;

/** What groups cost ingest. Two servers alternate, since a shared machine's speed drifts. */
export async function benchGroups(postgresUrl: string): Promise<void> {
  const [url, plainUrl] = [await createDatabase(postgresUrl), await createDatabase(postgresUrl)];
  await withServer(url, (grouped) =>
    withServer(
      plainUrl,
      async (plain) => {
        for (const server of [grouped, plain]) await warmUp(server);
        const rounds: { withGroups: number; without: number }[] = [];
        while (rounds.length < ROUNDS) {
          const round = { withGroups: 0, without: 0 };
          // Each goes first in half of the rounds.
          for (const server of rounds.length % 2 ? [grouped, plain] : [plain, grouped]) {
            const { perSecond } = await send(server, { connections: 64, next: during(ROUND_MS, heartbeat) });
            round[server === grouped ? 'withGroups' : 'without'] = perSecond;
          }
          rounds.push(round);
        }
        // The mean, so that a round in which a job ran counts too.
        const mean = (side: 'withGroups' | 'without'): number => sum(rounds, (round) => round[side]) / ROUNDS;
        const ratios = rounds.map(({ withGroups, without }) => withGroups / without);
        const [low, high] = [0.25, 0.75].map((share) => times(percentile(ratios, share), 1));
        row('one heartbeat a request, no groups', `${whole(mean('without'))} a second`);
        row(
          'the same, 200 groups',
          `${whole(mean('withGroups'))} a second`,
          `${times(mean('withGroups'), mean('without'))} (half of the rounds: ${low} to ${high})`,
        );
      },
      { groups: false },
    ),
  );
}
