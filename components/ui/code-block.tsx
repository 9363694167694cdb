import type { ReactNode } from 'react';
import { CopyButton } from './copy-button';

/** `label` finishes the copy button's name: "Copy the command". */
export function CodeBlock({ code, label = 'the code' }: { code: string; label?: string }): ReactNode {
  return (
    <div className="flex min-w-0 items-start rounded-md border bg-canvas">
      <pre className="wrap-anywhere min-w-0 grow whitespace-pre-wrap py-2.5 pl-3 font-mono text-xs leading-5">
        <code>{code}</code>
      </pre>
      <div className="flex p-1">
        <CopyButton text={code} label={`Copy ${label}`} variant="ghost" size="icon" />
      </div>
    </div>
  );
}
