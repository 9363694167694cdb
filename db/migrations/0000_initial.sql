CREATE TABLE "audit_log" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"at" bigint NOT NULL,
	"actor_kind" text NOT NULL,
	"actor_id" text NOT NULL,
	"actor_name" text NOT NULL,
	"actor_role" text,
	"action" text NOT NULL,
	"env" text,
	"target" jsonb NOT NULL,
	"outcome" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "accounts" (
	"id" text PRIMARY KEY NOT NULL,
	"user_id" text NOT NULL,
	"account_id" text NOT NULL,
	"provider_id" text NOT NULL,
	"password" text,
	"access_token" text,
	"refresh_token" text,
	"id_token" text,
	"access_token_expires_at" timestamp with time zone,
	"refresh_token_expires_at" timestamp with time zone,
	"scope" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "invitations" (
	"id" serial PRIMARY KEY NOT NULL,
	"hash" text NOT NULL,
	"email" text NOT NULL,
	"role" text NOT NULL,
	"inviter_id" text NOT NULL,
	"inviter_name" text NOT NULL,
	"expires_at" bigint NOT NULL,
	CONSTRAINT "invitations_hash_unique" UNIQUE("hash"),
	CONSTRAINT "invitations_email_unique" UNIQUE("email")
);
--> statement-breakpoint
CREATE TABLE "keys" (
	"id" uuid PRIMARY KEY NOT NULL,
	"name" text NOT NULL,
	"kind" text NOT NULL,
	"env" text,
	"prefix" text NOT NULL,
	"hash" text NOT NULL,
	"created_at" bigint NOT NULL,
	"revoked_at" bigint,
	CONSTRAINT "keys_hash_unique" UNIQUE("hash")
);
--> statement-breakpoint
CREATE TABLE "links" (
	"hash" text PRIMARY KEY NOT NULL,
	"purpose" text NOT NULL,
	"user_id" text,
	"expires_at" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "secrets" (
	"name" text PRIMARY KEY NOT NULL,
	"value" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "sessions" (
	"id" text PRIMARY KEY NOT NULL,
	"user_id" text NOT NULL,
	"token" text NOT NULL,
	"expires_at" timestamp with time zone NOT NULL,
	"ip_address" text,
	"user_agent" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "sessions_token_unique" UNIQUE("token")
);
--> statement-breakpoint
CREATE TABLE "sign_in_tries" (
	"email" text PRIMARY KEY NOT NULL,
	"tries" integer NOT NULL,
	"expires_at" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "users" (
	"id" text PRIMARY KEY NOT NULL,
	"name" text NOT NULL,
	"email" text NOT NULL,
	"email_verified" boolean DEFAULT false NOT NULL,
	"image" text,
	"role" text DEFAULT 'viewer' NOT NULL,
	"env" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "users_email_unique" UNIQUE("email")
);
--> statement-breakpoint
CREATE TABLE "verifications" (
	"id" text PRIMARY KEY NOT NULL,
	"identifier" text NOT NULL,
	"value" text NOT NULL,
	"expires_at" timestamp with time zone NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "events" (
	"time" bigint NOT NULL,
	"digest" bigint NOT NULL,
	"env" text NOT NULL,
	"workspace_id" text NOT NULL,
	"event" text NOT NULL,
	"outcome" text NOT NULL,
	"agent_id" text,
	"release" text,
	"operation_id" text,
	"correlation_id" text,
	"user_id" text,
	"item_id" text,
	"fingerprint" text,
	"wrote" text,
	"tallies" text[] NOT NULL,
	"body" text NOT NULL
) PARTITION BY RANGE ("time");
--> statement-breakpoint
CREATE TABLE "horizons" (
	"name" text PRIMARY KEY NOT NULL,
	"dropped_before" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "identities" (
	"of_signal" boolean NOT NULL,
	"sent_time" bigint NOT NULL,
	"identity" uuid NOT NULL,
	"stored_time" bigint NOT NULL,
	CONSTRAINT "identities_of_signal_sent_time_identity_pk" PRIMARY KEY("of_signal","sent_time","identity")
);
--> statement-breakpoint
CREATE TABLE "profiles" (
	"day" bigint NOT NULL,
	"digest" bigint NOT NULL,
	"agent" integer NOT NULL,
	"outcome" text NOT NULL,
	"release" text,
	"fields" text NOT NULL,
	CONSTRAINT "profiles_day_agent_digest_pk" PRIMARY KEY("day","agent","digest")
);
--> statement-breakpoint
CREATE TABLE "signals" (
	"time" bigint NOT NULL,
	"digest" bigint NOT NULL,
	"profile" bigint NOT NULL,
	"agent" integer NOT NULL,
	"heartbeat" boolean NOT NULL,
	"rest" text NOT NULL,
	CONSTRAINT "signals_agent_time_digest_pk" PRIMARY KEY("agent","time","digest")
) PARTITION BY RANGE ("time");
--> statement-breakpoint
CREATE TABLE "tallies" (
	"start" bigint NOT NULL,
	"count" bigint NOT NULL,
	"grain" integer NOT NULL,
	"env" text NOT NULL,
	"metric" text NOT NULL,
	"workspace_id" text NOT NULL,
	"release" text NOT NULL,
	"key" text NOT NULL,
	CONSTRAINT "tallies_key" PRIMARY KEY("env","metric","grain","workspace_id","start","release","key")
) PARTITION BY LIST ("grain");
--> statement-breakpoint
CREATE TABLE "tallies_quarters" PARTITION OF "tallies" DEFAULT WITH (fillfactor = 85);
--> statement-breakpoint
CREATE TABLE "tallies_days" PARTITION OF "tallies" FOR VALUES IN (86400000, 691200000) PARTITION BY LIST ("metric");
--> statement-breakpoint
CREATE TABLE "tallies_days_named" PARTITION OF "tallies_days" FOR VALUES IN ('named') WITH (fillfactor = 85);
--> statement-breakpoint
CREATE TABLE "tallies_days_others" PARTITION OF "tallies_days" DEFAULT WITH (fillfactor = 85);
--> statement-breakpoint
CREATE TABLE "failure_groups" (
	"env" text NOT NULL,
	"fingerprint" text NOT NULL,
	"class" text NOT NULL,
	"title" text NOT NULL,
	"label" text NOT NULL,
	"created_at" bigint NOT NULL,
	"resolved_at" bigint,
	"resolved_in" text,
	"resolved_by" text,
	"regressed_at" bigint,
	"regressed_in" text,
	CONSTRAINT "failure_groups_env_fingerprint_pk" PRIMARY KEY("env","fingerprint")
);
--> statement-breakpoint
CREATE TABLE "needs" (
	"id" integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "needs_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 START WITH 1 CACHE 1),
	"env" text NOT NULL,
	"workspace_id" text NOT NULL,
	"kind" text NOT NULL,
	"subject" text NOT NULL,
	"correlation_id" text,
	"queued_at" bigint NOT NULL,
	"first_at" bigint NOT NULL,
	"latest_at" bigint NOT NULL,
	"evidence" text NOT NULL,
	"cleared_at" bigint,
	"settled_at" bigint,
	"settled_by" text,
	"result" text,
	"note" text,
	CONSTRAINT "needs_subject" UNIQUE("env","workspace_id","kind","subject")
);
--> statement-breakpoint
CREATE TABLE "recovery_lists" (
	"env" text NOT NULL,
	"workspace_id" text NOT NULL,
	"time" bigint NOT NULL,
	"digest" bigint NOT NULL,
	CONSTRAINT "recovery_lists_env_workspace_id_pk" PRIMARY KEY("env","workspace_id")
);
--> statement-breakpoint
CREATE TABLE "releases" (
	"env" text NOT NULL,
	"release" text NOT NULL,
	"first_seen_at" bigint NOT NULL,
	CONSTRAINT "releases_env_release_pk" PRIMARY KEY("env","release")
);
--> statement-breakpoint
CREATE TABLE "sightings" (
	"env" text NOT NULL,
	"fingerprint" text NOT NULL,
	"workspace_id" text NOT NULL,
	"first_seen_at" bigint NOT NULL,
	"first_release" text,
	"last_seen_at" bigint NOT NULL,
	CONSTRAINT "sightings_env_fingerprint_workspace_id_pk" PRIMARY KEY("env","fingerprint","workspace_id")
);
--> statement-breakpoint
CREATE TABLE "incident_log" (
	"id" integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "incident_log_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 START WITH 1 CACHE 1),
	"incident" integer NOT NULL,
	"time" bigint NOT NULL,
	"kind" text NOT NULL,
	"author" text,
	"text" text
);
--> statement-breakpoint
CREATE TABLE "incidents" (
	"id" integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "incidents_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 START WITH 1 CACHE 1),
	"env" text NOT NULL,
	"kind" text NOT NULL,
	"started_at" bigint NOT NULL,
	"opened_at" bigint NOT NULL,
	"resolved_at" bigint,
	"size" integer DEFAULT 1 NOT NULL,
	"round" integer DEFAULT 1 NOT NULL,
	"acknowledged_at" bigint,
	"acknowledged_by" text,
	"acknowledged_size" integer,
	"population" integer DEFAULT 0 NOT NULL,
	"factors" text DEFAULT '[]' NOT NULL,
	"factors_at" bigint,
	"subject" text,
	"workspace_id" text,
	"title" text,
	"summary" text,
	"path" text
);
--> statement-breakpoint
CREATE TABLE "members" (
	"incident" integer NOT NULL,
	"agent" integer NOT NULL,
	"down_at" bigint NOT NULL,
	"release" text,
	"host" text,
	"labels" text,
	"first_reason" text,
	"first_http_status" integer,
	"left_at" bigint,
	"left_rank" integer,
	CONSTRAINT "members_incident_agent_pk" PRIMARY KEY("incident","agent")
);
--> statement-breakpoint
CREATE TABLE "mutes" (
	"id" integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "mutes_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 START WITH 1 CACHE 1),
	"env" text NOT NULL,
	"workspace_id" text,
	"agent_id" text,
	"label_name" text,
	"label_value" text,
	"starts_at" bigint NOT NULL,
	"ends_at" bigint NOT NULL,
	"note" text NOT NULL,
	"author" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "agents" (
	"id" integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "agents_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 START WITH 1 CACHE 1),
	"env" text NOT NULL,
	"workspace_id" text NOT NULL,
	"agent_id" text NOT NULL,
	"created_at" bigint NOT NULL,
	"standing" text DEFAULT 'active' NOT NULL,
	"first_signal_at" bigint,
	"last_signal_at" bigint,
	"stint_from" bigint,
	"since" bigint,
	"down_since" bigint,
	"due_at" bigint,
	"due_observed" bigint,
	"silence_noted" boolean DEFAULT false NOT NULL,
	"stuck_at" bigint,
	"retry_due_at" bigint,
	"flags" text,
	"live" boolean DEFAULT false NOT NULL,
	"unsaved" integer DEFAULT 0 NOT NULL,
	"steady_profile" bigint,
	"labels" text,
	"host" text,
	"release" text,
	"record" text,
	CONSTRAINT "agents_name" UNIQUE("env","workspace_id","agent_id")
) WITH (fillfactor = 60);
--> statement-breakpoint
CREATE TABLE "checkpoints" (
	"agent" integer NOT NULL,
	"through" bigint NOT NULL,
	"track" text NOT NULL,
	CONSTRAINT "checkpoints_agent_through_pk" PRIMARY KEY("agent","through")
);
--> statement-breakpoint
CREATE TABLE "gaps" (
	"ended_at" bigint PRIMARY KEY NOT NULL,
	"started_at" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "observation" (
	"id" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"seen_at" bigint NOT NULL,
	"unobserved_ms" bigint DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE TABLE "outages" (
	"agent" integer NOT NULL,
	"started_at" bigint NOT NULL,
	"ended_at" bigint,
	"env" text NOT NULL,
	"workspace_id" text NOT NULL,
	"ending" text NOT NULL,
	"attempts" integer NOT NULL,
	"gave_up" boolean NOT NULL,
	"first_reason" text,
	"first_http_status" integer,
	"last_reason" text,
	"last_http_status" integer,
	"release" text,
	CONSTRAINT "outages_agent_started_at_pk" PRIMARY KEY("agent","started_at")
);
--> statement-breakpoint
CREATE TABLE "stints" (
	"agent" integer NOT NULL,
	"started_at" bigint NOT NULL,
	"ended_at" bigint NOT NULL,
	"env" text NOT NULL,
	"workspace_id" text NOT NULL,
	"release" text,
	CONSTRAINT "stints_agent_started_at_pk" PRIMARY KEY("agent","started_at")
);
--> statement-breakpoint
CREATE TABLE "channels" (
	"id" integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "channels_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 START WITH 1 CACHE 1),
	"kind" text NOT NULL,
	"name" text NOT NULL,
	"config" text NOT NULL,
	"secret" text NOT NULL,
	"environment" text,
	"workspaces" text,
	"group_wait_s" integer NOT NULL,
	"created_at" bigint NOT NULL,
	"delivered_at" bigint,
	"tested_at" bigint,
	"held_until" bigint DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE TABLE "deliveries" (
	"id" integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "deliveries_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 START WITH 1 CACHE 1),
	"channel" integer NOT NULL,
	"incident" integer,
	"reason" text NOT NULL,
	"message" text NOT NULL,
	"status" text DEFAULT 'pending' NOT NULL,
	"created_at" bigint NOT NULL,
	"finished_at" bigint,
	"next_try_at" bigint NOT NULL,
	"tries" integer DEFAULT 0 NOT NULL,
	"failed_at" bigint,
	"error" text
);
--> statement-breakpoint
CREATE TABLE "delivery_tries" (
	"delivery" integer NOT NULL,
	"number" integer NOT NULL,
	"time" bigint NOT NULL,
	"ok" boolean,
	"detail" text,
	CONSTRAINT "delivery_tries_delivery_number_pk" PRIMARY KEY("delivery","number")
);
--> statement-breakpoint
CREATE TABLE "threads" (
	"incident" integer NOT NULL,
	"channel" integer NOT NULL,
	"round" integer NOT NULL,
	"acknowledged" boolean NOT NULL,
	"digest" text NOT NULL,
	"told_at" bigint NOT NULL,
	"paged_at" bigint NOT NULL,
	CONSTRAINT "threads_incident_channel_pk" PRIMARY KEY("incident","channel")
);
--> statement-breakpoint
CREATE TABLE "report_destination" (
	"sole" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"url" text NOT NULL,
	"set_by" text NOT NULL,
	"set_at" bigint NOT NULL,
	CONSTRAINT "report_destination_sole" CHECK (sole)
);
--> statement-breakpoint
CREATE TABLE "reports" (
	"handle_hash" text PRIMARY KEY NOT NULL,
	"env" text NOT NULL,
	"destination_hash" text NOT NULL,
	"payload" text,
	"state" text NOT NULL,
	"expires_at" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "sender_hours" (
	"sender" text NOT NULL,
	"start" bigint NOT NULL,
	"minutes" bigint NOT NULL,
	"max_lag_ms" bigint NOT NULL,
	"counts" jsonb NOT NULL,
	CONSTRAINT "sender_hours_sender_start_pk" PRIMARY KEY("sender","start")
);
--> statement-breakpoint
CREATE TABLE "sender_rejections" (
	"sender" text NOT NULL,
	"code" text NOT NULL,
	"field" text NOT NULL,
	"message" text NOT NULL,
	"count" bigint NOT NULL,
	"first_at" bigint NOT NULL,
	"last_at" bigint NOT NULL,
	CONSTRAINT "sender_rejections_sender_code_field_pk" PRIMARY KEY("sender","code","field")
);
--> statement-breakpoint
CREATE TABLE "senders" (
	"id" text PRIMARY KEY NOT NULL,
	"env" text NOT NULL,
	"key_id" text NOT NULL,
	"service" text NOT NULL,
	"door" text NOT NULL,
	"first_heard_at" bigint NOT NULL,
	"last_heard_at" bigint NOT NULL,
	"dismissed_at" bigint
);
--> statement-breakpoint
CREATE TABLE "thresholds" (
	"env" text PRIMARY KEY NOT NULL,
	"rules" text NOT NULL,
	"set_by" text NOT NULL,
	"set_at" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "troubles" (
	"incident" integer NOT NULL,
	"env" text NOT NULL,
	"kind" text NOT NULL,
	"subject" text NOT NULL,
	"workspace_id" text NOT NULL,
	"since" bigint NOT NULL,
	"title" text NOT NULL,
	"summary" text NOT NULL,
	"path" text NOT NULL,
	"ended_at" bigint,
	"ending" text,
	CONSTRAINT "troubles_incident_subject_workspace_id_pk" PRIMARY KEY("incident","subject","workspace_id")
);
--> statement-breakpoint
ALTER TABLE "accounts" ADD CONSTRAINT "accounts_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "links" ADD CONSTRAINT "links_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "sessions" ADD CONSTRAINT "sessions_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "incident_log" ADD CONSTRAINT "incident_log_incident_incidents_id_fk" FOREIGN KEY ("incident") REFERENCES "public"."incidents"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "members" ADD CONSTRAINT "members_incident_incidents_id_fk" FOREIGN KEY ("incident") REFERENCES "public"."incidents"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "deliveries" ADD CONSTRAINT "deliveries_channel_channels_id_fk" FOREIGN KEY ("channel") REFERENCES "public"."channels"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "deliveries" ADD CONSTRAINT "deliveries_incident_incidents_id_fk" FOREIGN KEY ("incident") REFERENCES "public"."incidents"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "delivery_tries" ADD CONSTRAINT "delivery_tries_delivery_deliveries_id_fk" FOREIGN KEY ("delivery") REFERENCES "public"."deliveries"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "threads" ADD CONSTRAINT "threads_incident_incidents_id_fk" FOREIGN KEY ("incident") REFERENCES "public"."incidents"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "threads" ADD CONSTRAINT "threads_channel_channels_id_fk" FOREIGN KEY ("channel") REFERENCES "public"."channels"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "sender_hours" ADD CONSTRAINT "sender_hours_sender_senders_id_fk" FOREIGN KEY ("sender") REFERENCES "public"."senders"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "sender_rejections" ADD CONSTRAINT "sender_rejections_sender_senders_id_fk" FOREIGN KEY ("sender") REFERENCES "public"."senders"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "troubles" ADD CONSTRAINT "troubles_incident_incidents_id_fk" FOREIGN KEY ("incident") REFERENCES "public"."incidents"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "audit_log_at" ON "audit_log" USING btree ("at");--> statement-breakpoint
CREATE INDEX "accounts_user" ON "accounts" USING btree ("user_id");--> statement-breakpoint
CREATE INDEX "sessions_user" ON "sessions" USING btree ("user_id");--> statement-breakpoint
CREATE INDEX "verifications_identifier" ON "verifications" USING btree ("identifier");--> statement-breakpoint
CREATE INDEX "events_by_time" ON "events" USING btree ("env","time");--> statement-breakpoint
CREATE INDEX "events_by_workspace" ON "events" USING btree ("workspace_id","time");--> statement-breakpoint
CREATE INDEX "events_by_operation" ON "events" USING btree ("operation_id") WHERE operation_id is not null;--> statement-breakpoint
CREATE INDEX "events_by_correlation" ON "events" USING btree ("correlation_id") WHERE correlation_id is not null;--> statement-breakpoint
CREATE INDEX "events_by_failure" ON "events" USING btree ("env","fingerprint","time","user_id") WHERE fingerprint is not null;--> statement-breakpoint
CREATE INDEX "signals_by_time" ON "signals" USING btree ("time");--> statement-breakpoint
CREATE INDEX "tallies_by_start" ON "tallies" USING btree ("env","metric","grain","start") WHERE metric <> 'named';--> statement-breakpoint
CREATE INDEX "needs_uncleared" ON "needs" USING btree ("env","first_at") WHERE cleared_at is null;--> statement-breakpoint
CREATE INDEX "incident_log_by_incident" ON "incident_log" USING btree ("incident");--> statement-breakpoint
CREATE INDEX "incidents_by_start" ON "incidents" USING btree ("env","started_at");--> statement-breakpoint
CREATE UNIQUE INDEX "incidents_open" ON "incidents" USING btree ("env","kind","subject") WHERE resolved_at is null;--> statement-breakpoint
CREATE INDEX "members_by_agent" ON "members" USING btree ("agent");--> statement-breakpoint
CREATE INDEX "members_remaining" ON "members" USING btree ("incident") WHERE left_at is null;--> statement-breakpoint
CREATE INDEX "outages_by_start" ON "outages" USING btree ("env","started_at","ended_at","agent","ending");--> statement-breakpoint
CREATE INDEX "outages_by_end" ON "outages" USING btree ("env","ended_at");--> statement-breakpoint
CREATE INDEX "stints_by_end" ON "stints" USING btree ("env","ended_at");--> statement-breakpoint
CREATE INDEX "deliveries_by_channel" ON "deliveries" USING btree ("channel","id");--> statement-breakpoint
CREATE INDEX "deliveries_by_incident" ON "deliveries" USING btree ("incident");--> statement-breakpoint
CREATE INDEX "deliveries_undelivered" ON "deliveries" USING btree ("status","channel","incident") WHERE status <> 'delivered';--> statement-breakpoint
CREATE INDEX "senders_by_key" ON "senders" USING btree ("key_id");--> statement-breakpoint
CREATE INDEX "troubles_by_subject" ON "troubles" USING btree ("env","kind","subject");--> statement-breakpoint
CREATE INDEX "troubles_open" ON "troubles" USING btree ("incident") WHERE ended_at is null;--> statement-breakpoint
-- Stores the heartbeats of steady agents (see lib/liveness/steady.ts), and returns their places in the list, from 1.
-- A function, so that it is planned once a connection, even behind a pooler. That one plan must suit tables of any
-- size, hence the settings; they also make it lock agents in order of id, as every other write does.
CREATE FUNCTION save_beats(
	clock bigint, observed_since bigint, checkpoint_every int, envs text[], workspace_ids text[], agent_ids text[],
	times bigint[], sent_times bigint[], identity_keys uuid[], digests bigint[], profile_keys bigint[], rests text[]
) RETURNS json LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET jit = off
SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off
AS $$
DECLARE
	unobserved bigint := (SELECT unobserved_ms FROM observation WHERE seen_at >= observed_since);
	last_gap bigint := coalesce((SELECT max(ended_at) FROM gaps), 0);
	places json;
BEGIN
	IF unobserved IS NULL THEN RETURN NULL; END IF;
	WITH fitting AS MATERIALIZED (
		SELECT a.*, b.time, b.sent_time, b.identity, b.digest, b.profile, b.rest, b.place
		FROM unnest(envs, workspace_ids, agent_ids, times, sent_times, identity_keys, digests, profile_keys, rests)
			WITH ORDINALITY AS b(env, workspace_id, agent_id, time, sent_time, identity, digest, profile, rest, place)
		CROSS JOIN LATERAL (
			SELECT id, ctid AS address, last_signal_at AS previous, b.time - last_signal_at AS step FROM agents
			WHERE (env, workspace_id, agent_id) = (b.env, b.workspace_id, b.agent_id) AND steady_profile = b.profile
				AND b.time > last_signal_at AND b.time <= due_at AND due_at + b.time - last_signal_at >= clock
			OFFSET 0) a
		-- An earlier try may have been stored at another time.
		WHERE b.time >= last_gap AND (SELECT true FROM identities i
			WHERE i.of_signal AND i.sent_time = coalesce(b.sent_time, b.time) AND i.identity = b.identity) IS NULL
		ORDER BY a.id
	), saved AS (
		UPDATE agents a SET last_signal_at = b.time, down_since = down_since + step, due_at = due_at + step,
			due_observed = due_at + step - unobserved, unsaved = CASE WHEN unsaved < checkpoint_every THEN unsaved + 1 ELSE 1 END
		-- Asked again of a row that another write held meanwhile.
		FROM fitting b WHERE a.ctid = b.address AND a.last_signal_at = b.previous AND a.steady_profile = b.profile
		RETURNING b.*, CASE WHEN unsaved = 1 THEN (record::json -> 'track')::text END AS track
	), signalled AS (
		INSERT INTO signals (time, digest, profile, agent, heartbeat, rest) SELECT time, digest, profile, id, true, rest FROM saved
	), claimed AS (
		INSERT INTO identities (of_signal, sent_time, identity, stored_time)
		SELECT true, sent_time, identity, time FROM saved WHERE sent_time IS NOT NULL AND identity IS NOT NULL
	), noted AS (
		INSERT INTO checkpoints (agent, through, track) SELECT id, previous, track FROM saved WHERE track IS NOT NULL
	)
	SELECT json_agg(place) INTO places FROM saved;
	RETURN places;
END
$$;
