import { once } from 'node:events';
import { connect, type Socket } from 'node:net';

type PoolerSocket = Socket & { end(last?: Uint8Array): Socket };

/**
 * A socket that leaves it to the server to hang up after the last message. The driver shuts its side as soon as it has
 * sent a cancel request, and PgBouncer 1.18 crashes at that. With TLS the driver ends a socket of its own, so this
 * does not help there.
 */
export async function poolerSocket(
  { path }: { path: string | false },
  host: string,
  port: number,
): Promise<PoolerSocket> {
  const socket = connect(path ? { path } : { host, port, noDelay: true });
  await once(socket, 'connect');
  const shut = socket.end.bind(socket);
  const end = (last?: Uint8Array): Socket => {
    if (!last) return shut();
    socket.write(last);
    return socket;
  };
  return Object.assign(socket, { end });
}
