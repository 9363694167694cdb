import type { ReactNode } from 'react';
import { USER_ROLES, type UserRole } from '@/lib/auth/caller';

export const ROLE_WORDS: Record<UserRole, { label: string; does: string }> = {
  viewer: { label: 'Viewer', does: 'Reads the fleet’s state and figures, but no error messages or stacks.' },
  responder: { label: 'Responder', does: 'Also sees those, and acknowledges, mutes, retires, settles and reports.' },
  admin: { label: 'Admin', does: 'Also manages the team, keys and settings, and reads the audit log.' },
};

export function RoleChoice({ value, onChange }: { value: UserRole; onChange: (role: UserRole) => void }): ReactNode {
  return (
    <fieldset className="grid gap-1.5">
      <legend className="mb-1.5 font-medium">Role</legend>
      {USER_ROLES.map((role) => (
        <label
          key={role}
          className="flex cursor-pointer items-start gap-2.5 rounded-md border px-3 py-2 has-checked:border-accent has-checked:bg-accent-soft"
        >
          <input type="radio" name="role" checked={value === role} onChange={() => onChange(role)} className="mt-1" />
          <span>
            <span className="block font-medium">{ROLE_WORDS[role].label}</span>
            <span className="block text-muted text-xs">{ROLE_WORDS[role].does}</span>
          </span>
        </label>
      ))}
    </fieldset>
  );
}
