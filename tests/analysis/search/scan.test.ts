import { expect, test } from 'vitest';
import { eventsQuery } from '@/lib/analysis/search/events-query';
import { listEvents } from '@/lib/analysis/search/list-events';
import { outcomeOf } from '@/lib/events/event';
import { createRandom } from '@/lib/server/demo/random';
import { describeDb } from '@/tests/support/databases';
import { at, beat, openFleet, operation, reconnect, refused, retry, T0 } from '@/tests/support/fleet';
import { packAll } from '@/tests/support/packing';

describeDb('a search that pauses', (context) => {
  test('says how far it came, and its pages together hold each match once, newest first', async () => {
    const fleet = await openFleet(context.db);
    const { pick, between, chance } = createRandom(5);
    const sent = Array.from({ length: 4000 }, (_, n) => {
      const seconds = -pick([0, 0, 86_400]) - between(0, 900);
      const fields = { id: `id-${n}`, agent_id: pick(['a', 'b', 'c']), ...(chance(0.01) && { note: 'Needle' }) };
      const named = chance(0.02) ? { host: 'needle', service: 'mail' } : {};
      if (chance(0.6)) return beat(seconds, { ...fields, ...named, ...(chance(0.02) && refused) });
      if (chance(0.1)) return pick([retry(seconds, false, fields), reconnect(seconds, 'failed', fields)]);
      return operation(seconds, chance(0.03) ? 'error' : 'success', { ...fields, ...named });
    });
    await fleet.send(sent);
    await packAll(fleet);

    const searches: [Record<string, string>, (event) => boolean][] = [
      [{ q: 'nowhere' }, () => false],
      [{ q: 'neeDLE' }, ({ note, host }) => Boolean(note ?? host)],
      [{ q: 'needle', agent_id: 'b', limit: '7' }, ({ note, host, agent_id }) => (note ?? host) && agent_id === 'b'],
      [{ outcome: 'failed' }, (event) => outcomeOf(event) === 'failed'],
      [{ service: 'mail' }, ({ service }) => service === 'mail'],
      [{ no_service: 'true', limit: '1000' }, ({ service }) => !service],
    ];
    for (const [query, matches] of searches) {
      const expected = sent.filter(matches);
      const found = [];
      let pauses = 0;
      for (let cursor: string | null | undefined; cursor !== null; ) {
        const asked = eventsQuery.parse({ from: at(-200_000), ...query, cursor });
        const page = await listEvents(fleet.db, fleet.env, asked, T0, { ms: 0, statements: 3 });
        found.push(...page.events);
        cursor = page.next_cursor;
        if (!page.searched_to) continue;
        pauses++;
        expect(found).toHaveLength(expected.filter(({ time }) => time >= page.searched_to).length);
      }
      const times = found.map(({ time }) => time);
      expect(found.map(({ id }) => id).sort(), JSON.stringify(query)).toEqual(expected.map(({ id }) => id).sort());
      expect(times).toEqual(times.toSorted().reverse());
      if (!query.limit && query.q) expect(pauses).toBeGreaterThan(0);
    }
  });
});
