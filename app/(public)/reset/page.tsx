import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { AuthForm } from '@/components/auth/auth-form';
import { EmailField, PasswordField } from '@/components/auth/fields';
import { DeadLink, Panel } from '@/components/auth/panel';
import { HowToReset } from '@/components/auth/ways-in';
import { linkOfPage } from '@/lib/auth/page';
import type { PageProps } from '@/lib/auth/paths';
import { findUser } from '@/lib/auth/users';
import { getRuntime } from '@/lib/runtime';

export const metadata: Metadata = { title: 'New password' };

export default async function ResetPage(page: PageProps): Promise<ReactNode> {
  const link = await linkOfPage('reset', page);
  const user = link?.userId && (await findUser(getRuntime().db, 'id', link.userId));
  if (!link || !user) {
    return (
      <DeadLink>
        <HowToReset />
      </DeadLink>
    );
  }
  return (
    <Panel title="Choose a new password" description="Saving it signs you out everywhere else.">
      <AuthForm action="reset" submit="Save password" token={link.token}>
        <EmailField fixed={user.email} />
        <PasswordField choose />
      </AuthForm>
    </Panel>
  );
}
