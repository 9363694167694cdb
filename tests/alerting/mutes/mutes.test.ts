import { sql } from 'drizzle-orm';
import { beforeEach, expect, test } from 'vitest';
import { hasRows } from '@/db/sql';
import { definition } from '@/lib/agents/group-rules/definition';
import { saveGroup } from '@/lib/agents/groups/save-group';
import { muteCovers } from '@/lib/alerting/mutes/covers';
import { createMute, endMute, listMutes } from '@/lib/alerting/mutes/mutes';
import {
  deleteRepeatingMute,
  listRepeatingMutes,
  planWindows,
  saveRepeatingMute,
} from '@/lib/alerting/mutes/repeating-mutes';
import { muteRequest, repeatingMuteRequest } from '@/lib/alerting/mutes/requests';
import { DAY, HOUR, iso } from '@/lib/core/time';
import { giveUp, openRig } from '@/tests/alerting/notifications/rig';
import { describeDb } from '@/tests/support/databases';
import { at, beat } from '@/tests/support/fleet';

describeDb('mutes', (context) => {
  let rig: Awaited<ReturnType<typeof openRig>>;
  beforeEach(async () => {
    rig = await openRig(context.db);
    const crawlers = definition.parse({ match: { agent_id: 'scout' }, owner: 'search' });
    await saveGroup(context.db, rig.env, 'crawlers', crawlers, rig.fleet.now());
  });

  test.each([{ release: '2.0' }, { group: 'crawlers' }, { owner: 'search' }, { incident_id: 0 }])(
    'one by %j holds back its own page until it ends, and no other',
    async (scope) => {
      const hook = await rig.hook({ group_wait_s: 5 });
      await rig.step(1, giveUp(1, 'scout', { release: '2.0' }));
      const { incident_id } = await rig.notice();
      const made = await rig.mute(900, 'incident_id' in scope ? { incident_id } : scope);
      expect(made).toMatchObject({ matching_agents: 1, warnings: [] });
      await rig.step(10);
      expect([hook.reasons(), (await rig.notice()).verdict]).toEqual([[], 'muted']);
      await rig.step(400, giveUp(400, 'other', { release: '1.0' }));
      await rig.step(410);
      expect(hook.reasons()).toEqual(['opened']);
      await rig.step(900);
      await rig.step(910);
      expect(hook.reasons()).toEqual(['opened', 'opened']);
    },
  );

  test('trims a name unless it is real, warns at no match, and refuses what can never match', async () => {
    await rig.fleet.send([beat(0), beat(0, { workspace_id: 'a, b ', labels: { ring: 'early' } })]);
    const label = { name: 'ring', value: 'early' };
    expect(await rig.mute(60, { workspace_id: 'ws ' })).toMatchObject({ workspace_id: 'ws', matching_agents: 1 });
    expect(await rig.mute(60, { workspace_id: 'a, b ' })).toMatchObject({ workspace_id: 'a, b ', matching_agents: 1 });
    expect(await rig.mute(60, { label: { name: ' ring', value: 'early ' } })).toMatchObject({ label, warnings: [] });
    expect(await rig.mute(60, { workspace_id: 'WS' })).toMatchObject({
      warnings: [expect.stringMatching(/^No agent/)],
    });
    expect(await rig.mute(60, { starts_at: at(-30) })).toMatchObject({ starts_at: at(0), matching_agents: 2 });
    for (const [fields, message] of [
      [{ workspace_id: 'team-a, team-b' }, 'workspace_id: A mute takes one exact name'],
      [{ agent_id: 'crawler-*' }, 'agent_id: A mute takes one exact name'],
      [{ release: ' ' }, 'release: Must not be blank'],
      [{ group: 'Crawlers' }, 'group: No group'],
      [{ owner: 'billing' }, 'owner: No group'],
      [{ incident_id: 99_999 }, 'no open incident'],
      [{ starts_at: at(-3600) }, 'starts_at: A mute cannot start in the past'],
    ])
      await expect(rig.mute(60, fields)).rejects.toThrow(message);
    const request = muteRequest.parse({ ends_at: at(60) });
    await expect(createMute(context.db, 'prod', request, 'Ada', rig.fleet.now())).rejects.toThrow('no environment');
  });

  test('a repeating one holds in each window, through an early end, an edit and a long stop', async () => {
    const [{ db }, { env }] = [context, rig];
    const saturday = Date.parse('2030-01-05T22:00Z');
    const save = (now, fields = {}) => {
      const request = repeatingMuteRequest.parse({ days: ['sat'], from: '22:00', to: '02:00', tz: 'UTC', ...fields });
      return saveRepeatingMute(db, env, 'Patch night', request, 'Ada', now);
    };
    const covers = (now) => muteCovers({ env: sql`${env}`, workspace_id: sql`'ws'` }, now);
    const muted = (...times) =>
      Promise.all(times.map((now) => hasRows(db, sql`select from mutes where ${covers(now)}`)));
    const next = async (now) => (await listRepeatingMutes(db, env, now)).repeating_mutes[0].next_window.starts_at;

    await save(saturday - DAY);
    expect(await muted(saturday - 1, saturday, saturday + 4 * HOUR - 1, saturday + 4 * HOUR)).toEqual([
      false,
      true,
      true,
      false,
    ]);
    expect([(await listMutes(db, env, saturday - 1)).mutes, await next(saturday + 1)]).toEqual([[], iso(saturday)]);

    const [window] = (await listMutes(db, env, saturday)).mutes;
    await endMute(db, env, window.id, saturday + HOUR);
    await save(saturday + HOUR);
    await planWindows(db, saturday + HOUR);
    expect(await muted(saturday + 2 * HOUR, saturday + 7 * DAY)).toEqual([false, true]);
    expect(await next(saturday + 2 * HOUR)).toBe(iso(saturday + 7 * DAY));

    const later = saturday + 70 * DAY + HOUR;
    await Promise.all([planWindows(db, later), planWindows(db, later)]);
    await planWindows(db, later + 2 * DAY);
    expect((await listMutes(db, env, later + 7 * DAY)).mutes).toMatchObject([{ repeating: 'Patch night' }]);
    await save(later + 1, { to: '23:30' });
    expect(await muted(later, later + 1, later + HOUR)).toEqual([true, true, false]);
    await deleteRepeatingMute(db, env, 'Patch night', later + 2);
    expect(await muted(later + 1, later + 2, later + 7 * DAY)).toEqual([true, false, false]);
  });
});
