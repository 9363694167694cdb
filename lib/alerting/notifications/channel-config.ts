import { isIP } from 'node:net';
import { z } from 'zod';
import { check } from '@/lib/core/api/parse';
import { invalidField, invalidFields } from '@/lib/core/api/problem';
import { unknownName } from '@/lib/core/api/unknown-fields';
import { isPublicAddress } from '@/lib/core/outbound/addresses';
import { privateHost } from '@/lib/core/outbound/guard';
import { bareHost } from '@/lib/core/outbound/url';
import type { ChannelKind } from './channels/kind';
import { channelChange } from './requests';

type Fields = Record<string, unknown>;

/** Lays a request's fields over the stored ones, and returns what is fit to store. */
export function settleConfig(kind: ChannelKind, stored: Fields, given: Fields, allowPrivate: boolean): Fields {
  // A misspelled limit would otherwise send everything to this channel.
  const known = kind.config instanceof z.ZodObject ? Object.keys(kind.config.shape) : undefined;
  const stray = known && Object.keys(given).find((field) => !known.includes(field));
  if (stray !== undefined) {
    throw invalidFields([unknownName('field', stray, [...(known ?? []), ...Object.keys(channelChange.shape)])]);
  }
  const merged = Object.entries({ ...stored, ...given }).filter(([, value]) => value !== null);
  const config = check(kind.config, Object.fromEntries(merged));

  for (const field of Object.keys(config)) {
    const added = hostsIn(config, field).filter((host) => !hostsIn(stored, field).includes(host));
    if (added.length === 0) continue;
    const blocked = allowPrivate ? undefined : added.find(isPlainlyPrivate);
    if (blocked) throw invalidField(field, privateHost(blocked).message);
    // Pointing a channel at one's own server must not be a way to read its secrets.
    const kept = kind.secretFields.find((secret) => secret in stored && !(secret in given));
    if (kept) throw invalidField(kept, 'Enter this value again, because the channel’s host has changed.');
  }
  return config;
}

function hostsIn(config: Fields, field: string): string[] {
  return [config[field]].flat().flatMap((value) => {
    if (typeof value !== 'string') return [];
    const host = /urls?$/.test(field) ? URL.parse(value)?.hostname : field.endsWith('host') ? value : undefined;
    return host === undefined ? [] : bareHost(host);
  });
}

/** What any other name leads to is judged each time that a socket opens. */
const isPlainlyPrivate = (host: string): boolean =>
  isIP(host) === 0 ? /(^|\.)localhost\.?$/i.test(host) : !isPublicAddress(host);
