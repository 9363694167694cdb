import { isDeepStrictEqual } from 'node:util';
import { eq } from 'drizzle-orm';
import { groups } from '@/db/schema/groups';
import { type Definition, definition } from '@/lib/agents/group-rules/definition';
import { readGroups } from '@/lib/agents/group-rules/group-rows';
import { deleteGroup, saveGroup } from '@/lib/agents/groups/save-group';
import { previewScope } from '@/lib/alerting/mutes/check-scope';
import { deleteRepeatingMute, readRepeatingMutes, saveRepeatingMute } from '@/lib/alerting/mutes/repeating-mutes';
import { type RepeatingDefinition, repeatingMuteRequest } from '@/lib/alerting/mutes/requests';
import { type AlertKind, DEFAULT_RULES } from '@/lib/alerting/rules/replies';
import { readThresholds, setThresholds } from '@/lib/alerting/rules/thresholds';
import { type ConfigCall, type Section, withoutDefaults } from './section';

/** Groups come first, since a mute may name one. */
export function environmentSections({ db, by, now }: ConfigCall, env: string): Section[] {
  const about = (key: string, noun: string): Pick<Section, 'path' | 'describe'> => ({
    path: ['environments', env, key],
    describe: (name) => `${noun} "${name}" in ${env}`,
  });
  return [
    {
      ...about('groups', 'group'),
      read: async () => new Map((await readGroups(db, eq(groups.env, env))).map((one) => [one.name, one.definition])),
      save: (name, item) => saveGroup(db, env, name, item as Definition, now),
      remove: (name) => deleteGroup(db, env, name, now),
      shorten: (item) => withoutDefaults(definition.shape, item),
    },
    {
      ...about('alert_rules', 'alert rule'),
      read: async () => new Map(Object.entries((await readThresholds(db, env)).rules)),
      save: (name, item) => setThresholds(db, env, { [name]: item }, by, now),
      remove: (name) => setThresholds(db, env, { [name]: DEFAULT_RULES[name as AlertKind] }, by, now),
      isDefault: (name, item) => isDeepStrictEqual(item, DEFAULT_RULES[name as AlertKind]),
      shorten: (item) => item,
    },
    {
      ...about('repeating_mutes', 'repeating mute'),
      read: () => readRepeatingMutes(db, env),
      save: (name, item) => saveRepeatingMute(db, env, name, item as RepeatingDefinition, by, now),
      remove: (name) => deleteRepeatingMute(db, env, name, now),
      async warnings() {
        const found: [string, string][] = [];
        for (const [name, scope] of await readRepeatingMutes(db, env)) {
          const { warnings } = await previewScope(db, env, { ...scope, incident_id: null });
          for (const warning of warnings) found.push([name, warning]);
        }
        return found;
      },
      shorten: (item) => withoutDefaults(repeatingMuteRequest.shape, item),
    },
  ];
}
