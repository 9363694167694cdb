import { serveMcp } from '@/lib/web/mcp/serve-mcp';
import { GET as explain_agent } from '../v1/agents/detail/route';
import { GET as list_agents } from '../v1/agents/route';
import { GET as availability } from '../v1/availability/route';
import { GET as list_incidents } from '../v1/incidents/route';
import { GET as retry_advice } from '../v1/operations/route';

export const POST = serveMcp({ list_agents, explain_agent, list_incidents, retry_advice, availability });
