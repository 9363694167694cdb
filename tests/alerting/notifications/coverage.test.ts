import { beforeEach, expect, test } from 'vitest';
import { describeGap } from '@/components/features/channels/describe-gap';
import { endMute } from '@/lib/alerting/mutes/mutes';
import { readCoverage } from '@/lib/alerting/notifications/read-coverage';
import { readRouting } from '@/lib/alerting/notifications/read-routing';
import { coverage, routing } from '@/lib/alerting/notifications/replies';
import { setThresholds, warnOfRules } from '@/lib/alerting/rules/thresholds';
import { describeDb } from '@/tests/support/databases';
import { at } from '@/tests/support/fleet';
import { answerWith, comeBack, giveUp, openRig } from './rig';

describeDb('who would be paged', (context) => {
  let rig: Awaited<ReturnType<typeof openRig>>;
  const [a, b] = [{ workspace_id: 'team-a' }, { workspace_id: 'team-b' }];
  beforeEach(async () => {
    rig = await openRig(context.db);
    await rig.fleet.group({ match: { agent_id: 'crawler' }, owner: 'search' }, 'crawlers');
    await rig.fleet.send(
      [a, b].flatMap((place) => ['crawler', 'scout'].map((id) => ({ ...comeBack(-1, id), ...place }))),
    );
  });
  const route = async (agent_id = 'crawler') =>
    routing.parse(await readRouting(context.db, rig.call().settings, rig.env, { ...a, agent_id }, rig.fleet.now()));
  const gaps = async () =>
    coverage.parse(await readCoverage(context.db, rig.call().settings, rig.env)).gaps.map(describeGap);

  test('an agent’s channels are those that are then paged, at the times that it names', async () => {
    const limits = [
      { name: 'lead', escalate_after_s: 600 },
      { name: 'search', owners: ['search'], group_wait_s: 30 },
      ...[{ owners: ['billing'] }, { workspaces: ['team-b'] }, { kinds: ['defect'] }, { environment: 'staging' }],
    ];
    const hooks = await Promise.all(limits.map(rig.hook));
    const { id } = await rig.mute(100, { owner: 'search' });
    expect([(await route()).mute?.id, (await route('scout')).mute]).toEqual([id, null]);
    await endMute(context.db, rig.env, id, rig.fleet.now());
    expect(await route()).toMatchObject({
      ...{ owner: 'search', mute: null },
      channels: [
        { name: 'search', after_s: 30, escalation: false, status: 'ready' },
        { name: 'lead', after_s: 600, escalation: true },
      ],
    });
    await rig.step(0, giveUp(0, 'crawler', a));
    for (const seconds of [29, 30, 599, 600]) await rig.step(seconds);
    expect(hooks.map((hook) => hook.bodies()[0]?.timestamp)).toEqual([at(600), at(30), ...Array(4)]);
    await expect(route('nobody')).rejects.toMatchObject({ status: 404 });
  });

  test('gaps name each group, kind and workspace that no channel hears', async () => {
    await rig.fleet.group({ match: { host: 'none' }, owner: 'billing' }, 'empty');
    await rig.hook({ owners: ['search'], workspaces: ['team-a'] });
    await rig.hook({ workspaces: ['team-b'], kinds: ['operations', 'session_opens', 'need'] });
    await rig.hook({ workspaces: ['team-a'], kinds: ['session_opens', 'need'] });
    await setThresholds(context.db, rig.env, { defect: { enabled: false } }, 'Ada', 0);
    expect(await gaps()).toEqual([
      'Agents offline in no group',
      'Agents offline in the group crawlers (owner search), only in team-b',
      'Agents offline in the group empty (owner billing)',
      'Failed operations, only in team-a',
      'Quiet sender',
      'Rollcall overloaded',
    ]);
    await rig.hook({ escalate_after_s: 600 });
    expect(await gaps()).toEqual([]);
  });

  test('an open incident is uncovered where it is unmuted and no working channel hears it', async () => {
    const uncovered = async () => (await rig.health()).uncovered;
    await rig.step(0, giveUp(0, 'scout', a), giveUp(0, 'scout', b));
    expect(await uncovered()).toMatchObject([{ partly: false }]);
    const hook = await rig.hook({ workspaces: ['team-a'] });
    expect(await uncovered()).toMatchObject([{ partly: true }]);
    await rig.mute(1000, b);
    await rig.plan(1);
    expect(await uncovered()).toEqual([]);
    hook.answer = answerWith(410);
    await rig.step(2);
    expect([await uncovered(), (await route()).channels]).toMatchObject([
      [{ partly: false }],
      [{ status: 'disabled' }],
    ]);
    expect(await gaps()).toContain('Agents offline in no group');
  });

  test('a kind whose rule is off is warned of, but not rules for a known environment', async () => {
    await setThresholds(context.db, rig.env, { defect: { enabled: false } }, 'Ada', 0);
    const warnings = async (fields) => (await rig.hook({ kinds: ['defect'], ...fields })).channel.warnings;
    expect(await warnings({ environment: rig.env })).toEqual([expect.stringContaining('rule defect is off')]);
    expect(await warnings({})).toEqual([]);
    expect(await warnOfRules(context.db, rig.env)).toEqual([]);
  });
});
