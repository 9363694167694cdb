import type { KindField } from './kinds';

const lines = (text: string): string[] =>
  text
    .split(/[\n,]/)
    .map((line) => line.trim())
    .filter(Boolean);

/** As typed, since a name may hold a comma or a space. */
export const nameLines = (text: string): string[] => text.split(/\r?\n/).filter((line) => line.trim() !== '');

/** The body of a request. In an edit, null clears a field, and a secret that is left out stays. */
export function readForm(form: FormData, fields: readonly KindField[], isEdit: boolean): Record<string, unknown> {
  const text = (name: string): string => String(form.get(name) ?? '').trim();
  const read = ({ name, type, secret }: KindField): unknown => {
    if (type === 'checkbox') return form.has(name);
    if (text(name) === '') {
      const staysUnset = !isEdit || (secret && (name !== 'password' || text('username') !== ''));
      return staysUnset ? undefined : null;
    }
    if (type === 'password') return form.get(name);
    return type === 'number' ? Number(text(name)) : type === 'list' ? lines(text(name)) : text(name);
  };
  return {
    ...Object.fromEntries(fields.map((field) => [field.name, read(field)])),
    name: text('name') || undefined,
    environment: text('environment') || null,
    workspaces: nameLines(String(form.get('workspaces') ?? '')),
    owners: nameLines(String(form.get('owners') ?? '')),
    kinds: form.getAll('kinds'),
    group_wait_s: Number(text('group_wait_s')),
    escalate_after_s: text('escalate_after_s') === '' ? null : Number(text('escalate_after_s')),
  };
}
