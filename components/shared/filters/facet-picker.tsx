import type { ReactNode } from 'react';
import type { Facets } from '@/lib/analysis/search/replies';
import { Picker } from './picker';
import { useFacets } from './use-facets';

const LABELS = {
  workspaces: 'Workspace',
  releases: 'Release',
  hosts: 'Host',
  services: 'Service',
  groups: 'Group',
  owners: 'Owner',
  labels: 'Label',
};

const optionsOf = (facets: Facets, facet: keyof typeof LABELS): string[] =>
  facet === 'labels'
    ? Object.entries(facets.labels).flatMap(([name, values]) => values.map((value) => `${name}=${value}`))
    : facets[facet];

interface FacetPickerProps {
  facet: keyof typeof LABELS;
  value: string | null;
  onChange: (value: string | null) => void;
}

export function FacetPicker({ facet, ...choice }: FacetPickerProps): ReactNode {
  const { data, refetch } = useFacets();
  return (
    <Picker
      label={LABELS[facet]}
      none={`All ${facet}`}
      free
      options={data ? optionsOf(data, facet) : []}
      onOpen={refetch}
      {...choice}
    />
  );
}
