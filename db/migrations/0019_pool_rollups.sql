CREATE TABLE "pool_rollups" (
	"pool" integer PRIMARY KEY NOT NULL,
	"min_online" integer NOT NULL,
	"through" bigint NOT NULL,
	"short" text NOT NULL
);
--> statement-breakpoint
ALTER TABLE "pool_rollups" ADD CONSTRAINT "pool_rollups_pool_groups_id_fk" FOREIGN KEY ("pool") REFERENCES "public"."groups"("id") ON DELETE cascade ON UPDATE no action;