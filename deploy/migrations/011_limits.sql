-- What one station stores must not cost the others: reads that are linear in an account's size, a
-- bounded share of the search index, and zone names that mean one thing. The release's services go
-- on running on this schema, so every function keeps its signature.

-- Every batch begins by reading `stations`. Taking that first waits for them, and deadlocks with none.
LOCK stations, subscribers, meters;

-- Invoices ---------------------------------------------------------------------------------------

-- For each of these entries, what its account's live entries after it come to. An account is read
-- once, from its newest entry back, with the given entries merged in as rows that add nothing. So
-- there is no join, which the planner could make quadratic.
CREATE FUNCTION entries_after(entries ledger[])
RETURNS TABLE (entry ledger, charges numeric, credits bigint, newest_invoice bigint)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT * FROM (
        SELECT given,
               coalesce(sum(amount) FILTER (WHERE kind IN ('invoice', 'fee')) OVER newer, 0),
               count(*) FILTER (WHERE kind IN ('payment', 'discount', 'write_off')) OVER newer,
               max(number) FILTER (WHERE kind = 'invoice') OVER newer
        FROM (SELECT e AS given, subscriber_id, number, NULL::text AS kind, NULL::bigint AS amount
              FROM unnest(entries) e
              UNION ALL
              SELECT NULL, account.id, live.*
              FROM (SELECT subscriber_id, min(number) FROM unnest(entries) GROUP BY 1) account (id, oldest),
                  LATERAL (SELECT min(number), min(kind::text), min(amount) FROM ledger
                           WHERE subscriber_id = account.id AND number > account.oldest
                           GROUP BY coalesce(reverses, number) -- pairs an entry with its reversal
                           HAVING count(*) = 1) live) merged
        WINDOW newer AS (PARTITION BY subscriber_id ORDER BY number DESC, kind NULLS FIRST
                         ROWS UNBOUNDED PRECEDING)) summed
    WHERE (given).number IS NOT NULL;
END;

-- What remains of an invoice comes from the live entries after it, so the oldest debt is paid first.
CREATE FUNCTION invoices_json(entries ledger[], digits integer)
RETURNS TABLE (number bigint, effective_at timestamptz, invoice json) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT (entry).number, (entry).effective_at, (SELECT to_json(item) FROM (
        SELECT i.id, i.number, i.subscriber_id, s.name AS subscriber_name, s.account_number,
               i.meter_id, decimal_text(i.previous_reading, 3) AS previous_reading,
               decimal_text(i.reading, 3) AS reading, decimal_text(i.consumption, 6) AS consumption,
               i.lines, money_text(i.amount, digits) AS amount,
               money_text(i.arrears, digits) AS arrears,
               money_text(greatest(0, i.amount + i.arrears), digits) AS total,
               money_text(due.remaining, digits) AS remaining,
               CASE WHEN i.reversal_id IS NOT NULL THEN 'void'
                    WHEN due.remaining = 0 THEN 'paid'
                    WHEN later.credits = 0 THEN 'unpaid'
                    ELSE 'partly_paid' END AS status,
               CASE WHEN i.reversal_id IS NULL AND later.newest_invoice IS NOT NULL
                    THEN (SELECT document_id FROM ledger WHERE number = later.newest_invoice) END
                   AS carried_into,
               i.tariff_id,
               (SELECT shown FROM tariffs t, tariff_json(t, digits) shown WHERE t.id = i.tariff_id)
                   AS tariff,
               i.corrects, money_text(s.balance, digits) AS balance, time_text(i.read_at) AS read_at,
               time_text((later.entry).occurred_at) AS occurred_at,
               time_text((later.entry).effective_at) AS effective_at,
               i.member_id, reversal_json(i.reversal_id) AS void
        FROM invoices i, subscribers s,
            LATERAL (SELECT CASE WHEN i.reversal_id IS NULL
                                 THEN greatest(0, s.balance - later.charges)
                                 ELSE 0 END AS remaining) due
        WHERE i.id = (later.entry).document_id AND s.id = (later.entry).subscriber_id) item)
    FROM entries_after(entries) later;
END;

-- For one invoice alone: called for each of several, it would read their account each time.
CREATE OR REPLACE FUNCTION invoice_json(e ledger, digits integer) RETURNS SETOF json
LANGUAGE sql STABLE
BEGIN ATOMIC SELECT invoice FROM invoices_json(ARRAY[e], digits); END;

-- The feed ---------------------------------------------------------------------------------------

-- An account as a phone keeps it. Like invoice_json, it returns a set of one.
CREATE FUNCTION account_json(account_id uuid, digits integer) RETURNS SETOF json LANGUAGE sql STABLE
BEGIN ATOMIC SELECT to_json(item) FROM (
    SELECT 'account' AS type, s.id, subscriber_json(s, digits) AS subscriber,
           coalesce(drawn.meters, '{}') AS meters,
           ARRAY(SELECT invoice FROM invoices_json(drawn.entries, digits) ORDER BY number) AS invoices,
           coalesce(drawn.cycles, '{}') AS cycles,
           ARRAY(SELECT to_json(reversal) FROM (
               SELECT e.document_id AS id, e.kind,
                      (SELECT document_id FROM ledger WHERE number = e.reverses) AS document_id,
                      money_text(change_in('receivable', e.debit, e.credit, e.amount), digits)
                          AS amount,
                      (SELECT reason FROM reversals WHERE id = e.document_id) AS reason,
                      time_text(e.occurred_at) AS occurred_at
               FROM (SELECT * FROM ledger WHERE subscriber_id = s.id AND reverses IS NOT NULL
                     ORDER BY number DESC OFFSET 0) e
               ORDER BY e.number DESC LIMIT 20) reversal)
               AS reversals
    FROM subscribers s, LATERAL (
        SELECT array_agg(meter_json(m) ORDER BY m.event) AS meters,
               array_agg(billed.entry) FILTER (WHERE billed.number IS NOT NULL) AS entries,
               array_agg(billed.cycle ORDER BY m.event)
                   FILTER (WHERE billed.cycle IS NOT NULL) AS cycles
        FROM meters m LEFT JOIN LATERAL (
            SELECT i.number, (SELECT e FROM ledger e WHERE number = i.entry) AS entry,
                   (SELECT to_json(used) FROM latest_cycle_of(m.id, i) used) AS cycle
            FROM invoices i WHERE i.id = m.last_invoice_id LIMIT 1) billed ON true
        WHERE m.subscriber_id = s.id) drawn
    WHERE s.id = account_id) item;
END;

-- Messages ---------------------------------------------------------------------------------------

-- The messages that tell of these entries. An index would slow every payment, and none is needed:
-- entries and events are numbered in the same order, and mostly in step. So a probe that misses by
-- n entries is followed by one n events away. If twelve such guesses fail, the rest is halved.
-- A probe jumps over a run of reminders, but walks over other events that have no message. A log
-- begins with an import's worth of those, so no guess goes more than half way to its start.
-- Each probe parts the entries still sought, and their range of events, so no event is walked twice.
-- Arithmetic is not leakproof, so `aim` and `start` reach an index only as a subquery's columns.
CREATE OR REPLACE FUNCTION messages_about(entries ledger[]) RETURNS SETOF sms LANGUAGE sql STABLE
BEGIN ATOMIC
    WITH RECURSIVE search (sought, low, high, guess, probes, found) AS (
        SELECT array_agg(number ORDER BY number), 1::bigint, (SELECT last_event FROM stations),
               NULL::bigint, 0, NULL::bigint
        FROM unnest(entries) WHERE kind IN ('invoice', 'void', 'payment', 'reversal')
        UNION ALL
        SELECT side.sought, side.low, side.high,
               CASE WHEN middle > probe.entry THEN probe.number + (middle - probe.entry)
                    WHEN middle < probe.entry THEN aim - least(probe.entry - middle, aim / 2) END,
               CASE WHEN 2 * cardinality(side.sought) <= cardinality(s.sought) THEN 0
                    ELSE probes + 1 END,
               side.found
        FROM (SELECT *, greatest(aim, (SELECT event + debtors FROM reminder_runs WHERE event <= aim
                                       ORDER BY event DESC LIMIT 1)) AS start
              FROM (SELECT *, CASE WHEN probes < 12 AND guess BETWEEN low AND high
                                   THEN guess ELSE (low + high) / 2 END AS aim
                    FROM search WHERE low <= high AND sought <> '{}' OFFSET 0) aimed
              OFFSET 0) s
        LEFT JOIN LATERAL (
            SELECT number, CASE type
                WHEN 'invoice.issued' THEN (SELECT entry FROM invoices WHERE id = subject_id)
                WHEN 'payment.received' THEN (SELECT entry FROM payments WHERE id = subject_id)
                ELSE (SELECT entry FROM reversals WHERE document_id = subject_id) END AS entry
            FROM events
            WHERE number BETWEEN start AND high
              AND type IN ('invoice.issued', 'invoice.voided', 'payment.received', 'payment.reversed')
            ORDER BY number LIMIT 1) probe ON true,
        LATERAL (VALUES
            (coalesce(s.sought[:width_bucket(probe.entry - 1, s.sought)], s.sought), s.low, aim - 1,
             CASE WHEN probe.entry = ANY (s.sought) THEN probe.number END),
            (s.sought[width_bucket(probe.entry, s.sought) + 1:], probe.number + 1, s.high, NULL)
        ) side (sought, low, high, found),
        LATERAL (SELECT side.sought[cardinality(side.sought) / 2 + 1]) median (middle)
    )
    SELECT m.* FROM search, LATERAL (SELECT * FROM sms WHERE event = found LIMIT 1) m
    WHERE found IS NOT NULL;
END;

-- Members and devices ------------------------------------------------------------------------------

CREATE INDEX members_by_event ON members (station, event);
CREATE INDEX devices_by_event ON devices (station, event);
CREATE INDEX devices_by_member ON devices (station, member_id, event);
CREATE INDEX devices_in_use ON devices (station, member_id) WHERE state <> 'revoked';

-- Search -----------------------------------------------------------------------------------------

-- Text as it is compared: the SQL copy of domain/core/folding.c. Decomposing parts a hamza or an
-- accent from its letter; those marks go, with vowel signs, tatweel, direction marks and the
-- punctuation of phone numbers. Letters that are written for one another become one. A hamza before
-- waw or yeh has several spellings (رءوف, رئوف, رؤوف), so it is first seated on that letter.
CREATE OR REPLACE FUNCTION search_key(words text) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE COST 100
    RETURN btrim(regexp_replace(regexp_replace(
        translate(
            replace(regexp_replace(lower(normalize(words, NFKD)),
                        '[\u0300-\u036f\u0610-\u061a\u061c\u0640\u064b-\u0653\u0655-\u065f\u0670'
                        '\u06d6-\u06ed\u200b-\u200f\u202a-\u202e\u2066-\u2069+()-]', '', 'g'),
                    U&'\064a\0654\0648', U&'\0648\0648'),
            'ةىیکٱ٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹' || U&'\0654', 'هييكا01234567890123456789'),
        '(?<!\u0627)\u0621([\u0648\u064a])', '\1\1', 'g'), '  +', ' ', 'g'));

-- Decomposing makes up to 18 characters of one, and the index has a term for each. So a key is cut
-- where it passes its field's limit by a quarter, which real spelling does not reach.
CREATE FUNCTION name_key(name text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN rtrim(left(search_key(name), 250));

CREATE OR REPLACE FUNCTION serial_key(serial text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN left(replace(search_key(serial), ' ', ''), 80);

-- One space parts words, and two part fields.
CREATE OR REPLACE FUNCTION subscriber_key(name text, phone text, account_number text) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN name_key(name) || '  ' || coalesce(left(serial_key(phone), 50), '')
                          || '  ' || coalesce(serial_key(account_number), '');

CREATE OR REPLACE FUNCTION search_words(words text) RETURNS text[]
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN array_remove(string_to_array(name_key(words), ' '), '');

-- A word with a digit is a number or a code, and any other may be a compound name.
CREATE FUNCTION is_code(word text) RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN word ~ '[0123456789]';

-- Regular expressions for a key that holds every word. A word is found inside one of the key's. A
-- compound name is written with or without spaces, so it may also begin where a word of the key
-- begins, and continue into the next.
CREATE FUNCTION search_expressions(words text) RETURNS text[] LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN ARRAY(
        SELECT array_to_string(letters, '')
               || CASE WHEN is_code(word) THEN '' ELSE '|(?:^| )' || array_to_string(letters, ' ?') END
        FROM unnest(search_words(words)) word, LATERAL (
            SELECT ARRAY(SELECT CASE WHEN strpos('\^$.|?*+()[]{}', letter) > 0 THEN '\' ELSE '' END
                                || letter
                         FROM string_to_table(word, NULL) letter)) escaped (letters));

-- Terms are short, so that one long word costs little more than several short ones.
CREATE FUNCTION longest_term() RETURNS integer LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN 12;

CREATE OR REPLACE FUNCTION search_term(station integer, ending text) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN station::text || '/' || left(ending, longest_term());

-- One term for each letter: the rest of its word, so that any part of a word begins some term. A
-- first letter's term continues into the field's next words, as search_expressions does.
CREATE OR REPLACE FUNCTION search_terms(station integer, key text) RETURNS tsvector
    LANGUAGE sql IMMUTABLE PARALLEL SAFE COST 10000
    RETURN array_to_tsvector(ARRAY(
        SELECT search_term(station, substr(word, generate_series(2, length(word))))
        FROM string_to_table(key, ' ') word
        UNION ALL
        SELECT search_term(station, CASE
            WHEN is_code(words[first]) THEN words[first]
            ELSE split_part(translate(array_to_string(words[first:first + longest_term()], ''),
                                      '123456789', '000000000'), '0', 1) END)
        FROM (SELECT words, generate_series(1, cardinality(words))
              FROM (SELECT string_to_array(string_to_table(key, '  '), ' ')) field (words))
             word (words, first)));

-- A longer word is sought by its start, and what that finds must be checked. Codes often share their
-- start, so they are sought by their end too.
CREATE OR REPLACE FUNCTION search_query(station integer, words text) RETURNS tsquery
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN (SELECT string_agg(DISTINCT '''' || regexp_replace(search_term(station, part),
                                                              '[''\\]', '\\\&', 'g') || ''':*',
                              ' & ')::tsquery
            FROM unnest(search_words(words)) word,
                 unnest(ARRAY[word, CASE WHEN is_code(word) THEN right(word, longest_term())
                                         ELSE word END]) part);

CREATE FUNCTION has_long_word(words text) RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN EXISTS (SELECT FROM unnest(search_words(words)) word WHERE length(word) > longest_term());

-- Runs as the owner because @@ is not leakproof. The terms name the caller's station.
CREATE OR REPLACE FUNCTION search_subscribers(words text) RETURNS SETOF subscribers
    LANGUAGE sql STABLE SECURITY DEFINER SET enable_seqscan = off SET enable_bitmapscan = on
BEGIN ATOMIC
    SELECT * FROM subscribers
    WHERE search_terms(station, subscriber_key(name, phone, account_number))
          @@ (SELECT search_query(current_station(), words))
      AND (NOT (SELECT has_long_word(words))
           OR subscriber_key(name, phone, account_number)
              ~ ALL ((SELECT search_expressions(words))::text[]))
    UNION ALL
    SELECT * FROM subscribers
    WHERE search_terms(station, subscriber_key(name, phone, account_number))
          @@ (SELECT search_query(current_station(), right(phone_digits(words), 7)))
      AND same_phone(phone_digits(phone), phone_digits(words))
    UNION ALL
    SELECT owner.* FROM meters,
        LATERAL (SELECT * FROM subscribers
                 WHERE station = meters.station AND id = meters.subscriber_id LIMIT 1) owner
    WHERE search_terms(meters.station, serial_key(serial))
          @@ (SELECT search_query(current_station(), words))
      AND (NOT (SELECT has_long_word(words))
           OR serial_key(serial) LIKE ALL ((SELECT search_patterns(words))::text[]));
END;

-- Made anew, and not reindexed, so that every open session forgets the old expressions.
DROP INDEX subscribers_search, meters_search;
CREATE INDEX subscribers_search ON subscribers
    USING gin (search_terms(station, subscriber_key(name, phone, account_number)))
    WITH (gin_pending_list_limit = 256);
CREATE INDEX meters_search ON meters USING gin (search_terms(station, serial_key(serial)))
    WITH (gin_pending_list_limit = 256);
ALTER INDEX subscribers_search ALTER 1 SET STATISTICS 0;
ALTER INDEX meters_search ALTER 1 SET STATISTICS 0;

-- Time zones -------------------------------------------------------------------------------------

-- A name for the same zone that PostgreSQL, GLib and browsers all read alike. PostgreSQL takes EET
-- and its like for abbreviations, which have no summer time; each becomes the place that the tz
-- database links it to. `localtime` is another zone on each host, and browsers know no `posix/`.
CREATE FUNCTION portable_zone(zone text) RETURNS text LANGUAGE sql STABLE
RETURN CASE regexp_replace(zone, '^posix/', '')
    WHEN 'CET' THEN 'Europe/Brussels' WHEN 'MET' THEN 'Europe/Brussels'
    WHEN 'EET' THEN 'Europe/Athens' WHEN 'WET' THEN 'Europe/Lisbon'
    WHEN 'EST' THEN 'America/Panama' WHEN 'MST' THEN 'America/Phoenix'
    WHEN 'HST' THEN 'Pacific/Honolulu'
    WHEN 'posixrules' THEN 'America/New_York' WHEN 'Factory' THEN 'UTC'
    WHEN 'localtime' THEN coalesce((
        SELECT name FROM pg_timezone_names
        WHERE (name = 'UTC' OR name ~ '^[A-Z].*/')
          AND NOT EXISTS (SELECT FROM generate_series(timestamptz '2000-01-01Z', '2037-01-01Z',
                                                      '7 days') moment
                          WHERE moment AT TIME ZONE name <> moment AT TIME ZONE zone)
        ORDER BY name <> 'UTC', name LIMIT 1), 'UTC')
    ELSE regexp_replace(zone, '^posix/', '') END;

UPDATE stations SET timezone = portable_zone(timezone) WHERE timezone <> portable_zone(timezone);

-- A trigger, so that it holds for a founding that is replayed and for the release's own `sanad`.
CREATE FUNCTION store_portable_zone() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.timezone := portable_zone(NEW.timezone);
    RETURN NEW;
END $$;

CREATE TRIGGER portable_zone BEFORE INSERT ON stations
    FOR EACH ROW EXECUTE FUNCTION store_portable_zone();
