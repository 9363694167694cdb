CREATE TABLE "agent_records" (
	"agent" integer PRIMARY KEY NOT NULL,
	"record" text NOT NULL
) WITH (fillfactor = 80);
--> statement-breakpoint
INSERT INTO agent_records SELECT id, record FROM agents WHERE record IS NOT NULL;
--> statement-breakpoint
ALTER TABLE "agent_records" ADD CONSTRAINT "agent_records_agent_agents_id_fk" FOREIGN KEY ("agent") REFERENCES "agents"("id") ON DELETE cascade ON UPDATE no action;
--> statement-breakpoint
ALTER TABLE "agents" DROP COLUMN "record";
--> statement-breakpoint
DROP FUNCTION store_heartbeats;
--> statement-breakpoint
-- Takes at most one heartbeat of each agent, in order of id so that replicas do not deadlock. Returns the ids stored.
CREATE FUNCTION store_heartbeats(
	clock bigint, observed_since bigint, checkpoint_every int, ids int[], times bigint[], sent_times bigint[],
	identity_keys text[], digests bigint[], profile_keys bigint[], rests text[], pauses int[], delays bigint[]
) RETURNS json LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET jit = off
SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off
AS $$
DECLARE
	unobserved bigint := (SELECT unobserved_ms FROM observation WHERE seen_at >= observed_since);
	stored json;
BEGIN
	IF unobserved IS NULL THEN RETURN NULL; END IF;
	WITH saved AS (
		UPDATE agents a SET last_signal_at = b.time, down_since = down_since + b.time - last_signal_at,
			due_at = due_at + b.time - last_signal_at, due_observed = due_at + b.time - last_signal_at - unobserved,
			unsaved = CASE WHEN unsaved < checkpoint_every THEN unsaved + 1 ELSE 1 END,
			blips = (blips << 1) % 1048576, no_progress_ms = b.pause,
			report_delay_ms = b.delay, late_since = NULL, late_until = NULL
		FROM (SELECT unnest(ids) AS id, unnest(times) AS time, unnest(sent_times) AS sent_time, unnest(identity_keys) AS identity,
			unnest(digests) AS digest, unnest(profile_keys) AS profile, unnest(rests) AS rest, unnest(pauses) AS pause,
			unnest(delays) AS delay) b
		WHERE a.id = b.id AND fast_path_profile = b.profile AND b.time >= (SELECT coalesce(max(ended_at), 0) FROM gaps)
			AND b.time > last_signal_at AND b.time <= due_at AND due_at + b.time - last_signal_at >= clock
			-- An earlier try may have been stored at another time.
			AND (coalesce(b.sent_time, b.time) > (SELECT coalesce(max(sent_time), -1) FROM identities WHERE of_signal)
				OR (SELECT true FROM identities i
					WHERE i.of_signal AND i.sent_time = coalesce(b.sent_time, b.time) AND i.identity = b.identity::uuid) IS NULL)
			-- False for a row that another write has changed meanwhile: this statement cannot see what else that one stored.
			AND (SELECT true FROM agents seen WHERE seen.ctid = a.ctid)
		RETURNING b.id, b.time, b.sent_time, b.identity, b.digest, b.profile, b.rest, unsaved
	), signalled AS (
		INSERT INTO signals (time, digest, profile, agent, heartbeat, rest) SELECT time, digest, profile, id, true, rest FROM saved
	), claimed AS (
		INSERT INTO identities (of_signal, sent_time, identity, stored_time)
		SELECT true, sent_time, identity::uuid, time FROM saved WHERE sent_time IS NOT NULL AND identity IS NOT NULL
	), noted AS (
		INSERT INTO checkpoints (agent, through, agent_state)
		-- Of two like keys in JSON, the later one is read.
		SELECT id, seen.* FROM saved CROSS JOIN LATERAL (
			SELECT last_signal_at, format('%s,"blips":%s,"noProgressMs":%s}', left((record::json -> 'agentState')::text, -1), blips, no_progress_ms)
			FROM agents a JOIN agent_records r ON r.agent = a.id WHERE a.id = saved.id OFFSET 0) seen
		WHERE saved.unsaved = 1
	)
	SELECT json_agg(id) INTO stored FROM saved;
	RETURN stored;
END
$$;
