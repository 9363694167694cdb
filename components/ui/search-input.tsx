'use client';

import clsx from 'clsx';
import { Search } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { CONTROL } from './input';

const PAUSE_MS = 250;

interface SearchInputProps {
  label: string;
  placeholder?: string;
  value: string;
  /** Called once the typing pauses. */
  onChange: (value: string) => void;
  className?: string;
}

export function SearchInput({ label, placeholder = label, value, onChange, className }: SearchInputProps): ReactNode {
  const [draft, setDraft] = useState<string | null>(null);
  const commit = useEffectEvent((text: string): void => {
    onChange(text);
    setDraft(null);
  });
  useEffect(() => {
    if (draft === null) return;
    const timer = setTimeout(() => commit(draft), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);
  return (
    <div className={clsx('relative', className)}>
      <Search aria-hidden className="pointer-events-none absolute top-2.25 left-2.5 size-3.5 text-muted" />
      <input
        type="search"
        aria-label={label}
        placeholder={placeholder}
        maxLength={200}
        value={draft ?? value}
        onChange={(event) => setDraft(event.target.value)}
        className={clsx(CONTROL, 'w-full pr-2 pl-8')}
      />
    </div>
  );
}
