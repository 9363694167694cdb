ALTER TABLE "groups" ADD COLUMN "target" double precision;--> statement-breakpoint
UPDATE "groups" SET "target" = ("definition"::json ->> 'target')::double precision;
