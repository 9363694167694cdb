-- Every agent starts out marked, so the job `spans` counts its history.
ALTER TABLE agents ADD COLUMN recount_at bigint DEFAULT 0, ADD COLUMN recount_from bigint DEFAULT 0,
	ADD COLUMN down_ms bigint NOT NULL DEFAULT 0;--> statement-breakpoint
CREATE TABLE refusal_spans (
	key_id text NOT NULL, started_at bigint NOT NULL, ended_at bigint NOT NULL,
	CONSTRAINT refusal_spans_key_id_started_at_pk PRIMARY KEY (key_id, started_at)
);--> statement-breakpoint
CREATE INDEX refusal_spans_by_end ON refusal_spans USING btree (key_id, ended_at);--> statement-breakpoint
CREATE TABLE raw_spans (
	agent integer NOT NULL, kind text NOT NULL, started_at bigint NOT NULL, ended_at bigint NOT NULL,
	release text, progress_at bigint, longest_ms bigint
);--> statement-breakpoint
CREATE TABLE spans (
	agent integer NOT NULL, group_id integer NOT NULL, started_at bigint NOT NULL, ended_at bigint NOT NULL,
	observed_from bigint NOT NULL, observed_to bigint NOT NULL, env text NOT NULL, workspace_id text NOT NULL,
	kind text NOT NULL, service text NOT NULL, cause text NOT NULL, release text NOT NULL,
	CONSTRAINT spans_agent_started_at_pk PRIMARY KEY (agent, started_at)
);--> statement-breakpoint
CREATE INDEX spans_by_start ON spans USING btree (env, started_at);--> statement-breakpoint
CREATE INDEX spans_by_end ON spans USING btree (env, ended_at);--> statement-breakpoint
CREATE INDEX spans_down ON spans USING btree (env, ended_at) WHERE cause <> '';--> statement-breakpoint
CREATE INDEX spans_by_group ON spans USING btree (group_id, ended_at) WHERE group_id <> 0;--> statement-breakpoint
CREATE TABLE span_rollups (
	resolution integer NOT NULL, group_id integer NOT NULL, start bigint NOT NULL, change bigint NOT NULL, times bigint NOT NULL,
	env text NOT NULL, workspace_id text NOT NULL, kind text NOT NULL, service text NOT NULL, cause text NOT NULL, release text NOT NULL,
	CONSTRAINT span_rollups_pk PRIMARY KEY (env, resolution, workspace_id, start, group_id, kind, service, cause, release)
) WITH (fillfactor = 80);--> statement-breakpoint
CREATE TABLE outage_days (
	env text NOT NULL, day bigint NOT NULL, service text NOT NULL, release text NOT NULL, packed text NOT NULL
);--> statement-breakpoint
ALTER TABLE outage_days ALTER COLUMN packed SET STORAGE EXTERNAL;--> statement-breakpoint
CREATE INDEX outage_days_by_day ON outage_days USING btree (env, day);--> statement-breakpoint
CREATE TABLE outage_changes (env text NOT NULL, day bigint NOT NULL);--> statement-breakpoint
-- Stored history names no stop. An agent had stopped where it neither reported nor was in an outage, unless Rollcall's
-- own downtime explains that. A run of a single heartbeat left no release interval, so it is looked for among the signals.
WITH stops AS (
	SELECT s.agent, s.time FROM profiles p
	JOIN signals s ON s.agent = p.agent AND s.time >= p.day AND s.time < p.day + 86400000 AND s.profile = p.digest
	WHERE p.fields LIKE '%"stopping":true%'
), known AS (
	SELECT agent, started_at AS began, ended_at AS ended, NULL AS ending, false AS is_stop FROM release_intervals
	UNION ALL SELECT id, release_since, last_signal_at, NULL, lifecycle = 'stopped' FROM agents WHERE release_since IS NOT NULL
	UNION ALL SELECT id, first_signal_at, first_signal_at, NULL, false FROM agents WHERE first_signal_at IS NOT NULL
	UNION ALL SELECT agent, time, time, NULL, true FROM stops
	UNION ALL SELECT agent, started_at, coalesce(ended_at, 9007199254740991), ending, false FROM outages
	UNION ALL SELECT agent, (outage::json #>> '{parts,0,quiet,lastAt}')::bigint, started_at, 'silence', false FROM raw_outages
), ordered AS (
	SELECT *, max(ended) OVER earlier AS reached, max(ended) FILTER (WHERE is_stop) OVER earlier AS stopped_at
	FROM known WHERE began IS NOT NULL
	WINDOW earlier AS (PARTITION BY agent ORDER BY began, ended ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
), numbered AS (
	SELECT o.*, count(*) FILTER (WHERE began > reached AND (
			stopped_at = reached OR NOT (
				-- The first missed beat of the silence that is still open.
				(ending IS NOT DISTINCT FROM 'open' AND began - reached <= (due_at - last_signal_at) / 3)
				OR coalesce(began - reached - (SELECT sum(least(g.ended_at, began) - greatest(g.started_at, reached)) FROM gaps g
					WHERE g.ended_at > reached AND g.started_at < began
						AND g.ended_at <= coalesce((SELECT min(ended_at) FROM gaps WHERE ended_at >= began), began))
					<= due_at - last_signal_at, false))))
		OVER (PARTITION BY agent ORDER BY began, ended) AS life
	FROM ordered o JOIN agents a ON a.id = o.agent
), lives AS (
	SELECT agent, min(began) AS began, max(ended) AS ended, lead(min(began)) OVER (PARTITION BY agent ORDER BY life) AS following,
		bool_or(is_stop) AS has_stop,
		-- It was silent to the end, so a person ended it.
		max(ended) FILTER (WHERE ending = 'stopped') > coalesce(max(ended) FILTER (WHERE ending IS NULL), 0) AS retired
	FROM numbered GROUP BY agent, life
), judged AS (
	-- Where the signals are gone, nothing shows whether a life of one heartbeat was followed by more like it.
	SELECT *, coalesce(retired, false) OR (began = ended AND NOT has_stop) AS unknown FROM lives
)
INSERT INTO raw_spans (agent, kind, started_at, ended_at)
SELECT agent, CASE WHEN unknown THEN 'retired' ELSE 'stopped' END, ended, following FROM judged WHERE following IS NOT NULL
UNION ALL SELECT agent, 'run', began, ended FROM judged WHERE NOT unknown AND (following IS NOT NULL OR has_stop);--> statement-breakpoint
CREATE INDEX raw_spans_by_agent ON raw_spans USING btree (agent, ended_at);--> statement-breakpoint
INSERT INTO outage_changes (env, day) SELECT DISTINCT env, started_at - started_at % 86400000 FROM outages;
