import dns from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import { SECOND } from '@/lib/core/time';
import { isPublicAddress } from './addresses';
import { codeOf, isUnsent, Unsent } from './unsent';
import { bareHost } from './url';

export const privateHost = (host: string): Unsent =>
  new Unsent('private', `${host} is a private address. Set ROLLCALL_ALLOW_PRIVATE_WEBHOOKS=true to allow it.`);

/** The socket gets the very addresses that were checked, so a name cannot change its answer in between. */
export function guardedLookup(allowPrivate: boolean): LookupFunction {
  return (host, options, done) => {
    dns.lookup(host, { ...options, all: true }, (error, found) => {
      const first = error ? undefined : found[0];
      if (!first) return done(new Unsent('dns', `The name ${host} could not be resolved${codeOf(error)}.`), []);
      if (!allowPrivate && !found.every(({ address }) => isPublicAddress(address))) return done(privateHost(host), []);
      return options.all ? done(null, found) : done(null, first.address, first.family);
    });
  };
}

/** Node does not call `lookup` for an address. An IPv6 one may be in brackets. */
export function refusePrivateAddress(host: string, allowPrivate: boolean): void {
  const address = bareHost(host);
  if (isIP(address) !== 0 && !allowPrivate && !isPublicAddress(address)) throw privateHost(address);
}

/** One word, or an ending that is kept for private networks. */
const PRIVATE_NAME = /^[^.]+\.?$|\.(localhost|localdomain|local|internal|intranet|corp|home|lan|svc|arpa)\.?$/;
/** Where only the proxy can resolve names, a look-up may get no answer at all. */
const LOOKUP_WITHIN_MS = 2 * SECOND;

/**
 * The guard for a name that a proxy will resolve. One that cannot be resolved here passes only for https, where
 * nothing is sent until the server shows a certificate for that name.
 */
export async function refusePrivateName({ hostname, protocol }: URL): Promise<void> {
  if (isIP(bareHost(hostname)) !== 0) return;
  if (PRIVATE_NAME.test(hostname)) throw privateHost(hostname);
  const fault = await new Promise<Error | null | undefined>((resolve) => {
    const timer = setTimeout(resolve, LOOKUP_WITHIN_MS);
    guardedLookup(false)(hostname, {}, (error) => {
      clearTimeout(timer);
      resolve(error);
    });
  });
  if (fault === null) return;
  if (isUnsent(fault) && fault.reason === 'private') throw fault;
  if (protocol === 'https:') return;
  throw new Unsent(
    'dns',
    `The name ${hostname} could not be resolved here, so it may be private. Use https, or set ROLLCALL_ALLOW_PRIVATE_WEBHOOKS=true.`,
  );
}
