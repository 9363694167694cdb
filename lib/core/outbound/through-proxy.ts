import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import type { Socket } from 'node:net';
import { promisify } from 'node:util';
import { buildConnector } from 'undici';
import type { ChosenProxy } from './proxies';
import { connectionFailure, Unsent } from './unsent';
import { bareHost, basicAuthOf, portOf } from './url';

export function proxyLogin({ url }: ChosenProxy): { 'proxy-authorization'?: string } {
  const { authorization } = basicAuthOf(url);
  return authorization ? { 'proxy-authorization': authorization } : {};
}

/** By its status alone: a proxy's own words may quote the login. */
export function proxyRefusal({ variable }: ChosenProxy, host: string, status?: number): Unsent {
  const fault = status === 407 ? 'needs a valid user name and password' : `did not connect to ${host}`;
  return new Unsent('proxy', `The proxy in ${variable} ${fault} (HTTP ${status}).`);
}

/** With `httpSocket`, starts TLS on that socket. */
async function connectTo(url: URL, signal: AbortSignal, httpSocket?: Socket): Promise<Socket> {
  const connect = promisify(buildConnector({ signal, timeout: 0 }));
  const { protocol, host, port } = url;
  return (await connect({ protocol, host, port, hostname: bareHost(url.hostname), httpSocket })) as Socket;
}

/** By name and not by address, since a proxy's rules are written for names. */
async function openTunnel(socket: Socket, url: URL, proxy: ChosenProxy, signal: AbortSignal): Promise<void> {
  const path = `${url.hostname}:${portOf(url)}`;
  const headers = { host: path, connection: 'keep-alive', ...proxyLogin(proxy) };
  const asking = request({ method: 'CONNECT', path, headers, createConnection: () => socket });
  const [{ statusCode }] = (await once(asking.on('error', () => {}).end(), 'connect', { signal })) as [IncomingMessage];
  if (statusCode !== 200) throw proxyRefusal(proxy, url.hostname, statusCode);
}

/** Throws only `Unsent`. The proxy may be private, since only the server's own settings name it. */
async function openThrough(url: URL, proxy: ChosenProxy, signal: AbortSignal): Promise<Socket> {
  const name = `the proxy in ${proxy.variable}`;
  const socket = await connectTo(proxy.url, signal).catch((error: NodeJS.ErrnoException) => {
    throw connectionFailure(error, name, signal, proxy.url.protocol === 'https:' && error.syscall !== 'getaddrinfo');
  });
  // Plain HTTP is handed to the proxy whole: most allow tunnels only to port 443.
  if (url.protocol === 'http:') return socket;
  let isOpen = false;
  try {
    await openTunnel(socket, url, proxy, signal);
    isOpen = true;
    return await connectTo(url, signal, socket);
  } catch (error) {
    socket.destroy();
    throw connectionFailure(error, `${url.hostname} through ${name}`, signal, isOpen);
  }
}

/** For undici, whose own `ProxyAgent` does not tell a request that never left from one that may have arrived. */
export const connectorThrough =
  (url: URL, proxy: ChosenProxy, signal: AbortSignal): buildConnector.connector =>
  (_options, done) =>
    void openThrough(url, proxy, signal).then(
      (socket) => done(null, socket),
      (error: Unsent) => done(error, null),
    );
