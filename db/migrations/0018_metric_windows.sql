CREATE TABLE "metric_windows" (
	"env" text NOT NULL,
	"step_ms" integer NOT NULL,
	"as_of" bigint NOT NULL,
	"groups_digest" text NOT NULL,
	"catching_up" boolean NOT NULL,
	"sums" text NOT NULL,
	CONSTRAINT "metric_windows_pk" PRIMARY KEY("env","step_ms")
);
