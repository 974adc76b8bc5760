-- Opens the one transaction that migrates. The lock makes a second `sanad migrate` wait its turn.
BEGIN;
SELECT pg_advisory_xact_lock(1396788804, 0);
-- Every writer would queue behind a change that waits for a long report.
SET LOCAL lock_timeout = '2s';
CREATE TABLE IF NOT EXISTS schema_migrations (
    version    integer PRIMARY KEY,
    name       text NOT NULL,
    applied_at timestamptz NOT NULL DEFAULT now()
);
