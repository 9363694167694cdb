import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sql } from 'drizzle-orm';
import { afterAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { decryptChannel } from '@/lib/alerting/notifications/channel-secrets';
import { applyFile, exportYaml } from '@/lib/server/config/run-config';
import { serverForBlock } from '@/tests/support/in-process';
import { rows } from '@/tests/support/rows';
import { ADMIN_KEY } from '@/tests/support/server';

const variable = (name: string) => `\${${name}}`;
const FILE = `channels:
  On call:
    kind: pagerduty
    url: https://events.pagerduty.com/v2/enqueue
    routing_key: ${variable('PAGER')}
    owners: [search]
    group_wait_s: 5
environments:
  production:
    groups:
      1.10: &pool
        match: {service: crawler}
        owner: search
        min_online: 3
      laptops: {<<: *pool, min_online: null, may_sleep: true}
    alert_rules:
      defect: {enabled: false}
    repeating_mutes:
      Patch night:
        owner: search
        days: [Saturday]
        from: 22:00
        to: 2:00
        tz: Europe/Berlin
`;
const [PAGER, OTHER] = ['a'.repeat(32), 'b'.repeat(32)];

describe('configuration as code', () => {
  const server = serverForBlock();
  const folder = mkdtempSync(join(tmpdir(), 'rollcall-config-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  const target = () => ({ url: server.url, key: ADMIN_KEY });
  const apply = (text, how = {}) => {
    writeFileSync(join(folder, 'r.yaml'), text);
    return applyFile(target(), { file: 'r.yaml', folder, env: { PAGER }, dryRun: false, prune: false, ...how });
  };
  const read = (table) => rows(server.runtime.db, sql`select * from ${sql.identifier(table)} order by 1`);
  const stored = () => Promise.all(['channels', 'groups', 'thresholds', 'mutes', 'audit_log'].map(read));
  const secrets = async (field) =>
    (await read('channels')).flatMap((row) => decryptChannel(server.runtime.settings, row).config[field] ?? []);

  test('a digest is applied, exported and removed, and a pager is refused one', async () => {
    const mail = 'channels:\n  Lead: {kind: email, host: smtp.example.com, from: a@example.com, to: [b@example.com]';
    const file = `${mail}, digest: {day: Monday, time: 9:00, tz: Europe/Berlin, only: false}}\n`;
    await apply(file);
    const exported = await exportYaml(target());
    expect(parse(exported).channels.Lead.digest).toEqual({ day: 'mon', time: '09:00', tz: 'Europe/Berlin' });
    for (const text of [file, exported]) expect(await apply(text)).toMatch(/Nothing to change.\n$/);
    await apply(`${mail}}\n`);
    expect(await read('channels')).toMatchObject([{ digest: null }]);
    await expect(apply(file.replace('9:00', '9am'))).rejects.toThrow(/2.*24-hour clock/);
    await expect(apply(file.replace('only', 'olny'))).rejects.toThrow(/olny/);
    await expect(apply(FILE.replace('group_wait_s: 5', 'digest: {day: mon, time: "09:00", tz: UTC}'))).rejects.toThrow(
      /7.*cannot get a digest/,
    );
    await server.runtime.db.execute(sql`truncate channels, audit_log cascade`);
  });

  test('a dry run shows what a real one then does, and neither a second one nor an export changes anything', async () => {
    const empty = await stored();
    const planned = await apply(FILE, { dryRun: true });
    expect(await stored()).toEqual(empty);
    expect(planned).toContain('+ group "1.10" in production\n    match: {"service":"crawler"}\n    owner: "search"\n');
    expect(planned).toContain('~ alert rule "defect" in production\n    enabled: true -> false\n');
    expect(await apply(FILE)).toBe(planned.replace('Dry run: 5 changes, not made.', 'Made 5 changes.'));
    expect(await read('audit_log')).toMatchObject([{ action: 'PUT /api/v1/config' }]);

    const made = await stored();
    const exported = await exportYaml(target());
    const windows = Buffer.from(`\uFEFF${exported.replaceAll('\n', '\r\n')}`, 'utf16le');
    for (const text of [FILE, exported, windows])
      expect(await apply(text, { prune: true })).toMatch(/Nothing to change.\n$/);
    expect(await stored()).toEqual(made);
    expect(parse(exported).channels['On call'].routing_key).toBe(variable('CHANNEL_ON_CALL_ROUTING_KEY'));
    expect(planned + exported + JSON.stringify(made)).not.toContain(PAGER);
  });

  test.each([
    ['min_online: 3', 'min_onlin: 3', /^r.yaml:14: environments.production.groups.1.10.min_onlin: Unknown field/],
    ['min_online: 3', 'min_online: .inf', /^r.yaml:14: This number/],
    ['    group_wait_s: 5', '\tgroup_wait_s: 5', /^r.yaml:7: Tabs/],
    ['group_wait_s: 5', 'group_wait_s:\u00A05', /^r.yaml:7: This line has a no-break space/],
    ['group_wait_s: 5', 'group_wait: 5', /^r.yaml:7: channels.On call.group_wait: Unknown field/],
    [variable('PAGER'), OTHER, /^r.yaml:5: channels.On call.routing_key: This is a secret[^b]*variable/],
    ['On call:', 'Second:', /^r.yaml:5: channels.Second.routing_key: Set the environment variable PAGER/],
    ['events.pagerduty', 'other.pagerduty', /^r.yaml:5: .* host has changed/],
    ['owner: search\n        days', 'owner: serch\n        days', /^r.yaml:20: .*No group in production has the owner/],
    ['owner: search\n        days', 'release: 1.10\n        days', /^r.yaml:20: .*Put it in quotes/],
    ['      laptops:', '      1.10:', /^r.yaml:15: Map keys must be unique/],
    ['  production:', '  Production:', /^r.yaml:9: environments.Production: Use 1 to 40/],
    [FILE, '# Nothing\n', /^r.yaml:1: The file must have/],
  ])('a bad file names its line and changes nothing: %#', async (good, bad, message) => {
    const before = await stored();
    const text = FILE.replace(good, bad).replace('crawler', 'indexer');
    await expect(apply(text, { env: {}, prune: true })).rejects.toThrow(message);
    expect(await stored()).toEqual(before);
  });

  test('a field that is left out goes back to its default, and a secret changes only with its variable', async () => {
    const shorter = FILE.replace(/ {4}owners.*\n.*\n/, '');
    const output = await apply(shorter, { env: { PAGER: '' } });
    for (const line of ['owners: ["search"] -> none', 'group_wait_s: 5 -> 30', 'PAGER is not set', 'Made 1 change.'])
      expect(output).toContain(line);
    expect(await secrets('routing_key')).toEqual([PAGER]);
    expect(await apply(shorter, { env: { PAGER: `${OTHER}\n` } })).toContain('routing_key: (secret) -> (secret)');
    expect(await secrets('routing_key')).toEqual([OTHER]);
  });

  test.each([
    [
      'service: crawler',
      `service: "app-${variable('STAGE')}"`,
      'r.yaml:12: environments.production.groups.1.10.match: Only a secret',
    ],
    ['[search]', `[search, "${variable('TEAM')}"]`, 'r.yaml:6: channels.On call.owners: Only a secret'],
    ['min_online: 3', 'target: 0.995', 'r.yaml:14: environments.production.groups.1.10.target: Give it in percent'],
  ])('refuses what would be stored and mean something else: %s as %s', async (right, wrong, message) => {
    const before = await stored();
    await expect(apply(FILE.replace(right, wrong))).rejects.toThrow(message);
    expect(await stored()).toEqual(before);
  });

  test('only a prune removes, and only in the sections that the file has', async () => {
    const text = 'environments:\n  production:\n    alert_rules:\n    repeating_mutes: {}\n';
    expect(await apply(text)).toMatch(/"Patch night" in production: Not in the file.*\nNothing to change/);
    expect(await apply(text, { prune: true })).toBe(
      '~ alert rule "defect" in production\n    enabled: false -> true\n- repeating mute "Patch night" in production\nMade 2 changes.\n',
    );
    expect([(await read('groups')).length, await secrets('routing_key')]).toEqual([2, [OTHER]]);
  });

  test('channels that share a name keep their own secrets when one of them is pruned', async () => {
    for (const path of ['one', 'two']) {
      const body = JSON.stringify({ kind: 'slack', url: `https://example.com/${path}` });
      await server.post('/api/v1/channels', body, { authorization: `Bearer ${ADMIN_KEY}` });
    }
    const [, first, second] = Object.entries(parse(await exportYaml(target())).channels);
    const file = (...items) => JSON.stringify({ channels: Object.fromEntries(items) });
    await expect(apply(file(['slack', first[1]]))).rejects.toThrow('Several channels have this name');
    expect(await apply(file(second), { prune: true })).toContain(`- channel "${first[0]}"`);
    expect(await apply(file(second), { prune: true })).toContain('Nothing to change');
    expect(await secrets('url')).toEqual(['https://example.com/two']);
  });
});
