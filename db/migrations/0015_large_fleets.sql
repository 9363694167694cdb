ALTER TABLE "groups" ADD COLUMN "target" double precision;--> statement-breakpoint
UPDATE "groups" SET "target" = ("definition"::json ->> 'target')::double precision;--> statement-breakpoint
CREATE TABLE "group_moves" (
	"group_id" integer PRIMARY KEY NOT NULL,
	"env" text NOT NULL,
	"after" integer NOT NULL
);
--> statement-breakpoint
DROP INDEX "agents_by_group";--> statement-breakpoint
CREATE INDEX "agents_by_group" ON "agents" USING btree ("group_id","rules_digest");--> statement-breakpoint
CREATE INDEX "agents_by_first_signal" ON "agents" USING btree ("env","first_signal_at");--> statement-breakpoint
CREATE INDEX "agents_expected" ON "agents" USING btree ("env") WHERE expect_grace_ms is not null;
