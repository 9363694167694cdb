import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { AuthForm } from '@/components/auth/auth-form';
import { EmailField, PasswordField } from '@/components/auth/fields';
import { DeadLink, Panel } from '@/components/auth/panel';
import { HowToSetUp } from '@/components/auth/ways-in';
import { linkOfPage } from '@/lib/auth/page';
import type { PageProps } from '@/lib/auth/paths';
import { hasAdmin } from '@/lib/auth/users';
import { getRuntime } from '@/lib/runtime';

export const metadata: Metadata = { title: 'Set up' };

export default async function SetupPage(page: PageProps): Promise<ReactNode> {
  const link = await linkOfPage('setup', page);
  if (await hasAdmin(getRuntime().db)) {
    return (
      <DeadLink>
        <p className="text-muted">This Rollcall already has its admin.</p>
      </DeadLink>
    );
  }
  if (!link) {
    return (
      <DeadLink>
        <HowToSetUp />
      </DeadLink>
    );
  }
  return (
    <Panel
      title="Create the admin"
      description="This link works once. No mail is sent: the address is your sign-in name."
    >
      <AuthForm action="setup" submit="Create admin" token={link.token}>
        <EmailField />
        <PasswordField choose />
      </AuthForm>
    </Panel>
  );
}
