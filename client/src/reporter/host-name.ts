interface Globals {
  navigator?: { userAgent?: string };
  process?: { env: Record<string, string | undefined>; getBuiltinModule?(name: 'os'): { hostname(): string } };
}

/** Without importing `node:os`, which would break a Worker's bundle. Node has `getBuiltinModule` from 20.16. */
export function hostName(): string | undefined {
  const { navigator, process } = globalThis as Globals;
  if (navigator?.userAgent === 'Cloudflare-Workers') return undefined;
  return process?.getBuiltinModule?.('os').hostname() ?? process?.env.HOSTNAME;
}
