-- sanad-webhook calls customers' URLs, so its role must not write the books. sanad-payment now
-- applies the providers' notices. The role keeps the grants that were made to it for delivery.
REVOKE sanad_worker FROM sanad_webhook;
REVOKE SELECT ON recovery FROM sanad_webhook;
