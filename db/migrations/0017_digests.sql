ALTER TABLE "channels" ADD COLUMN "digest" text;--> statement-breakpoint
ALTER TABLE "channels" ADD COLUMN "digest_week" text DEFAULT '' NOT NULL;
