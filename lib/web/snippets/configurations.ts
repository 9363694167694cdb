// The snippets that configure another program.
import * as quote from './quote';
import type { Target } from './ways';

/** The pod's id would be no instance: it stays the same when the agent's container restarts. */
export const kubernetes = ({ url }: Target): string => `spec:
  template:
    spec:
      initContainers:
        - name: rollcall
          image: curlimages/curl:8.11.1
          restartPolicy: Always
          env:
            - name: HEALTH_URL # Your agent answers 2xx here while its workspace accepts it.
              value: http://127.0.0.1:8080/healthz
            - name: ROLLCALL_URL
              value: ${quote.kubernetes(url)}
            - name: ROLLCALL_KEY
              valueFrom: { secretKeyRef: { name: rollcall, key: key } }
            - name: POD
              valueFrom: { fieldRef: { fieldPath: metadata.name } }
          command:
            - sh
            - -c
            - |
              heartbeat() {
                printf '{"event":"heartbeat","workspace_id":"team-a","agent_id":"%s","instance_id":"%s",%s}' \\
                  "$POD" "$instance" "$1" |
                  curl -fsS -m 5 -o /dev/null -H "Authorization: Bearer $ROLLCALL_KEY" -d @- "$ROLLCALL_URL/api/v1/events"
              }
              instance=$(date +%s)
              trap 'heartbeat \\"stopping\\":true; exit' TERM
              while true; do
                status=$(curl -sS -m 5 -o /dev/null -w '%{http_code}' "$HEALTH_URL")
                case $?:$status in
                  0:2??) heartbeat '"ok":true' ;;
                  7:*) instance=$((instance + 1)) ;; # Nothing listens, so the next answer is from a new process.
                  *) heartbeat '"ok":false,"reason":"health_check_failed"' ;;
                esac
                sleep 30 & wait $!
              done`;

export function fluentBit({ url, key }: Target): string {
  const { hostname, port, protocol } = new URL(url);
  const isSecure = protocol === 'https:';
  return `# Your agent logs a line like this every 30 s. Give each start a new instance_id,
# and log "ok":false when the workspace refuses the agent.
# {"event":"heartbeat","workspace_id":"team-a","agent_id":"scout","instance_id":"7f3a","ok":true,"time":"2026-10-15T08:00:00Z"}
[OUTPUT]
    Name        http
    Match       *
    Host        ${hostname.replace(/^\[|\]$/g, '')}
    Port        ${port || (isSecure ? 443 : 80)}
    tls         ${isSecure ? 'On' : 'Off'}
    URI         /api/v1/logs
    Format      json_lines
    Header      Authorization Bearer ${key ?? `\${ROLLCALL_KEY}`}
    Retry_Limit False`;
}

export function mcpConfiguration(publicUrl: string, env: string): string {
  const url = `${publicUrl}/api/mcp?${new URLSearchParams({ env })}`;
  const rollcall = { type: 'http', url, headers: { Authorization: 'Bearer READ_KEY' } };
  return JSON.stringify({ mcpServers: { rollcall } }, null, 2);
}
