import { readFile } from 'node:fs/promises';

/** An entry under `networks:` in the launcher's daemon.yaml. */
export type Network = Partial<Record<'id' | 'slug' | 'endpoint' | 'token', string>>;

const FIELD = /^\s*(?:-\s+)?(id|slug|endpoint|token):\s*(.*?)\s*$/;

function scalar(text: string): string | undefined {
  if (/^".*"$/.test(text)) return text.slice(1, -1).replace(/\\(.)/g, '$1');
  if (/^'.*'$/.test(text)) return text.slice(1, -1).replaceAll("''", "'");
  return /^(null|~)?$/.test(text) ? undefined : text;
}

/** Reads the part of YAML that the launcher itself does: lists of flat entries, a field to a line. */
export async function readNetworks(path: string): Promise<Network[]> {
  const networks: Network[] = [];
  let inside = false;
  for (const line of new TextDecoder().decode(await readFile(path)).split(/\r?\n/)) {
    if (/^\w/.test(line)) inside = line.startsWith('networks:');
    if (!inside) continue;
    if (/^\s*-(\s|$)/.test(line)) networks.push({});
    const [, name, value = ''] = FIELD.exec(line) ?? [];
    if (name) Object.assign(networks.at(-1) ?? {}, { [name]: scalar(value) });
  }
  return networks;
}
