import { isIP } from 'node:net';
import { resolve } from 'node:path';
import ipaddr from 'ipaddr.js';
import { z } from 'zod';
import { type Proxies, readProxies } from './outbound/proxies';
import { bareHost, outboundUrl } from './outbound/url';

export interface OidcSettings {
  issuer: string;
  clientId: string;
  clientSecret: string;
  /** Anyone with a verified address here may join as a viewer. */
  domain?: string;
}

export interface Settings {
  port: number;
  host: string;
  databaseUrl?: string;
  /** A read replica of that database. */
  databaseReadUrl?: string;
  /** An absolute path. */
  dataDir: string;
  /** An origin, with no closing slash. */
  publicUrl: string;
  ingestKey?: string;
  adminKey?: string;
  /** When it is not set, the server fills it in from its key file. */
  encryptionKey?: string;
  /** These only decrypt. */
  oldEncryptionKeys: string[];
  /** Addresses and CIDR ranges whose `X-Forwarded-For` is believed. */
  trustedProxies: string[];
  heartbeatDays: number;
  eventDays: number;
  historyDays: number;
  /** In each environment. */
  maxAgents: number;
  allowPrivateWebhooks: boolean;
  /** For requests that leave. */
  proxies?: Proxies;
  watchdogUrl?: string;
  oidc?: OidcSettings;
}

function wholeNumber(max: number, error: string): z.ZodType<number, string> {
  return z
    .string()
    .refine((text) => /^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= max, error)
    .transform(Number);
}

function isOrigin(text: string): boolean {
  const url = URL.parse(text);
  return url !== null && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`;
}

/** A bare `#`, `/` or `?` in a password makes the driver take part of it for the host, and then print it. */
function isDatabaseUrl(text: string): boolean {
  const parts = /^postgres(?:ql)?:\/\/(?:[^/?#]*@)?([^/?#@]*)(?:\/[^?#@]*)?(?:\?\w+=[^#]*)?$/.exec(text);
  const hosts = parts?.[1]?.split(',');
  return hosts?.every((host) => /^(\[[^\]]+\]|[^:\s]*)(:\d{1,5})?$/.test(host)) ?? false;
}

/** Over plain HTTP, anyone on the way could swap the keys that vouch for a sign-in. */
function isIssuer(text: string): boolean {
  const url = URL.parse(text);
  if (!url || url.username || url.password || url.search || url.hash) return false;
  return (
    url.protocol === 'https:' ||
    (url.protocol === 'http:' && ['localhost', '127.0.0.1', '[::1]'].includes(url.hostname))
  );
}

const OIDC_NEEDS = ['ROLLCALL_OIDC_ISSUER', 'ROLLCALL_OIDC_CLIENT_ID', 'ROLLCALL_OIDC_CLIENT_SECRET'] as const;

const databaseUrl = z
  .string()
  .refine(isDatabaseUrl, 'must look like postgres://user:password@host:5432/name (percent-encode # / ? in a password)');
const days = wholeNumber(36_500, 'must be a whole number of days from 1 to 36500');
const key = z
  .string()
  .min(24, 'must be 24 characters or more')
  .regex(/^[!-~]+$/, 'must be printable ASCII with no spaces, because it is sent in an HTTP header');

export const MIN_ENCRYPTION_KEY = 32;
const encryptionKey = z
  .string()
  .min(MIN_ENCRYPTION_KEY, `must be ${MIN_ENCRYPTION_KEY} characters or more, as from "openssl rand -hex 32"`);

const isRange = (text: string): boolean =>
  isIP(text.split('/', 1)[0] ?? '') !== 0 && (ipaddr.isValid(text) || ipaddr.isValidCIDR(text));

const variables = z
  .object({
    PORT: wholeNumber(65_535, 'must be a whole number from 1 to 65535').default(3000),
    ROLLCALL_HOST: z
      .string()
      .transform(bareHost)
      .refine(
        (host) => isIP(host) !== 0 || /^[\w.-]+$/.test(host),
        'must be an IP address or a host name, with no port',
      )
      .default('127.0.0.1'),
    DATABASE_URL: databaseUrl.optional(),
    DATABASE_READ_URL: databaseUrl.optional(),
    ROLLCALL_DATA_DIR: z.string().default('.rollcall'),
    ROLLCALL_PUBLIC_URL: z
      .string()
      .refine(isOrigin, 'must be an http or https address with no path, such as https://rollcall.example.com')
      .transform((url) => new URL(url).origin)
      .optional(),
    ROLLCALL_INGEST_KEY: key.optional(),
    ROLLCALL_ADMIN_KEY: key.optional(),
    ROLLCALL_ENCRYPTION_KEY: encryptionKey.optional(),
    ROLLCALL_OLD_ENCRYPTION_KEY: encryptionKey.optional(),
    ROLLCALL_TRUSTED_PROXIES: z
      .string()
      .transform((list) => list.split(/[\s,]+/).filter(Boolean))
      .refine((ranges) => ranges.every(isRange), 'must be IP addresses or ranges, such as 127.0.0.1,10.0.0.0/8')
      .default([]),
    ROLLCALL_HEARTBEAT_DAYS: days.default(7),
    ROLLCALL_EVENT_DAYS: days.default(90),
    ROLLCALL_HISTORY_DAYS: days.default(400),
    ROLLCALL_MAX_AGENTS: wholeNumber(10_000_000, 'must be a whole number from 1 to 10000000').default(150_000),
    ROLLCALL_OIDC_ISSUER: z
      .string()
      .refine(isIssuer, 'must be an https address with no query (http only on loopback)')
      .optional(),
    ROLLCALL_OIDC_CLIENT_ID: z.string().optional(),
    ROLLCALL_OIDC_CLIENT_SECRET: z.string().optional(),
    ROLLCALL_OIDC_DOMAIN: z
      .string()
      .toLowerCase()
      .regex(/^[a-z0-9-]+(\.[a-z0-9-]+)+$/, 'must be one domain, such as example.com')
      .optional(),
    ROLLCALL_WATCHDOG_URL: outboundUrl.optional(),
    ROLLCALL_ALLOW_PRIVATE_WEBHOOKS: z.stringbool('must be true or false').default(false),
  })
  .superRefine((given, context) => {
    if (!given.ROLLCALL_OIDC_DOMAIN && !OIDC_NEEDS.some((name) => given[name])) return;
    for (const name of OIDC_NEEDS.filter((needed) => !given[needed])) {
      context.addIssue({ code: 'custom', path: [name], message: 'must be set too, for single sign-on' });
    }
  })
  .refine((given) => !given.DATABASE_READ_URL || given.DATABASE_URL, {
    path: ['DATABASE_READ_URL'],
    error: 'needs DATABASE_URL too, for the primary',
  })
  .refine((given) => !given.ROLLCALL_ADMIN_KEY || given.ROLLCALL_ADMIN_KEY !== given.ROLLCALL_INGEST_KEY, {
    path: ['ROLLCALL_ADMIN_KEY'],
    error: 'must differ from ROLLCALL_INGEST_KEY, or every sender would be an admin',
  });

/** A browser cannot open "every address", so links name the loopback instead. */
export function localUrl(host: string, port: number): string {
  const name = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host;
  const url = `http://${isIP(name) === 6 ? `[${name}]` : name}:${port}`;
  return URL.parse(url)?.origin ?? url;
}

/** Throws one line that names the wrong variable. It never repeats a value, which may be a secret in the wrong place. */
export function readSettings(env: Record<string, string | undefined>): Settings {
  // Compose files and shell scripts pass an unset variable as an empty one.
  const trimmed = Object.entries(env).map(([name, value]) => [name, value?.trim() || undefined]);
  const { data, error } = variables.safeParse(Object.fromEntries(trimmed));
  if (error) throw new Error(error.issues.map(({ path, message }) => `${String(path[0])} ${message}.`).join(' '));
  const {
    ROLLCALL_OIDC_ISSUER: issuer,
    ROLLCALL_OIDC_CLIENT_ID: clientId,
    ROLLCALL_OIDC_CLIENT_SECRET: clientSecret,
  } = data;
  return {
    port: data.PORT,
    host: data.ROLLCALL_HOST,
    databaseUrl: data.DATABASE_URL,
    databaseReadUrl: data.DATABASE_READ_URL,
    dataDir: resolve(data.ROLLCALL_DATA_DIR),
    publicUrl: data.ROLLCALL_PUBLIC_URL ?? localUrl(data.ROLLCALL_HOST, data.PORT),
    ingestKey: data.ROLLCALL_INGEST_KEY,
    adminKey: data.ROLLCALL_ADMIN_KEY,
    encryptionKey: data.ROLLCALL_ENCRYPTION_KEY,
    oldEncryptionKeys: data.ROLLCALL_OLD_ENCRYPTION_KEY ? [data.ROLLCALL_OLD_ENCRYPTION_KEY] : [],
    trustedProxies: data.ROLLCALL_TRUSTED_PROXIES,
    heartbeatDays: data.ROLLCALL_HEARTBEAT_DAYS,
    eventDays: data.ROLLCALL_EVENT_DAYS,
    historyDays: data.ROLLCALL_HISTORY_DAYS,
    maxAgents: data.ROLLCALL_MAX_AGENTS,
    oidc:
      issuer && clientId && clientSecret
        ? { issuer, clientId, clientSecret, domain: data.ROLLCALL_OIDC_DOMAIN }
        : undefined,
    proxies: readProxies(env),
    watchdogUrl: data.ROLLCALL_WATCHDOG_URL,
    allowPrivateWebhooks: data.ROLLCALL_ALLOW_PRIVATE_WEBHOOKS,
  };
}
