import { OAuth2Server } from 'oauth2-mock-server';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { readSettings } from '@/lib/core/settings';
import { openApi } from '@/tests/support/api';
import { describeDb } from '@/tests/support/databases';
import { cookieOf, EMAIL, PASSWORD, refusal, tokenOf } from './harness';

const STEP = 'GET /api/auth/oidc/[step]';
const CLIENT = { ROLLCALL_OIDC_CLIENT_ID: 'rollcall', ROLLCALL_OIDC_CLIENT_SECRET: 'hush' };

test('half a provider, or one over plain HTTP, stops the start', () => {
  expect(() => readSettings(CLIENT)).toThrow('ROLLCALL_OIDC_ISSUER must be set too');
  expect(() => readSettings({ ...CLIENT, ROLLCALL_OIDC_ISSUER: 'http://id.example.com' })).toThrow('must be an https');
});

describeDb('single sign-on', (context) => {
  const provider = new OAuth2Server();
  let api: Awaited<ReturnType<typeof openApi>>;
  let settings: object;
  let claims: object;
  let userinfo: { body: object; statusCode?: number };
  async function startProvider(port = 0) {
    await provider.start(port, '127.0.0.1');
    provider.issuer.url = `http://127.0.0.1:${provider.address().port}`;
  }
  beforeAll(async () => {
    await provider.issuer.keys.generate('RS256');
    await startProvider();
    provider.service.on('beforeTokenSigning', ({ payload }) => Object.assign(payload, claims));
    provider.service.on('beforeUserinfo', (reply, { headers }) =>
      Object.assign(reply, /^Bearer ey/.test(headers.authorization) ? userinfo : { statusCode: 401 }),
    );
    settings = { ...CLIENT, ROLLCALL_OIDC_ISSUER: provider.issuer.url, ROLLCALL_OIDC_DOMAIN: 'Corp.example' };
    api = await openApi(context.db, settings);
    await api.setUp();
  });
  afterAll(() => provider.stop());

  const start = (next = '/needs?env=staging') => api.call({}, STEP, { params: { step: 'start' }, query: { next } });
  const placeOf = (response) => response.headers.get('location');

  /** Walks a browser there and back, and returns who it is then, or why it is nobody. */
  async function signOn(email, more = {}, { next = undefined, back = api, sameBrowser = true } = {}) {
    claims = { email, email_verified: true, ...more };
    const started = await start(next);
    const query = new URL(placeOf(await fetch(placeOf(started), { redirect: 'manual' }))).searchParams;
    const cookie = cookieOf(sameBrowser ? started : await start());
    const ended = await back.call({ cookie }, STEP, { params: { step: 'callback' }, query });
    const caller = await api.access.findUser(new Headers({ cookie: cookieOf(ended) }));
    return caller ? { ...caller, at: placeOf(ended) } : /failed=(\w+)/.exec(placeOf(ended))[1];
  }

  test('a member keeps their role and their place, whichever replica they come back to', async () => {
    const back = await openApi(context.db, settings);
    expect(await signOn('Ada@Example.com', {}, { back })).toMatchObject({ role: 'admin', at: '/needs?env=staging' });
    expect((await api.audit())[0]).toMatchObject({ action: 'GET /api/auth/oidc/callback', target: { email: EMAIL } });
    expect(await signOn(EMAIL, {}, { next: '//elsewhere.example' })).toMatchObject({ at: '/' });
  });

  test('an invited address joins in its role, which spends the link', async () => {
    const { url } = await api.invite('bo@corp.example', 'responder');
    expect(await signOn('bo@corp.example', { name: 'Bo' })).toMatchObject({ name: 'Bo', role: 'responder' });
    await expect(api.act('join', { token: tokenOf(url), password: PASSWORD })).rejects.toMatchObject(refusal(410));
  });

  test('the domain joins as viewers, and nobody else joins', async () => {
    expect(await signOn('cy@corp.example', { role: 'admin' })).toMatchObject({ role: 'viewer' });
    await api.access.demoLink();
    for (const email of ['di@example.com', 'di@sub.corp.example', 'di@notcorp.example', 'demo@rollcall.invalid']) {
      expect(await signOn(email)).toBe('uninvited');
    }
  });

  test.each([
    ['an unverified address', { email_verified: false }, 'unverified'],
    ['a token for another client', { aud: 'other' }, 'provider'],
    ['a token of another issuer', { iss: 'https://id.example.com' }, 'provider'],
    ['a token of another sign-in', { nonce: 'other' }, 'provider'],
    ['an expired token', { exp: 1 }, 'provider'],
  ])('%s does not get in', async (_, more, failure) => {
    expect(await signOn(EMAIL, more)).toBe(failure);
  });

  const verified = { sub: 'ada', email: EMAIL, email_verified: true };
  test.each([
    ['verifies the address', { body: verified }, 'admin'],
    ['has not verified it', { body: { ...verified, email_verified: false } }, 'unverified'],
    ['does not say either', { body: { ...verified, email_verified: undefined } }, 'unverified'],
    ['verifies another address', { body: { ...verified, email: 'di@example.com' } }, 'uninvited'],
    ['names another subject', { body: { ...verified, sub: 'eve' } }, 'provider'],
    ['names no subject', { body: { ...verified, sub: undefined } }, 'provider'],
    ['fails', { body: verified, statusCode: 500 }, 'provider'],
  ])('a token like Okta’s has no email_verified, and the userinfo endpoint %s', async (_, answer, result) => {
    userinfo = answer;
    const caller = await signOn(EMAIL, { sub: 'ada', email_verified: undefined });
    expect(typeof caller === 'string' ? caller : caller.role).toBe(result);
  });

  test('the userinfo endpoint cannot overrule a token', async () => {
    userinfo = { body: verified };
    expect(await signOn(EMAIL, { sub: 'ada', email_verified: false })).toBe('unverified');
  });

  test('a sign-in cannot be finished in another browser', async () => {
    expect(await signOn(EMAIL, {}, { sameBrowser: false })).toBe('expired');
  });

  test('a provider that is away stops neither the start nor passwords, and is used once it is back', async () => {
    const { port } = provider.address();
    await provider.stop();
    api = await openApi(context.db, settings);
    expect((await api.signIn()).status).toBe(200);
    expect(placeOf(await start())).toContain('/sign-in?failed=provider');
    expect(api.lines.join()).toContain('No usable discovery document');
    await startProvider(port);
    expect(await signOn(EMAIL)).toMatchObject({ role: 'admin' });
  });
});
