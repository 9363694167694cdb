'use client';

import { ChartColumn, Table2 } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { rangeLabel } from '@/components/data/ticks';
import { Button } from '@/components/ui/button';
import { Td, Th, Tr } from '@/components/ui/table';
import { formatDuration } from '@/lib/core/duration';
import { useMarkLegend } from './incident-marks';
import { Legend, type LegendItem, UNOBSERVED } from './legend';
import type { Frame, Slot } from './slots';

export interface Column<Row> {
  name: string;
  /** Null where there is no data. */
  text: (slot: Slot<Row>) => string | null;
  href?: (slot: Slot<Row>) => string | undefined;
}

interface ChartOrTableProps<Row> {
  label: string;
  frame: Frame<Row>;
  legend: LegendItem[];
  columns: Column<Row>[];
  children: ReactNode;
}

/** A chart with its legend, and a switch to the same numbers and links as a table. */
export function ChartOrTable<Row>({ label, frame, legend, columns, children }: ChartOrTableProps<Row>): ReactNode {
  const items = [...legend, ...useMarkLegend(frame), ...(frame.unobserved.length > 0 ? [UNOBSERVED] : [])];
  return (
    <ChartSwitch label={label} legend={items} table={<SlotTable label={label} frame={frame} columns={columns} />}>
      {children}
    </ChartSwitch>
  );
}

interface ChartSwitchProps {
  label: string;
  legend: LegendItem[];
  table: ReactNode;
  children: ReactNode;
}

export function ChartSwitch({ label, legend, table, children }: ChartSwitchProps): ReactNode {
  const [asTable, setAsTable] = useState(false);
  const other = asTable ? 'Chart' : 'Table';
  return (
    <div className="grid min-w-0 grid-cols-1 gap-1">
      {asTable ? table : children}
      <div className="flex items-center gap-2">
        {!asTable && <Legend items={legend} />}
        <Button
          variant="ghost"
          size="sm"
          aria-label={`${other} view: ${label}`}
          onClick={() => setAsTable(!asTable)}
          className="-mr-2 ml-auto"
        >
          {asTable ? <ChartColumn aria-hidden /> : <Table2 aria-hidden />}
          {other}
        </Button>
      </div>
    </div>
  );
}

export function TableBox({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y: a scrolling box must take focus and have a name
    <div role="group" aria-label={label} tabIndex={0} className="relative max-h-64 overflow-auto rounded-md border">
      <table aria-label={label} className="w-full whitespace-nowrap text-right text-xs">
        {children}
      </table>
    </div>
  );
}

function SlotTable<Row>({ label, frame, columns }: Omit<ChartOrTableProps<Row>, 'legend' | 'children'>): ReactNode {
  const unobserved: Column<Row> = {
    name: UNOBSERVED.name,
    text: ({ unobservedMs }) => (unobservedMs > 0 ? formatDuration(unobservedMs) : ''),
  };
  const all = frame.unobserved.length > 0 ? [...columns, unobserved] : columns;
  return (
    <TableBox label={label}>
      <thead className="sticky top-0 bg-subtle">
        <tr>
          <Th className="text-left">Time ({frame.zone})</Th>
          {all.map(({ name }) => (
            <Th key={name}>{name}</Th>
          ))}
        </tr>
      </thead>
      <tbody>
        {frame.slots.toReversed().map((slot) => (
          // The oldest bucket's start moves with the range.
          <Tr key={slot.from === frame.from ? 'oldest' : slot.from}>
            <th scope="row" className="pr-3 pl-4 text-left font-normal tabular-nums">
              {rangeLabel(slot, frame.zone)}
            </th>
            {all.map(({ name, text, href }) => (
              <Cell key={name} text={text(slot)} href={href?.(slot)} />
            ))}
          </Tr>
        ))}
      </tbody>
    </TableBox>
  );
}

function Cell({ text, href }: { text: string | null; href?: string }): ReactNode {
  if (text === null) return <Td className="text-muted">no data</Td>;
  if (!href) return <Td>{text}</Td>;
  return (
    <Td>
      <Link prefetch={false} href={href} className="link">
        {text}
      </Link>
    </Td>
  );
}
