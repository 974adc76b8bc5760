-- A message's id, template and state, and the hours in which none is sent.

-- A message's id. Gateways drop repeats by it, so it must never change.
CREATE OR REPLACE FUNCTION sms_id(m sms) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE m.template
    WHEN 'payment.received' THEN 'payment:' || m.source_id::text || ':received:v1'
    WHEN 'payment.reversed' THEN 'payment:' || m.source_id::text || ':reversed:v1'
    WHEN 'invoice.issued' THEN 'invoice:' || m.source_id::text || ':issued:v1'
    WHEN 'invoice.voided' THEN 'invoice:' || m.source_id::text || ':voided:v1'
    WHEN 'reminder.queued'
        THEN 'reminder:' || m.source_id::text || ':' || m.subscriber_id::text || ':v1' END;

CREATE OR REPLACE FUNCTION occasion_of(template event_type) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE template WHEN 'payment.received' THEN 'payment' WHEN 'payment.reversed' THEN 'reversal'
                     WHEN 'invoice.issued' THEN 'invoice' WHEN 'invoice.voided' THEN 'void'
                     WHEN 'reminder.queued' THEN 'reminder' END;

CREATE OR REPLACE FUNCTION templates_in_force(of_station bigint)
    RETURNS TABLE (occasion sms_occasion, language sms_language, text text, is_default boolean)
    LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT usual.occasion, usual.language, coalesce(own.text, usual.text), own.text IS NULL
    FROM (VALUES
        ('invoice'::sms_occasion, 'ar'::sms_language,
                           '{station} - صدرت فاتورتك بمبلغ {amount} {currency} - {standing}'),
        ('void',     'ar', '{station} - أُلغيت فاتورتك بمبلغ {amount} {currency} - {standing}'),
        ('payment',  'ar', '{station} - استلمنا منك {amount} {currency} - {standing}'),
        ('reversal', 'ar', '{station} - أُلغي سندك بمبلغ {amount} {currency} - {standing}'),
        ('reminder', 'ar', '{station} - نذكّرك بسداد {amount} {currency}'),
        ('invoice',  'en', '{station}: your bill is {amount} {currency}. {standing}.'),
        ('void',     'en', '{station}: your bill of {amount} {currency} is cancelled. {standing}.'),
        ('payment',  'en', '{station}: we received {amount} {currency}. {standing}.'),
        ('reversal', 'en', '{station}: your payment of {amount} {currency} is reversed. {standing}.'),
        ('reminder', 'en', '{station}: a reminder that {amount} {currency} is due.')
    ) usual (occasion, language, text)
    LEFT JOIN sms_templates own ON own.station = of_station AND own.occasion = usual.occasion
                               AND own.language = usual.language;
END;

-- The quiet hours that `moment` is in, or else the next ones.
CREATE OR REPLACE FUNCTION quiet_hours(quiet_from time, quiet_until time, zone text, moment timestamptz)
    RETURNS TABLE (starts_at timestamptz, ends_at timestamptz) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT (last_day - (quiet_from > quiet_until)::integer + quiet_from) AT TIME ZONE zone,
           (last_day + quiet_until) AT TIME ZONE zone
    FROM (SELECT clock::date + (clock::time >= quiet_until)::integer AS last_day
          FROM timezone(zone, moment) clock) ending;
END;

-- In quiet hours the SMS relay stands still on purpose, so what waits is no backlog.
CREATE OR REPLACE FUNCTION relay_is_paused(relay text, s stations) RETURNS boolean
    LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF relay <> 'sms' THEN
        RETURN false;
    END IF;
    RETURN EXISTS (SELECT FROM message_settings m,
                               quiet_hours(m.quiet_from::time, m.quiet_until::time, s.timezone, now())
                   WHERE m.station = s.station AND starts_at <= now());
END $$;

CREATE OR REPLACE FUNCTION sms_state_text(m sms, stored sms_state) RETURNS text LANGUAGE sql STABLE
RETURN coalesce(stored::text, (SELECT CASE WHEN m.event > position THEN 'queued' ELSE 'published' END
                               FROM relay_cursors WHERE station = m.station AND relay = 'sms'));

CREATE OR REPLACE FUNCTION reminder_run_json(r reminder_runs, digits integer) RETURNS json
    LANGUAGE sql STABLE
RETURN (SELECT to_json(item) FROM (
    SELECT r.id, r.member_id, money_text(r.minimum_balance, digits) AS minimum_balance,
           time_text(r.requested_at) AS requested_at, r.debtors) item);
