CREATE SEQUENCE incident_seq;--> statement-breakpoint
CREATE TABLE agent_checks (agent integer NOT NULL, due_at bigint NOT NULL);--> statement-breakpoint
CREATE INDEX agent_checks_by_time ON agent_checks USING btree (due_at);--> statement-breakpoint
CREATE INDEX agent_checks_by_agent ON agent_checks USING btree (agent);--> statement-breakpoint
CREATE TABLE sweep (
  id boolean PRIMARY KEY DEFAULT true NOT NULL,
  swept_at bigint NOT NULL,
  rules text NOT NULL,
  mutes text NOT NULL
);--> statement-breakpoint
ALTER TABLE refusals ADD COLUMN since bigint;--> statement-breakpoint
ALTER TABLE channels ADD COLUMN owners text, ADD COLUMN kinds text, ADD COLUMN escalate_after_s integer;--> statement-breakpoint
DROP INDEX incidents_open;--> statement-breakpoint
ALTER TABLE incidents
  DROP COLUMN subject,
  ADD COLUMN owner text,
  ADD COLUMN resolution text,
  ADD COLUMN closed_by text,
  ADD COLUMN acknowledged_seq bigint,
  ADD COLUMN muted boolean DEFAULT false NOT NULL,
  ADD COLUMN figures text,
  ADD COLUMN settled_at bigint,
  ADD COLUMN settle_at bigint,
  ADD COLUMN plan_at bigint;--> statement-breakpoint
CREATE INDEX incidents_open ON incidents USING btree (env, kind) WHERE resolved_at is null;--> statement-breakpoint
CREATE INDEX incidents_to_settle ON incidents USING btree (settle_at) WHERE settle_at is not null;--> statement-breakpoint
CREATE INDEX incidents_to_plan ON incidents USING btree (plan_at) WHERE plan_at is not null;--> statement-breakpoint
ALTER TABLE members RENAME TO old_members;--> statement-breakpoint
CREATE TABLE members (
  incident integer NOT NULL,
  env text NOT NULL,
  kind text NOT NULL,
  agent integer,
  subject text NOT NULL,
  workspace_id text NOT NULL,
  cause text NOT NULL,
  group_name text,
  down_at bigint NOT NULL,
  joined_at bigint NOT NULL,
  joined_seq bigint DEFAULT 0 NOT NULL,
  firing boolean DEFAULT true NOT NULL,
  back_at bigint,
  replaced boolean DEFAULT false NOT NULL,
  mute integer,
  muted_seq bigint,
  unmuted_seq bigint,
  left_at bigint,
  left_seq bigint,
  ending text,
  release text,
  host text,
  labels text,
  first_reason text,
  first_http_status integer,
  state text,
  plight text,
  last_cause text,
  title text,
  summary text,
  latest text,
  path text,
  allowed double precision,
  inhibited boolean DEFAULT false NOT NULL
) WITH (fillfactor = 70);--> statement-breakpoint
-- An agent that still holds an incident open gets the state and the cause that it had when Rollcall last ran, so that
-- neither is news afterwards. A reason that is no plain code may be private, and becomes `other`.
INSERT INTO members (incident, env, kind, agent, subject, workspace_id, cause, down_at, joined_at, firing, back_at,
  left_at, left_seq, ending, release, host, labels, first_reason, first_http_status, state, plight, last_cause)
SELECT m.incident, i.env, 'agents', m.agent, a.agent_id, a.workspace_id,
  coalesce(f.status::text, substring(f.reason FROM '(?i)\m(?:HTTP|status(?: code)?):? ([1-5]\d\d)\M'),
    CASE WHEN f.reason ~ plain.code THEN f.reason WHEN f.reason <> '' THEN 'other' END,
    CASE WHEN s.state = 'stuck' OR (s.state <> 'silent' AND o.gave_up) THEN 'stuck' ELSE 'silent' END),
  m.down_at, greatest(m.down_at, i.opened_at),
  s.state IN ('stuck', 'silent', 'reconnecting') OR (s.state = 'unknown' AND a.stuck_at IS NOT NULL),
  coalesce(o.ended_at, m.left_at), m.left_at, CASE WHEN m.left_at IS NOT NULL THEN 0 END,
  CASE WHEN m.left_state = 'online' THEN 'recovered' WHEN m.left_at IS NOT NULL THEN 'ended' END,
  m.release, m.host, m.labels, m.first_reason, m.first_http_status, s.state,
  CASE WHEN s.state = 'online' THEN 'back' WHEN s.state IN ('silent', 'unknown') THEN s.state
    WHEN s.state NOT IN ('stuck', 'reconnecting') THEN 'gone' WHEN a.stuck_at = 0 THEN 'gave_up'
    WHEN s.state = 'stuck' AND a.retry_due_at < seen.seen_at THEN 'not_retrying' ELSE 'retrying' END,
  coalesce('HTTP ' || o.last_http_status, CASE WHEN o.last_reason ~ plain.code THEN o.last_reason END)
FROM old_members m JOIN incidents i ON i.id = m.incident JOIN agents a ON a.id = m.agent
LEFT JOIN observation seen ON true
CROSS JOIN (SELECT '^(?=.{1,60}$|[A-Za-z0-9_.]{1,100}\.[A-Za-z$]{1,80}$)(?!.*(?=[A-Za-z0-9/+]{20})(?:[A-Za-z/+]*[0-9]){3})\*?(?:[A-Za-z0-9_.$-]|::|\\(?=[A-Z])|<locals>)+$' AS code) plain
LEFT JOIN LATERAL (
  SELECT * FROM outages WHERE agent = m.agent AND (m.left_at IS NULL OR started_at <= m.left_at)
    AND (ended_at IS NULL OR ended_at >= m.down_at) ORDER BY started_at DESC LIMIT 1) o ON true
CROSS JOIN LATERAL (
  SELECT CASE WHEN m.left_at IS NULL AND o.agent IS NOT NULL THEN o.first_http_status ELSE m.first_http_status END AS status,
    CASE WHEN m.left_at IS NULL AND o.agent IS NOT NULL THEN o.first_reason ELSE m.first_reason END AS reason) f
CROSS JOIN LATERAL (
  SELECT coalesce(m.left_state, CASE WHEN a.lifecycle <> 'active' THEN a.lifecycle
    WHEN a.due_observed < seen.seen_at - seen.unobserved_ms THEN 'silent' WHEN a.due_at < seen.seen_at THEN 'unknown'
    WHEN a.stuck_at <= seen.seen_at THEN 'stuck' WHEN a.stuck_at IS NOT NULL THEN 'reconnecting' ELSE 'online' END) AS state) s;--> statement-breakpoint
INSERT INTO members (incident, env, kind, subject, workspace_id, cause, group_name, down_at, joined_at, firing,
  left_at, left_seq, ending, title, summary, path)
SELECT t.incident, t.env, t.kind, t.subject, t.workspace_id,
  CASE t.kind WHEN 'agents' THEN 'short'
    WHEN 'defect' THEN regexp_replace(t.title, '^\w+ defect: ', '') || ' ' || left(t.subject, 8)
    WHEN 'need' THEN CASE WHEN t.title LIKE '%is unknown' THEN 'unknown_commit' ELSE 'recovery' END
    WHEN 'quiet_sender' THEN regexp_replace(t.title, ' has (gone quiet|stopped sending events)$', '')
    ELSE t.kind END,
  CASE WHEN t.kind = 'agents' THEN t.subject END, t.since, greatest(t.since, i.opened_at), t.ended_at IS NULL,
  t.ended_at, CASE WHEN t.ended_at IS NOT NULL THEN 0 END,
  CASE t.ending WHEN 'evidence' THEN 'recovered' WHEN 'hand' THEN 'closed' WHEN 'off' THEN 'rule_changed' END,
  t.title, t.summary, t.path
FROM alerts t JOIN incidents i ON i.id = t.incident;--> statement-breakpoint
DROP TABLE old_members, alerts;--> statement-breakpoint
ALTER TABLE members
  ADD CONSTRAINT members_key UNIQUE NULLS NOT DISTINCT (incident, agent, subject, workspace_id, cause),
  ADD CONSTRAINT members_incident_incidents_id_fk FOREIGN KEY (incident) REFERENCES incidents (id) ON DELETE cascade;--> statement-breakpoint
CREATE INDEX members_by_agent ON members USING btree (agent) WHERE agent is not null;--> statement-breakpoint
CREATE INDEX members_by_subject ON members USING btree (env, kind, subject, workspace_id) WHERE agent is null;--> statement-breakpoint
CREATE INDEX members_open_alerts ON members USING btree (kind, workspace_id) WHERE agent is null and left_at is null;--> statement-breakpoint
UPDATE incidents i SET settle_at = 0,
  plan_at = CASE WHEN resolved_at IS NULL OR id IN (SELECT incident FROM notification_states) THEN 0 END,
  acknowledged_seq = CASE WHEN acknowledged_at IS NOT NULL THEN 0 END,
  -- A defect now counts once for each workspace.
  acknowledged_size = acknowledged_size + greatest(0, (SELECT count(*) FROM members WHERE incident = i.id) - size),
  closed_by = (SELECT max(author) FROM incident_log WHERE incident = i.id AND kind = 'resolved'),
  resolution = CASE WHEN resolved_at IS NOT NULL THEN coalesce((
    SELECT ending FROM members WHERE incident = i.id
    ORDER BY array_position(ARRAY['closed', 'rule_changed', 'ended'], ending) LIMIT 1), 'recovered') END;--> statement-breakpoint
ALTER TABLE notification_states
  ADD COLUMN causes text DEFAULT '[]' NOT NULL,
  ADD COLUMN size integer DEFAULT 0 NOT NULL,
  ADD COLUMN opened_seq bigint DEFAULT 0 NOT NULL,
  ADD COLUMN paged_seq bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
UPDATE notification_states s
SET causes = coalesce((SELECT json_agg(DISTINCT cause)::text FROM members WHERE incident = s.incident), '[]');
