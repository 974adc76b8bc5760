-- The books. The rules live in the workers; the schema refuses what must never happen.
--
-- Money is in the currency's minor unit; readings, multipliers and block limits are thousandths;
-- consumption is in millionths of a kWh and prices in millionths of the major unit.
-- Every key starts with `station`, the station's number. A column `event` is the number of the
-- event that made the row, and so its place in a list; `entry` is its entry in the ledger.
-- Columns are ordered so that alignment wastes no bytes.
-- The tables that every payment touches have no foreign keys or row triggers, which would nearly
-- double the cost of an insert; `sanad verify` checks those links instead.

CREATE TYPE member_role AS ENUM ('manager', 'collector');
CREATE TYPE device_state AS ENUM ('pending', 'approved', 'revoked');
CREATE TYPE billing_cycle AS ENUM ('month', '15-days', '10-days');
CREATE TYPE payment_method AS ENUM ('cash', 'transfer');
CREATE TYPE adjustment_kind AS ENUM ('discount', 'write_off', 'fee');
CREATE TYPE resolution AS ENUM ('posted', 'dismissed', 'replaced', 'settled');
CREATE TYPE account AS ENUM (
    'receivable',     -- one for each subscriber
    'cash',           -- one for each member
    'clearing',       -- one for each provider
    'till', 'revenue', 'discounts', 'write_offs', 'opening_equity',
    'carried_forward' -- holds a balance for the instant between two periods
);
-- Text, because row-level security keeps enum comparisons from using an index.
CREATE DOMAIN entry_kind AS text COLLATE "C";
CREATE TYPE event_type AS ENUM (
    'tariff.saved',
    'subscriber.added', 'subscriber.edited', 'subscriber.archived', 'subscriber.restored',
    'meter.added', 'meter.removed',
    'invoice.issued', 'invoice.voided',
    'payment.received', 'payment.reversed',
    'adjustment.posted', 'adjustment.reversed',
    'provider_account.saved', 'provider_payment.received', 'provider_payment.processing',
    'provider_payment.unknown', 'provider_payment.escalated', 'provider_payment.succeeded',
    'provider_payment.failed', 'provider_payment.refunded', 'provider_refund.requested',
    'provider_refund.failed', 'statement.received',
    'handover.recorded', 'period.closed',
    'operation.refused', 'review.resolved',
    'sms.configured', 'reminder.requested', 'reminder.queued', 'webhook.added', 'webhook.changed',
    'member.added', 'member.edited',
    'device.enrolled', 'device.approved', 'device.revoked'
);

-- The currency, time zone and cycle never change. The rest moves under the station's lock.
CREATE TABLE stations (
    station         integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id              uuid NOT NULL UNIQUE,
    name            text NOT NULL,
    currency        text NOT NULL,
    currency_digits smallint NOT NULL,
    timezone        text NOT NULL,
    country         text NOT NULL,
    cycle           billing_cycle NOT NULL,
    last_event      bigint NOT NULL DEFAULT 0,
    last_entry      bigint NOT NULL DEFAULT 0,
    last_invoice    bigint NOT NULL DEFAULT 0,
    last_turn       bigint NOT NULL DEFAULT 0, -- counts its receipts, for `sanad recover`
    last_tariff_id  uuid,
    closed_until    timestamptz,
    created_at      timestamptz NOT NULL DEFAULT now()
) WITH (fillfactor = 50);

CREATE TABLE members (
    station integer NOT NULL REFERENCES stations,
    id      uuid NOT NULL,
    event   bigint NOT NULL,
    name    text NOT NULL,
    role    member_role NOT NULL,
    cash    bigint NOT NULL, -- the balance of this member's cash account
    PRIMARY KEY (station, id)
) WITH (fillfactor = 50);

CREATE TABLE devices (
    station    integer NOT NULL,
    id         uuid NOT NULL,
    event      bigint NOT NULL,
    member_id  uuid NOT NULL,
    name       text,
    token_hash bytea NOT NULL UNIQUE, -- across stations: the token alone finds the station
    state      device_state NOT NULL,
    revoked_at timestamptz,
    PRIMARY KEY (station, id),
    FOREIGN KEY (station, member_id) REFERENCES members,
    CONSTRAINT devices_check CHECK ((state = 'revoked') = (revoked_at IS NOT NULL))
);

-- One row for each idempotency key, written with its effects and kept for ever.
CREATE TABLE receipts (
    arrived_at  timestamptz NOT NULL,
    station     integer NOT NULL,
    status      smallint NOT NULL,
    id          uuid NOT NULL,
    member_id   uuid, -- null for an operator at the command line, and for a provider's evidence
    operation   text NOT NULL,
    fingerprint bytea NOT NULL,
    code        text, -- a refusal's
    answer      bytea NOT NULL, -- a message of proto/answers.proto
    PRIMARY KEY (station, id)
);

-- Half of each page stays free, here and in `meters`: a round of readings changes a whole page's rows
-- in one transaction, and a row that had to move would be indexed again, search terms and all.
CREATE TABLE subscribers (
    station            integer NOT NULL,
    archived           boolean NOT NULL,
    event              bigint NOT NULL,
    opening_balance    bigint NOT NULL,
    balance            bigint NOT NULL,
    id                 uuid NOT NULL,
    -- The heads of three chains, newest first, through each row's `previous_id`.
    last_invoice_id    uuid,
    last_adjustment_id uuid,
    last_tariff_id     uuid,
    account_digest     uuid, -- of the account number without case or spaces
    name               text NOT NULL,
    phone              text,
    account_number     text,
    PRIMARY KEY (station, id)
) WITH (fillfactor = 45);
CREATE UNIQUE INDEX subscribers_account_number_key ON subscribers (station, account_digest)
    WHERE account_digest IS NOT NULL;

-- Block n costs prices[n] and ends at limits[n]; the last has no end. A flat tariff is one block.
CREATE TABLE tariffs (
    station         integer NOT NULL,
    id              uuid NOT NULL,
    event           bigint NOT NULL,
    subscriber_id   uuid, -- null for the station's own
    previous_id     uuid,
    member_id       uuid NOT NULL,
    prices          bigint[] NOT NULL,
    limits          bigint[] NOT NULL,
    fixed_fee       bigint,
    effective_from  timestamptz NOT NULL,
    effective_until timestamptz, -- exclusive
    latest_from     timestamptz NOT NULL, -- the latest start of this one and those before it
    PRIMARY KEY (station, id),
    FOREIGN KEY (station, subscriber_id) REFERENCES subscribers,
    CONSTRAINT tariffs_check CHECK (cardinality(prices) = cardinality(limits) + 1
                                    AND fixed_fee >= 0 AND effective_until > effective_from)
);
CREATE INDEX tariffs_by_owner ON tariffs (station, subscriber_id, event);

CREATE TABLE meters (
    station         integer NOT NULL,
    digits          smallint,
    in_service      boolean NOT NULL,
    event           bigint NOT NULL,
    multiplier      bigint NOT NULL,
    initial_reading bigint NOT NULL,
    reading         bigint NOT NULL, -- as last billed
    unbilled        bigint NOT NULL, -- consumption left by the meters that this one replaced
    final_reading   bigint,          -- when it was replaced
    uncovered       bigint NOT NULL DEFAULT 0, -- since then: its own share of its successor's `unbilled`
    -- The tally of `last_invoice_id`, or zeros, so that the next reading need not load it.
    tally_consumption  bigint NOT NULL DEFAULT 0,
    tally_cycle        integer NOT NULL DEFAULT 0,
    tally_latest_cycle integer NOT NULL DEFAULT 0,
    tally_fee_charged  boolean NOT NULL DEFAULT false,
    id              uuid NOT NULL,
    subscriber_id   uuid NOT NULL,
    first_meter_id  uuid NOT NULL,   -- itself, or the first of the meters that it follows
    replaced_by     uuid,
    last_invoice_id uuid,            -- the newest live invoice of itself and those before it
    serial_digest   uuid NOT NULL,
    serial          text NOT NULL,
    PRIMARY KEY (station, id),
    FOREIGN KEY (station, subscriber_id) REFERENCES subscribers,
    CONSTRAINT meters_check CHECK (reading >= 0 AND unbilled >= 0 AND multiplier > 0)
) WITH (fillfactor = 45);
CREATE UNIQUE INDEX meters_serial_key ON meters (station, serial_digest) WHERE in_service;
CREATE INDEX meters_by_subscriber ON meters (station, subscriber_id);

-- The dates of a document are those of its entry.
CREATE TABLE invoices (
    station           integer NOT NULL,
    number            bigint NOT NULL,
    entry             bigint NOT NULL,
    first_entry       bigint NOT NULL, -- its own, or that of the invoice it began as
    previous_reading  bigint NOT NULL,
    reading           bigint NOT NULL,
    consumption       bigint NOT NULL,
    inherited         bigint NOT NULL, -- the part of `consumption` that replaced meters left
    fee               bigint NOT NULL, -- the part of `amount` that is the fixed fee
    amount            bigint NOT NULL,
    arrears           bigint NOT NULL,
    cycle_fee         bigint NOT NULL, -- the fixed fee in force, charged here or not
    own_price         bigint,          -- the phone's price, where there was no tariff
    read_at           timestamptz NOT NULL,
    -- Its billing cycle, as the first day's YYYYMMDD, and what it and the meter's live invoices
    -- before it have used of that. A late reading's cycle is not the latest among them.
    tally_consumption  bigint NOT NULL,
    tally_cycle        integer NOT NULL,
    tally_latest_cycle integer NOT NULL,
    tally_fee_charged  boolean NOT NULL,
    id                uuid NOT NULL,
    subscriber_id     uuid NOT NULL,
    meter_id          uuid NOT NULL,
    member_id         uuid NOT NULL,
    tariff_id         uuid,
    previous_id       uuid, -- the subscriber's invoice before this one, live or not
    meter_previous_id uuid, -- the meter's live invoice before this one
    corrects          uuid,
    reversal_id       uuid, -- its void; null while it is live
    lines             json NOT NULL, -- as the API shows them
    PRIMARY KEY (station, id),
    UNIQUE (station, number),
    CONSTRAINT invoices_check CHECK (consumption >= 0 AND amount >= 0)
);

CREATE TABLE payments (
    station            integer NOT NULL,
    method             payment_method NOT NULL,
    entry              bigint NOT NULL,
    amount             bigint NOT NULL,
    received_at        timestamptz NOT NULL,
    voucher_number     bigint,
    id                 uuid NOT NULL,
    subscriber_id      uuid NOT NULL,
    member_id          uuid NOT NULL, -- who took it
    invoice_id         uuid,
    replaces           uuid, -- the refusal that it settles
    reversal_id        uuid,
    reference_digest   uuid, -- of the provider and its reference, without case or spaces
    provider           text,
    provider_reference text,
    PRIMARY KEY (station, id),
    CONSTRAINT payments_check CHECK (amount > 0)
);
CREATE UNIQUE INDEX payments_reference_key ON payments (station, reference_digest)
    WHERE reference_digest IS NOT NULL AND reversal_id IS NULL;
CREATE UNIQUE INDEX payments_replaces_key ON payments (station, replaces)
    WHERE replaces IS NOT NULL;

CREATE TABLE adjustments (
    station       integer NOT NULL,
    kind          adjustment_kind NOT NULL,
    entry         bigint NOT NULL,
    amount        bigint NOT NULL,
    occurred_at   timestamptz NOT NULL,
    id            uuid NOT NULL,
    subscriber_id uuid NOT NULL,
    member_id     uuid NOT NULL,
    previous_id   uuid,
    reversal_id   uuid,
    reason        text NOT NULL,
    PRIMARY KEY (station, id),
    CONSTRAINT adjustments_check CHECK (amount > 0)
);

-- The void of an invoice, or the reversal of a payment or an adjustment. A correction's void
-- shares its id with the new invoice.
CREATE TABLE reversals (
    station     integer NOT NULL,
    entry       bigint NOT NULL,
    id          uuid NOT NULL,
    document_id uuid NOT NULL,
    member_id   uuid NOT NULL,
    reason      text NOT NULL,
    PRIMARY KEY (station, id),
    UNIQUE (station, document_id)
);

CREATE TABLE handovers (
    station     integer NOT NULL,
    entry       bigint NOT NULL,
    amount      bigint NOT NULL,
    id          uuid NOT NULL,
    member_id   uuid NOT NULL, -- who gave it
    recorded_by uuid NOT NULL,
    PRIMARY KEY (station, id),
    CONSTRAINT handovers_check CHECK (amount > 0 AND member_id <> recorded_by)
);

CREATE TABLE periods (
    station   integer NOT NULL,
    id        uuid NOT NULL,
    member_id uuid NOT NULL,
    starts_at timestamptz, -- null for the first
    until     timestamptz NOT NULL,
    closed_at timestamptz NOT NULL,
    PRIMARY KEY (station, id),
    UNIQUE (station, until)
);

-- The review queue: every stored refusal, under its key, and whatever about a provider payment needs
-- a manager, as the operation 'provider.review'; an outcome that a recovery changed is a
-- 'recovery.review'. Refusals of one voucher, entered again with
-- `replaces`, share `first_id`. That first one heads their chain and says whether the voucher is in
-- the books; until it is, its cash counts once.
CREATE TABLE refusals (
    station        integer NOT NULL,
    id             uuid NOT NULL,
    event          bigint NOT NULL,
    first_id       uuid NOT NULL,
    previous_id    uuid,
    latest_id      uuid, -- on the first: the newest of the others
    payment_id     uuid, -- on the first
    member_id      uuid, -- null for a provider's notice
    operation      text NOT NULL,
    code           text NOT NULL,
    arrived_at     timestamptz NOT NULL,
    path           text,
    request        json NOT NULL,
    payment        bytea,  -- the TakePayment message, if it was one
    cash           bigint, -- its amount, if it was cash
    voucher_number bigint,
    resolution     resolution,
    resolution_id  uuid,   -- the key that resolved it
    resolved_by    uuid,
    resolved_at    timestamptz,
    reason         text,
    PRIMARY KEY (station, id)
);

-- Each entry moves one amount from one account to another, so the books balance by construction.
CREATE TABLE ledger (
    station       integer NOT NULL,
    debit         account NOT NULL,
    number        bigint NOT NULL, -- gapless, in posting order
    amount        bigint NOT NULL,
    balance       bigint,          -- the subscriber's, after this entry
    occurred_at   timestamptz NOT NULL,
    effective_at  timestamptz NOT NULL,
    reverses      bigint,
    credit        account NOT NULL,
    document_id   uuid NOT NULL,   -- the key of the operation that posted it
    subscriber_id uuid,
    member_id     uuid,            -- who took the money or wrote the document; a reversal repeats it
    kind          entry_kind NOT NULL,
    provider      text,            -- names the clearing account, without case or spaces
    PRIMARY KEY (station, number),
    CONSTRAINT ledger_check CHECK (
        amount >= 0 AND debit <> credit AND effective_at >= occurred_at
        AND (subscriber_id IS NOT NULL) = ('receivable' IN (debit, credit))
        AND (subscriber_id IS NULL) = (balance IS NULL)
        AND kind = ANY ('{opening_balance, invoice, void, payment, reversal, discount, write_off,
                          fee, adjustment_reversal, handover, closing, opening}'))
);
CREATE UNIQUE INDEX ledger_reverses_key ON ledger (station, reverses) WHERE reverses IS NOT NULL;
CREATE INDEX ledger_by_subscriber ON ledger (station, subscriber_id, number);
CREATE INDEX ledger_by_date ON ledger (station, kind, effective_at, number);

-- Numbered under the station's lock, so in commit order: a cursor can never skip one.
CREATE TABLE events (
    station       integer NOT NULL,
    type          event_type NOT NULL,
    number        bigint NOT NULL,
    recorded_at   timestamptz NOT NULL,
    subject_id    uuid NOT NULL,
    subscriber_id uuid,
    -- The SMS that tells of it, if there is one.
    amount        bigint,
    balance       bigint,
    recipient     text, -- the subscriber's phone, as it was written
    PRIMARY KEY (station, number)
);

-- The SMS outbox. A message shares its event's row, which saves a write and an index, and keeps it
-- unique by source, template and recipient, since an event happens once to its source.
CREATE VIEW sms WITH (security_invoker) AS
SELECT station, type AS template, number AS event, amount, balance, subject_id AS source_id,
       subscriber_id, recipient
FROM events WHERE recipient IS NOT NULL;

-- One row. `needed` holds the services back from when a worker finds commits missing until
-- `sanad recover` has replayed them. That begins a new `epoch`, which is a time in microseconds.
CREATE TABLE recovery AS
SELECT false AS needed, (extract(epoch FROM now()) * 1000000)::bigint AS epoch;

-- How far each relay ('sms', 'events') has published each station's log.
CREATE TABLE relay_cursors (
    station      integer NOT NULL REFERENCES stations,
    relay        text NOT NULL,
    position     bigint NOT NULL DEFAULT 0,
    leased_until timestamptz NOT NULL DEFAULT '-infinity',
    PRIMARY KEY (station, relay)
) WITH (fillfactor = 50);
