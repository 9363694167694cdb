CREATE TABLE "packs" (
	"id" bigserial NOT NULL,
	"hour" bigint NOT NULL,
	"first_time" bigint NOT NULL,
	"last_time" bigint NOT NULL,
	"members" bigint NOT NULL,
	"block" integer NOT NULL,
	"offsets" integer[] NOT NULL,
	"slots" smallint[] NOT NULL,
	"digests" bigint[] NOT NULL,
	"profiles" bigint[] NOT NULL,
	"heartbeats" boolean[],
	"uuids" uuid[] NOT NULL,
	"rests" text NOT NULL,
	CONSTRAINT "packs_id_hour_pk" PRIMARY KEY("id","hour")
) PARTITION BY RANGE ("hour");
--> statement-breakpoint
CREATE INDEX "packs_by_block" ON "packs" USING btree ("block","hour");--> statement-breakpoint
CREATE INDEX "packs_by_time" ON "packs" USING btree ("last_time","first_time");--> statement-breakpoint
CREATE TABLE "pack_queue" (
	"hour" bigint NOT NULL,
	"block" integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX "pack_queue_in_order" ON "pack_queue" USING btree ("hour","block");--> statement-breakpoint
-- A row for each transaction, even where one like it waits: the job may be removing that one, and cannot yet see this signal.
CREATE FUNCTION queue_for_packing() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
	hour bigint := NEW.time - NEW.time % 3600000;
	block int := NEW.agent / 32;
	mark text := format('(%s %s)', hour, block);
	queued text := coalesce(current_setting('rollcall.queued', true), '');
BEGIN
	IF strpos(queued, mark) = 0 THEN
		INSERT INTO pack_queue VALUES (hour, block);
		PERFORM set_config('rollcall.queued', right(queued, 2000) || mark, true);
	END IF;
	RETURN NULL;
END
$$;
--> statement-breakpoint
CREATE INDEX "events_by_agent" ON "events" USING btree ("agent_id","time") WHERE agent_id is not null;--> statement-breakpoint
CREATE INDEX "events_by_item" ON "events" USING btree ("item_id","time") WHERE item_id is not null;--> statement-breakpoint
CREATE INDEX "events_by_outcome" ON "events" USING btree ("env","event","outcome","time") WHERE event <> 'workspace_operation' or outcome <> 'success';
