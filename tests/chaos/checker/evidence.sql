-- What the rules are given, beside the books. All of it is temporary: the checker changes nothing.
SET work_mem = '256MB';
SET temp_buffers = '512MB';
SET jit = off;

-- From the files of the same names ----------------------------------------------------------------

-- Each answer that a phone had to an operation, or failed to have.
CREATE TEMP TABLE history (
    at         float8,
    station_id uuid,
    key        uuid,
    kind       text,
    subscriber text,
    amount     bigint,
    meant      text,    -- APPLIED, or the code of the refusal that it deserved
    status     integer, -- 0 for silence
    code       text,    -- APPLIED for a 201
    digest     bigint   -- of the body
);
-- Money that a provider moved. A refund is a 'reversal', under its charge's reference.
CREATE TEMP TABLE charges (provider text, kind text, reference text, amount bigint);
-- Each message that Kannel took, by the report URL, which is made from its id.
CREATE TEMP TABLE texts (report_url text);
CREATE TEMP TABLE deliveries (webhook_id text);
CREATE TEMP TABLE broken_records (topic text, partition integer, "offset" bigint);

-- From Kafka --------------------------------------------------------------------------------------

CREATE TEMP TABLE sms_topic (id text, station_id text);
CREATE TEMP TABLE events_topic (id text);
CREATE TEMP TABLE dead_letters_topic (topic text, partition integer, "offset" bigint);

-- For short ---------------------------------------------------------------------------------------

CREATE TEMP VIEW answers AS
SELECT s.station, h.*,
       status = 201 OR status = 501
           OR status BETWEEN 400 AND 499 AND status NOT IN (401, 408, 429)
              AND code <> 'OPERATION_IN_PROGRESS' AS final
FROM history h LEFT JOIN stations s ON s.id = h.station_id;

-- The URL is http://GATEWAY/NAME/..., escaped, where NAME is the message's id in base64url.
CREATE TEMP VIEW sent AS SELECT replace(split_part(report_url, '%2F', 4), '%3D', '=') AS name FROM texts;

-- The final answers to each key's own request, without those to others that borrowed the key.
CREATE TEMP VIEW outcomes AS SELECT * FROM answers WHERE final AND meant <> 'IDEMPOTENCY_KEY_REUSED';
