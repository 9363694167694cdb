CREATE TABLE "repeating_mutes" (
	"id" integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "repeating_mutes_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 START WITH 1 CACHE 1),
	"env" text NOT NULL,
	"name" text NOT NULL,
	"definition" text NOT NULL,
	"author" text NOT NULL,
	"planned_until" bigint NOT NULL,
	CONSTRAINT "repeating_mutes_name" UNIQUE("env","name")
);--> statement-breakpoint
ALTER TABLE "mutes" ADD COLUMN "incident" integer, ADD COLUMN "release" text, ADD COLUMN "group_name" text,
	ADD COLUMN "owner" text, ADD COLUMN "repeating" text;--> statement-breakpoint
ALTER TABLE "mutes" ADD CONSTRAINT "mutes_incident_incidents_id_fk" FOREIGN KEY ("incident") REFERENCES "public"."incidents"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "mutes_by_end" ON "mutes" USING btree ("ends_at");--> statement-breakpoint
CREATE INDEX "mutes_by_incident" ON "mutes" USING btree ("incident");--> statement-breakpoint
-- The job `commits` fills it for stored items, none of which has been reviewed yet.
CREATE TABLE "need_agents" (
	"need" integer NOT NULL,
	"env" text NOT NULL,
	"workspace_id" text NOT NULL,
	"agent_id" text NOT NULL,
	CONSTRAINT "need_agents_need_agent_id_pk" PRIMARY KEY("need","agent_id")
);--> statement-breakpoint
ALTER TABLE "need_agents" ADD CONSTRAINT "need_agents_need_needs_id_fk" FOREIGN KEY ("need") REFERENCES "public"."needs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "need_agents_by_agent" ON "need_agents" USING btree ("env","workspace_id","agent_id");
