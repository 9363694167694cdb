import { useMutation } from '@tanstack/react-query';
import { Send } from 'lucide-react';
import { IANAZone } from 'luxon';
import type { ReactNode } from 'react';
import { send } from '@/components/data/request';
import { useApi, useRefresh } from '@/components/data/use-api';
import { Button } from '@/components/ui/button';
import { FormError } from '@/components/ui/form-error';
import { Loaded } from '@/components/ui/states';
import type { DigestPreview } from '@/lib/alerting/notifications/replies';

export function DigestPreviewBox({ channel, tz }: { channel: number; tz: string }): ReactNode {
  const path = `/api/v1/channels/${channel}/digest`;
  const isZone = IANAZone.isValidZone(tz);
  const query = useApi<DigestPreview>(path, { tz }, { everyMs: false, enabled: isZone });
  const refresh = useRefresh();
  const { mutate, error, isPending, isSuccess } = useMutation({
    mutationFn: () => send('POST', `${path}?${new URLSearchParams({ tz })}`),
    onSuccess: () => void refresh(),
  });
  return (
    <section aria-label="Preview" className="grid grid-cols-1 gap-2 border-t pt-4">
      <div className="flex items-center justify-between gap-3">
        <h3 className="font-medium">Preview</h3>
        <Button size="sm" disabled={!isZone} aria-busy={isPending} onClick={() => isPending || mutate()}>
          <Send aria-hidden />
          Send now
        </Button>
      </div>
      <FormError error={error} />
      <p role="status" className="text-muted text-xs empty:hidden">
        {isSuccess && 'It is on its way. The delivery log shows whether it arrived.'}
      </p>
      {isZone ? (
        <Loaded query={query} rows={4}>
          {({ headline, lines, footer, url }) => (
            <div className="wrap-anywhere grid gap-1.5 rounded-md border bg-canvas p-3 text-xs">
              <p className="font-semibold text-sm">{headline}</p>
              <p className="whitespace-pre-line leading-5">{lines.join('\n')}</p>
              <a href={url} className="link w-fit">
                {footer}
              </a>
            </div>
          )}
        </Loaded>
      ) : (
        <p className="text-muted text-xs">Choose a time zone, such as Europe/Berlin.</p>
      )}
    </section>
  );
}
