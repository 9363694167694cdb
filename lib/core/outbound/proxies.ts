import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { bareHost, parseWebUrl, portOf } from './url';

/** The URLs may hold credentials, so messages name the variable instead. */
export interface Proxies {
  HTTP_PROXY?: string;
  HTTPS_PROXY?: string;
  /** In lower case. */
  NO_PROXY: string[];
}

export interface ChosenProxy {
  variable: string;
  url: URL;
}

/** As curl reads them: the lower-case name wins, and an address with no scheme is an http one. */
export function readProxies(env: Record<string, string | undefined>): Proxies | undefined {
  const read = (name: string): string | undefined => env[name.toLowerCase()]?.trim() || env[name]?.trim();
  const proxies: Proxies = {
    NO_PROXY:
      read('NO_PROXY')
        ?.toLowerCase()
        .match(/[^\s,;]+/g) ?? [],
  };
  if (proxies.NO_PROXY.includes('*')) return undefined;
  for (const variable of ['HTTPS_PROXY', 'HTTP_PROXY'] as const) {
    const text = read(variable);
    if (!text) continue;
    const url = parseWebUrl(text.includes('://') ? text : `http://${text}`);
    // A bare `#`, `/` or `?` in a password would make part of it the host.
    if (url?.pathname !== '/' || url.search || url.hash) {
      throw new Error(
        `${variable} must look like http://user:password@host:3128 (percent-encode # / ? in a password). To use no proxy, set NO_PROXY=*.`,
      );
    }
    proxies[variable] = url.href;
  }
  return proxies.HTTPS_PROXY || proxies.HTTP_PROXY ? proxies : undefined;
}

/** A proxy's loopback is not this machine's. */
const ALWAYS_DIRECT = ['localhost', '127.0.0.0/8', '::1'];

function matches(entry: string, url: URL): boolean {
  const [, written = entry, port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  if (port && Number(port) !== portOf(url)) return false;
  const [pattern, host] = [bareHost(written), bareHost(url.hostname)];
  if (isIP(host) === 0) return `.${host}`.replace(/\.$/, '').endsWith(`.${pattern.replace(/^\*?\.|\.$/g, '')}`);
  const range = isIP(pattern) === 0 ? pattern : `${pattern}/${isIP(pattern) === 4 ? 32 : 128}`;
  if (!ipaddr.isValidCIDR(range)) return false;
  const [address, network] = [ipaddr.parse(host), ipaddr.parseCIDR(range)];
  return address.kind() === network[0].kind() && address.match(network);
}

/** Undefined for a destination that is reached directly. */
export function proxyFor(url: URL, proxies: Proxies | undefined): ChosenProxy | undefined {
  const variable = url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const address = proxies?.[variable];
  if (!address || [...ALWAYS_DIRECT, ...proxies.NO_PROXY].some((entry) => matches(entry, url))) return undefined;
  return { variable, url: new URL(address) };
}
