import { useMutation } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { useHref } from '@/components/data/env';
import { useZone } from '@/components/data/preferences';
import { read, send } from '@/components/data/request';
import { useRefresh } from '@/components/data/use-api';
import { Card, Section } from '@/components/ui/card';
import { Form } from '@/components/ui/form';
import { FormFoot } from '@/components/ui/form-foot';
import { RadioCards } from '@/components/ui/radio-cards';
import { useToast } from '@/components/ui/toast';
import type { Group, GroupList } from '@/lib/agents/groups/replies';
import { toDefinition, toDraft } from './draft';
import { type FormState, LinesInput, TextInput } from './fields';
import { groupPath, KIND_WORDS, type Kind } from './kinds';
import { MatchPreview } from './match-preview';
import { RuleFields } from './rule-fields';

const FIELDS = 'grid grid-cols-1 items-start gap-x-4 gap-y-3 sm:grid-cols-2';

/** Edits `group`, or makes a new one. */
export function GroupForm({ group }: { group?: Group }): ReactNode {
  const [href, refresh, toast, router, zone] = [useHref(), useRefresh(), useToast(), useRouter(), useZone()];
  const [draft, setDraft] = useState(() => toDraft(group, zone));
  const form: FormState = { draft, change: (fields) => setDraft({ ...draft, ...fields }) };
  const { mutate, error, isPending } = useMutation({
    mutationFn: async () => {
      const name = draft.name.trim();
      // Saving replaces a group whole, so a name that is taken would lose that group's rules.
      if (!group && (await read<GroupList>(href('/api/v1/groups'))).groups.some((other) => other.name === name))
        throw new Error(`A group named ${name} exists already. Choose another name, or edit that group.`);
      return send<Group>('PUT', href(groupPath(name)), toDefinition(draft));
    },
    onSuccess: async ({ name }) => {
      await refresh();
      toast({ message: `Saved the group ${name}.` });
      router.replace(href('/group', { name }));
    },
  });

  return (
    <Form
      className="grid grid-cols-1 items-start gap-4 *:col-start-1 lg:grid-cols-[minmax(0,1fr)_24rem]"
      busy={isPending}
      onSubmit={() => mutate()}
    >
      <Card className="grid gap-4 p-4 sm:[&_fieldset]:grid-cols-2">
        <RadioCards
          legend="What are these agents?"
          options={Object.keys(KIND_WORDS) as Kind[]}
          words={KIND_WORDS}
          value={draft.kind}
          onChange={(kind) => form.change({ kind })}
        />
        <div className={FIELDS}>
          <TextInput
            form={form}
            name="name"
            label="Name"
            required
            // Anything else would not reach the API as a name: “..” leaves the path.
            pattern="\s*[\p{L}\p{N}].*"
            title="Start with a letter or a digit."
            maxLength={100}
            disabled={group !== undefined}
          />
          <TextInput form={form} name="owner" label="Owner (optional)" hint="The team that looks after them." />
        </div>
      </Card>
      <Section
        title="Which agents belong to it?"
        description="An agent must fit every field that you fill in. * stands for any text, except in labels."
      >
        <div className={FIELDS}>
          <TextInput form={form} name="match_workspace_id" label="Workspace" />
          <TextInput form={form} name="match_agent_id" label="Agent id" />
          <TextInput form={form} name="match_service" label="Service" />
          <TextInput form={form} name="match_host" label="Host" />
          <LinesInput form={form} name="match_labels" label="Labels" hint="One name=value on each line." />
          <TextInput
            form={form}
            name="priority"
            label="Priority"
            hint="An agent that fits several groups goes to the highest, then to the first by name."
            type="number"
            placeholder="0"
          />
        </div>
      </Section>
      <div className="top-4 lg:sticky lg:col-start-2! lg:row-span-4 lg:row-start-1">
        <MatchPreview draft={draft} />
      </div>
      <Section title="What is expected of them?" description="The rules also apply to their history.">
        <div className={FIELDS}>
          <RuleFields form={form} />
        </div>
      </Section>
      <div className="grid gap-3">
        <FormFoot
          submit="Save the group"
          busy={isPending}
          error={error}
          onCancel={() => router.push(group ? href('/group', { name: group.name }) : href('/groups'))}
        />
      </div>
    </Form>
  );
}
