import clsx from 'clsx';
import { TriangleAlert } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import { formatCount } from '@/components/data/format';
import { useApi } from '@/components/data/use-api';
import { KIND_WORDS } from '@/components/shared/alerting/kind-words';
import { CONTROL, Field, Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { INCIDENT_KINDS } from '@/lib/alerting/incidents/vocabulary';
import type { Channel, Scopes } from '@/lib/alerting/notifications/replies';
import { knownNames, LISTS, type List, matchScope, tidyNames } from '@/lib/alerting/notifications/scope';
import { nameLines } from './read-form';

export const describeMatches = (agents: number): string =>
  agents === 1 ? '1 agent matches' : `${formatCount(agents)} agents match`;

export function Warnings({ warnings }: { warnings: string[] }): ReactNode {
  return warnings.map((warning) => (
    <p key={warning} className="wrap-anywhere flex gap-1.5 text-warn text-xs">
      <TriangleAlert aria-hidden className="mt-px size-3.5 shrink-0" /> {warning}
    </p>
  ));
}

interface NamesProps {
  list: List;
  text: string;
  /** As they will be saved, and those that there are. */
  names: string[];
  known: Map<string, number> | undefined;
  onChange: (text: string) => void;
}

function Names({ list, text, names, known, onChange }: NamesProps): ReactNode {
  const offered = [...(known ?? [])].filter(([name]) => !names.includes(name));
  return (
    <div className="grid gap-1.5">
      <Field label={`Only these ${list}`}>
        <textarea
          name={list}
          autoCapitalize="none"
          placeholder={`All ${list}`}
          className={clsx(CONTROL, 'h-auto! px-2.5 py-1.5')}
          rows={Math.min(Math.max(text.split('\n').length, 2), 8)}
          value={text}
          onChange={(event) => onChange(event.target.value)}
        />
      </Field>
      {offered.length > 0 && (
        <Select
          aria-label={`Add a known ${LISTS[list]}`}
          value=""
          onChange={(event) => onChange([...names, event.target.value].join('\n'))}
        >
          <option value="">Add a known {LISTS[list]}…</option>
          {offered.map(([name, agents]) => (
            <option key={name} value={name}>
              {name} ({agents})
            </option>
          ))}
        </Select>
      )}
    </div>
  );
}

/** A channel's limits, with what they match as they are typed. */
export function ScopeFields({ channel }: { channel?: Channel }): ReactNode {
  const scopes = useApi<Scopes>('/api/v1/channels/scopes').data;
  const listId = useId();
  const [typed, setTyped] = useState(channel?.environment ?? '');
  const [texts, setTexts] = useState({
    workspaces: channel?.workspaces?.join('\n') ?? '',
    owners: channel?.owners?.join('\n') ?? '',
  });
  const [kinds, setKinds] = useState(channel?.kinds ?? []);
  const environment = typed.trim() || null;
  const namesOf = (list: List): string[] => (scopes ? tidyNames(list, nameLines(texts[list]), scopes) : []);
  const limit = <Name,>(names: Name[]): Name[] | null => (names.length > 0 ? names : null);
  const limits = {
    environment,
    workspaces: limit(namesOf('workspaces')),
    owners: limit(namesOf('owners')),
    kinds: limit(kinds),
    digest: null,
  };
  const match = scopes && matchScope(limits, scopes);
  return (
    <div className="grid gap-4 border-t pt-4">
      <Field label="Only this environment">
        <Input
          name="environment"
          list={listId}
          autoCapitalize="none"
          autoComplete="off"
          placeholder="All environments"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      </Field>
      <datalist id={listId}>
        {scopes?.environments.map(({ env }) => (
          <option key={env} value={env} />
        ))}
      </datalist>
      <div className="grid items-start gap-4 sm:grid-cols-2">
        {(['workspaces', 'owners'] as const).map((list) => (
          <Names
            key={list}
            list={list}
            text={texts[list]}
            names={namesOf(list)}
            known={scopes && knownNames(list, scopes, environment)}
            onChange={(text) => setTexts({ ...texts, [list]: text })}
          />
        ))}
      </div>
      <div aria-live="polite" className="-mt-2.5 grid gap-1">
        <p className="text-muted text-xs">
          One per line, or with commas. {match && `${describeMatches(match.matching_agents)}.`}
        </p>
        <Warnings warnings={match?.warnings ?? []} />
      </div>
      <fieldset>
        <legend className="font-medium">Only these kinds of incident</legend>
        <div className="mt-1.5 grid grid-cols-2 gap-x-4 gap-y-1">
          {INCIDENT_KINDS.map((kind) => (
            <label key={kind} className="flex min-h-6 items-center gap-2">
              <input
                type="checkbox"
                name="kinds"
                value={kind}
                className="size-4 shrink-0"
                checked={kinds.includes(kind)}
                onChange={({ target }) =>
                  setKinds(target.checked ? [...kinds, kind] : kinds.filter((one) => one !== kind))
                }
              />
              {KIND_WORDS[kind].name}
            </label>
          ))}
        </div>
        <p className="mt-1 text-muted text-xs">With none chosen, it gets all kinds.</p>
      </fieldset>
    </div>
  );
}
