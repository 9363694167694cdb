import { type BetterAuthPlugin, parseState } from 'better-auth';
import { createAuthEndpoint } from 'better-auth/api';
import { betterAuth } from 'better-auth/minimal';
import { genericOAuth } from 'better-auth/plugins/generic-oauth';
import { z } from 'zod';
import type { OidcSettings } from '@/lib/core/settings';
import { OidcFailure } from './oidc-failures';
import { askUserinfo } from './oidc-userinfo';
import { hashToken } from './tokens';

const PROVIDER = 'oidc';

/** What the provider vouches for. */
export interface Identity {
  email?: string | null;
  emailVerified: boolean;
  name?: string;
}

export interface Provider {
  /** Where to send the browser, and the cookies that tie its return to it. */
  start(next: string): Promise<{ url: string; cookies: string[] }>;
  finish(request: Request): Promise<{ identity: Identity; next: string; cookies: string[] }>;
}

/** better-auth's own callback would also decide who gets in and store the tokens. This one stops at the identity. */
const identify = ({ redirectURI, discoveryUrl }: { redirectURI: string; discoveryUrl: string }) =>
  ({
    id: 'identify',
    endpoints: {
      identify: createAuthEndpoint.serverOnly(
        { method: 'GET', query: z.object({ state: z.string().optional(), code: z.string().optional() }) },
        async (call) => {
          const state = await parseState(call).catch(() => Promise.reject(new OidcFailure('expired')));
          const { code } = call.query;
          const [provider] = call.context.socialProviders;
          if (!code || !provider) throw new OidcFailure('refused');
          const tokens = await provider.validateAuthorizationCode({
            code,
            codeVerifier: state.codeVerifier,
            redirectURI,
          });
          const found =
            tokens?.idToken && (await provider.getUserInfo({ ...tokens, expectedIdTokenNonce: state.idTokenNonce }));
          if (!found) throw new Error('The provider sent no ID token that could be verified.');
          const { sub, email_verified } = found.data as Record<string, unknown>;
          const identity: Identity =
            (email_verified ?? null) === null
              ? await askUserinfo(discoveryUrl, tokens.accessToken, { ...found.user, sub })
              : found.user;
          return { identity, next: state.callbackURL };
        },
      ),
    },
  }) satisfies BetterAuthPlugin;

/** Reads the provider's discovery document. It has no database: what a sign-in must remember is in an encrypted cookie. */
export async function discover(oidc: OidcSettings, publicUrl: string, secret: string): Promise<Provider> {
  const bare = (url = ''): string => url.replace(/\/$/, '');
  const redirectURI = `${publicUrl}/api/auth/oidc/callback`;
  const config = {
    providerId: PROVIDER,
    clientId: oidc.clientId,
    clientSecret: oidc.clientSecret,
    redirectURI,
    discoveryUrl: `${bare(oidc.issuer)}/.well-known/openid-configuration`,
    scopes: ['openid', 'email', 'profile'],
    authentication: 'basic' as const,
    requireIdTokenVerification: true,
  };
  const { api, $context } = betterAuth({
    secret,
    baseURL: publicUrl,
    account: { storeStateStrategy: 'cookie' },
    advanced: { cookiePrefix: `rollcall-${hashToken(secret).slice(0, 8)}`, useSecureCookies: false },
    plugins: [genericOAuth({ config: [config] }), identify(config)],
    telemetry: { enabled: false },
    logger: { disabled: true },
  });
  const [found] = (await $context).socialProviders;
  if (!found) throw new Error(`No usable discovery document came from ${config.discoveryUrl}.`);
  if (bare(found.issuer) !== bare(oidc.issuer)) {
    throw new Error(`The provider’s issuer is ${found.issuer}, which does not match ROLLCALL_OIDC_ISSUER.`);
  }

  return {
    async start(callbackURL) {
      const { headers, response } = await api.signInSocial({
        body: { provider: PROVIDER, callbackURL },
        returnHeaders: true,
      });
      if (!response.url) throw new Error('The provider has no authorization endpoint.');
      return { url: response.url, cookies: headers.getSetCookie() };
    },
    async finish(request) {
      const query = Object.fromEntries(new URL(request.url).searchParams);
      const { headers, response } = await api.identify({ query, headers: request.headers, returnHeaders: true });
      return { ...response, cookies: headers.getSetCookie() };
    },
  };
}
