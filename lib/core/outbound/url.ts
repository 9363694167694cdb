import { unescape as percentDecode } from 'node:querystring';
import { z } from 'zod';
import { maskSecrets } from '@/lib/core/text/secrets';

export function parseWebUrl(text: string): URL | null {
  const url = URL.parse(text);
  return url && /^https?:$/.test(url.protocol) && url.port !== '0' ? url : null;
}

/** Without the brackets of an IPv6 address. */
export const bareHost = (host: string): string => host.replace(/^\[(.*)\]$/, '$1');

export const portOf = ({ port, protocol }: URL): number => Number(port) || (protocol === 'https:' ? 443 : 80);

/** A URL that a person typed. Whether its host is private is judged only when a socket opens. */
export const outboundUrl = z
  .string()
  .trim()
  .max(2000)
  .refine((text) => parseWebUrl(text) !== null, 'must be an http or https URL, such as https://example.com/hook')
  .transform((text) => new URL(text).href.replace(/#.*/, ''));

export function basicAuthOf({ username, password }: URL): { authorization?: string } {
  if (!username && !password) return {};
  return { authorization: `Basic ${Buffer.from(percentDecode(`${username}:${password}`)).toString('base64')}` };
}

/** With its credentials, its query and any known secret in its path hidden. Where the path is the secret, show the origin alone. */
export function maskUrl(text: string): string {
  const { protocol, username, password, host, pathname, search } = new URL(text);
  return maskSecrets(`${protocol}//${username || password ? '***@' : ''}${host}${pathname}${search && '?***'}`);
}
