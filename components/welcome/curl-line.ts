const EXAMPLE = JSON.stringify({ event: 'heartbeat', workspace_id: 'my-workspace', agent_id: 'my-first-agent' });

const quote = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** Without a key of its own, the line takes one from the shell's `ROLLCALL_KEY`. */
export function curlLine(publicUrl: string, key = '$ROLLCALL_KEY'): string {
  const url = `${publicUrl.replace(/\/+$/, '')}/api/v1/events`;
  return [`curl ${quote(url)}`, `-H "Authorization: Bearer ${key}"`, `-d ${quote(EXAMPLE)}`].join(' \\\n  ');
}
