import type { CallToolResult } from '@modelcontextprotocol/server';
import type { RouteHandler } from '@/lib/web/route';
import type { Tool } from './tools';

/** About 20,000 tokens. An assistant that is sent more cuts it off, or has no room left to think. */
const MOST_CHARACTERS = 60_000;

const failure = (text: string): CallToolResult => ({ isError: true, content: [{ type: 'text', text }] });

/** Asks the API's own route with the caller's headers, so that rights, limits and what viewers see are the same. */
export async function callTool(
  { abridge }: Tool,
  route: RouteHandler,
  args: Record<string, unknown>,
  { url, headers, signal }: Request,
): Promise<CallToolResult> {
  const asked = new URL(url);
  for (const [name, value] of Object.entries(args)) asked.searchParams.set(name, String(value));
  const response = await route(new Request(asked, { headers, signal }), { params: Promise.resolve({}) });
  let text = await response.text();
  if (!response.ok) return failure(JSON.parse(text).detail);
  if (text.length > MOST_CHARACTERS && abridge) text = JSON.stringify(abridge(JSON.parse(text) as never));
  if (text.length > MOST_CHARACTERS)
    return failure('The result is too large. Ask for less, such as with a lower limit.');
  // Only JSON, so that a sender's text never stands as Rollcall's own words.
  return { content: [{ type: 'text', text }], structuredContent: JSON.parse(text) };
}
