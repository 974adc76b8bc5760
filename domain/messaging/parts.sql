-- This feature's parts of the queries that cover every feature. See docs/sql-parts.md.

-- @operations
VALUES ('sms.remind', 'reminder run', true),
       ('webhook.add', 'webhook', true)

-- @things
SELECT id, 'reminder run' FROM reminder_runs WHERE station = $1
UNION ALL
SELECT id, 'webhook' FROM webhooks WHERE station = $1
