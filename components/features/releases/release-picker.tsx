import { type ReactNode, useState } from 'react';
import { useApi } from '@/components/data/use-api';
import { Picker } from '@/components/shared/filters/picker';
import { serviceParams } from '@/components/shared/filters/service-chip';
import type { ReleaseList } from '@/lib/analysis/releases/replies';

interface ReleasePickerProps {
  label: string;
  service: string | null;
  value: string | null;
  onChange: (release: string) => void;
}

/** The service's releases, then those that named no service. The server searches them, since there may be thousands. */
export function ReleasePicker({ label, service, value, onChange }: ReleasePickerProps): ReactNode {
  const [q, setQ] = useState<string | null>(null);
  const options = { everyMs: false, enabled: q !== null } as const;
  const own = useApi<ReleaseList>('/api/v1/releases', { ...serviceParams(service), q }, options);
  const unnamed = useApi<ReleaseList>('/api/v1/releases', { ...serviceParams(null), q }, options);
  // The very name may be older than a whole page of those that contain it.
  const exact = useApi<ReleaseList>(
    '/api/v1/releases',
    { ...serviceParams(service), release: q },
    { everyMs: false, enabled: Boolean(q && own.data?.next_cursor) },
  );
  const found = [own, exact, unnamed].flatMap(({ data }) => data?.releases ?? []);
  return (
    <Picker
      label={label}
      value={value}
      options={[...new Set(found.map(({ release }) => release))]}
      free
      onSearch={setQ}
      onChange={(release) => release !== null && onChange(release)}
    />
  );
}
