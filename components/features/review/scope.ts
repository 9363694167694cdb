import { GROUP_RULES } from '@/components/shared/filters/group-chips';
import { SERVICE_RULES } from '@/components/shared/filters/service-chip';

/** Besides the workspace, which every view has. */
export const SCOPE_RULES = { ...GROUP_RULES, ...SERVICE_RULES, no_owner: ['true'], agent_id: null };
