import { z } from 'zod';
import type { Identity } from './oidc-provider';

const discovery = z.object({ userinfo_endpoint: z.url().optional() });
const userinfo = z.object({
  sub: z.string(),
  email: z.string().nullish(),
  email_verified: z.unknown().optional(),
  name: z.string().nullish(),
});

async function read<Shape>(url: string, shape: z.ZodType<Shape>, init: RequestInit): Promise<Shape> {
  const reply = await fetch(url, init);
  const { data } = shape.safeParse(await reply.json().catch(() => undefined));
  if (!reply.ok || !data) throw new Error(`No usable answer came from ${url} (HTTP ${reply.status}).`);
  return data;
}

/** For an ID token that does not say whether its address is verified, as Okta's does not. */
export async function askUserinfo(
  discoveryUrl: string,
  accessToken: string | undefined,
  token: Identity & { sub: unknown },
): Promise<Identity> {
  // better-auth has read this document too, but keeps the endpoint to itself.
  const { userinfo_endpoint: url } = await read(discoveryUrl, discovery, {});
  if (!url || !accessToken) return token;
  const info = await read(url, userinfo, { headers: { authorization: `Bearer ${accessToken}` }, redirect: 'error' });
  if (info.sub !== token.sub) throw new Error('The userinfo endpoint names another subject (sub) than the ID token.');
  // The address and the word on it come from one answer, so that a verified address never vouches for another.
  return {
    email: info.email,
    emailVerified: info.email_verified === true || info.email_verified === 'true',
    name: token.name ?? info.name ?? undefined,
  };
}
