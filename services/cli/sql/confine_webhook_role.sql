-- sanad-webhook calls customers' URLs, so its role must not write the books. A roll back to 0.1.0,
-- or an older dump of the roles, gives it the workers' role again.
DO $$
BEGIN
    IF pg_has_role('sanad_webhook', 'sanad_worker', 'member') THEN
        REVOKE sanad_worker FROM sanad_webhook;
    END IF;
END $$
