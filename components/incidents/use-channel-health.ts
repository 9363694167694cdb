import { useApi } from '@/components/data/use-api';
import type { ChannelHealth } from '@/lib/notify/replies';

export const useChannelHealth = (): ChannelHealth | undefined => useApi<ChannelHealth>('/api/v1/channels/health').data;
