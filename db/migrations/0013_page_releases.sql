CREATE INDEX "releases_by_time" ON "releases" USING btree ("env","first_seen_at","release");--> statement-breakpoint
CREATE INDEX "releases_by_service" ON "releases" USING btree ("env","service","first_seen_at","release");
