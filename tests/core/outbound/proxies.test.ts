import { expect, test } from 'vitest';
import { proxyFor } from '@/lib/core/outbound/proxies';
import { readSettings } from '@/lib/core/settings';

const chosen = (url: string, env: Record<string, string>) =>
  proxyFor(new URL(url), readSettings(env).proxies)?.url.href;

test('each scheme has its own variable, in either case, and the lower one wins', () => {
  const env = { HTTPS_PROXY: 'http://upper:1', https_proxy: ' lower:2 ', HTTP_PROXY: 'https://plain/', http_proxy: '' };
  expect([chosen('https://a.test', env), chosen('http://a.test', env)]).toEqual(['http://lower:2/', 'https://plain/']);
  expect(chosen('http://a.test', { HTTPS_PROXY: 'proxy' })).toBeUndefined();
  expect(chosen('https://a.test', { HTTPS_PROXY: 'socks5://proxy', NO_PROXY: '*' })).toBeUndefined();
});

test.each([
  ['Corp.test', ['corp.test', 'a.b.corp.test:8443', 'corp.test.'], ['notcorp.test', 'corp.test.example']],
  ['x, .corp.test *.lab.test', ['a.corp.test', 'a.lab.test'], ['a.test']],
  ['corp.test:443,lab.test:8443', ['corp.test', 'lab.test:8443'], ['corp.test:8443', 'lab.test']],
  ['10.0.0.0/8,192.0.2.1', ['10.1.2.3', '192.0.2.1'], ['192.0.2.11', '[fd00::1]', '10.test']],
  ['fd00::/8,2001:db8::1,[2001:db8::2]:443', ['[fd00::1]', '[2001:db8::1]', '[2001:db8::2]'], ['[2001:db8::2]:1']],
  ['', ['localhost', '127.0.0.1', '[::1]'], ['a.test']],
])('no_proxy=%s', (no_proxy, direct, proxied) => {
  const isDirect = (host: string) => !chosen(`https://${host}`, { HTTPS_PROXY: 'proxy:3128', no_proxy });
  expect([...direct, ...proxied].filter(isDirect)).toEqual(direct);
});

test.each(['socks5://me:SECRET@proxy', 'http://me:1#SECRET@proxy', 'me:SECRET/@proxy'])(
  'the proxy %s stops the start, and is not shown',
  (HTTPS_PROXY) => {
    expect(() => readSettings({ HTTPS_PROXY })).toThrow(/^HTTPS_PROXY must look like(?!.*SECRET)/);
  },
);
