import type { ReactNode } from 'react';
import { useEnv } from '@/components/data/env';
import { Section } from '@/components/ui/card';
import { CodeBlock } from '@/components/ui/code-block';
import { mcpConfiguration } from '@/lib/web/snippets/configurations';

export function Assistants({ publicUrl }: { publicUrl: string }): ReactNode {
  const env = useEnv();
  return (
    <Section
      title="Ask from an assistant"
      description="Over MCP, an assistant can ask what is wrong, and an agent whether it may retry. Neither can change anything."
    >
      <div className="grid grid-cols-1 gap-3">
        <p>
          Add this to your client’s MCP settings, such as <code className="text-xs">.mcp.json</code>. Replace{' '}
          <code className="text-xs">READ_KEY</code> with a read key for {env}, which an admin can create under Keys.
        </p>
        <CodeBlock code={mcpConfiguration(publicUrl, env)} label="the MCP settings" />
      </div>
    </Section>
  );
}
