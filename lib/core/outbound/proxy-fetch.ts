import { Agent, buildConnector, setGlobalDispatcher } from 'undici';
import type { Context } from '@/lib/core/context';
import { SECOND } from '@/lib/core/time';
import { proxyFor } from './proxies';
import { connectorThrough } from './through-proxy';

const TIMEOUT_MS = 10 * SECOND;

/** For single sign-on, whose library can use only the global `fetch`. Plain HTTP, as the demo posts, stays direct. */
export function proxyFetch({ settings: { proxies }, log }: Pick<Context, 'settings' | 'log'>): void {
  if (!proxies?.HTTPS_PROXY) return;
  const direct = buildConnector({});
  const connect: buildConnector.connector = (options, done) => {
    const url = new URL(`${options.protocol}//${options.host}`);
    const proxy = url.protocol === 'https:' && proxyFor(url, proxies);
    if (!proxy) return direct(options, done);
    const connector = connectorThrough(url, proxy, AbortSignal.timeout(TIMEOUT_MS));
    connector(options, (...result) => {
      // The library keeps the cause to itself.
      if (result[0]) log.error({ cause: result[0].message }, 'A request through the proxy failed');
      done(...result);
    });
  };
  // No connection is used twice, since its deadline would cut off a later request.
  setGlobalDispatcher(new Agent({ connect, pipelining: 0 }));
}
