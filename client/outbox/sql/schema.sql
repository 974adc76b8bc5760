-- Version 1 of the file, which schema_2.sql continues.
-- Ids are in lower case. Times are milliseconds since 1970, by the phone's clock.
PRAGMA user_version = 1;

-- One row.
CREATE TABLE phone (
    token_digest TEXT,
    member       TEXT,
    station      TEXT,
    utc_offset   INTEGER NOT NULL DEFAULT 0,

    cursor       TEXT,
    pages        INTEGER NOT NULL DEFAULT 0, -- stored so far
    first_page   INTEGER NOT NULL DEFAULT 0, -- of the latest snapshot
    complete     INTEGER NOT NULL DEFAULT 0, -- whether that snapshot has caught up
    caught_up_at INTEGER,

    batch_limit  INTEGER,                    -- once something on the way has answered 413
    halvings     INTEGER NOT NULL DEFAULT 0, -- of batches and pages, for a poor link
    failures     INTEGER NOT NULL DEFAULT 0, -- rounds in a row
    ended_at     INTEGER NOT NULL DEFAULT 0, -- the last round
    wait_ms      INTEGER NOT NULL DEFAULT 0,
    demanded_ms  INTEGER NOT NULL DEFAULT 0, -- the part of the wait that is Retry-After
    report       TEXT
);
INSERT INTO phone DEFAULT VALUES;

-- The outbox ---------------------------------------------------------------------------------------

CREATE TABLE operations (
    position      INTEGER PRIMARY KEY,
    key           TEXT NOT NULL UNIQUE,
    stage         INTEGER NOT NULL, -- 0 goes before 1
    subscriber_id TEXT,             -- null if there is none, or the phone cannot tell
    target        TEXT,             -- the id in the path, or a reading's meter
    state         TEXT NOT NULL DEFAULT 'pending'
                  CHECK (state IN ('pending', 'applied', 'blocked', 'held', 'dismissed')),
    import_digest TEXT,             -- of the item as it came, since a correction may rewrite it
    imported      INTEGER AS (import_digest IS NOT NULL),
    attempts      INTEGER NOT NULL DEFAULT 0,
    in_copy       INTEGER NOT NULL DEFAULT 0, -- the copy of its account includes it
    saved_at      INTEGER NOT NULL,
    settled_at    INTEGER,
    status        INTEGER,
    corrected_by  TEXT,
    path          TEXT NOT NULL,
    body          TEXT NOT NULL,
    answer        TEXT
);
CREATE INDEX operations_by_state ON operations (state, stage);
CREATE INDEX operations_outside_copy ON operations (subscriber_id) WHERE in_copy = 0;
CREATE INDEX operations_freeing_names ON operations (state)
    WHERE path GLOB '/v1/meters/*' OR path GLOB '/v1/subscribers/*';

-- An operation waits until each of its parents is applied.
CREATE TABLE needs (
    child  TEXT NOT NULL REFERENCES operations (key) ON DELETE CASCADE,
    parent TEXT NOT NULL,
    PRIMARY KEY (child, parent)
) WITHOUT ROWID;
CREATE INDEX needs_by_parent ON needs (parent);

CREATE TRIGGER release_children AFTER UPDATE OF state ON operations WHEN NEW.state = 'applied'
BEGIN
    DELETE FROM needs WHERE parent = NEW.key;
END;

CREATE VIEW shown_operations AS
SELECT position, key, state, json_object(
    'key', key, 'position', position, 'state', state, 'path', path, 'body', json(body),
    'subscriber_id', subscriber_id, 'attempts', attempts,
    'saved_at', strftime('%Y-%m-%dT%H:%M:%SZ', saved_at / 1000, 'unixepoch'),
    'waits_for', (SELECT json_group_array(parent) FROM needs WHERE child = operations.key),
    'status', status, 'answer', json(answer), 'corrected_by', corrected_by) AS shown
FROM operations;

-- The copy -----------------------------------------------------------------------------------------

-- `item` is as the feed sent it, and `page` the page that brought it.
CREATE TABLE accounts (
    place INTEGER PRIMARY KEY,
    id    TEXT NOT NULL UNIQUE,
    page  INTEGER NOT NULL,
    item  TEXT NOT NULL
);

CREATE TABLE tariffs (
    id            TEXT NOT NULL PRIMARY KEY,
    page          INTEGER NOT NULL,
    subscriber_id TEXT,
    event         INTEGER,
    tariff        TEXT
);
CREATE INDEX tariffs_by_owner ON tariffs (subscriber_id);

-- Kept apart from the accounts so that a search reads little, and in their order of arrival so that
-- a page of the feed changes few pages of the file.
CREATE TABLE names (
    place INTEGER PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    words TEXT NOT NULL,
    phone TEXT, -- its phone_digits
    id    TEXT NOT NULL
);

-- Whose each meter and current invoice is.
CREATE TABLE owners (
    id            TEXT PRIMARY KEY,
    subscriber_id TEXT NOT NULL
) WITHOUT ROWID;

-- A page's items are inserted here. Kinds that this release does not know fall through. An
-- account's parts come beside it, so that it is parsed once. Its trigger is in schema_2.sql.
CREATE VIEW feed (type, id, item, page, subscriber, meters, invoices) AS
SELECT NULL, NULL, NULL, NULL, NULL, NULL, NULL WHERE false;

CREATE TRIGGER store_tariff INSTEAD OF INSERT ON feed WHEN NEW.type = 'tariff'
BEGIN
    INSERT OR REPLACE INTO tariffs
    VALUES (NEW.id, NEW.page, NEW.item ->> '$.tariff.subscriber_id', NEW.item ->> 'event',
            NEW.item -> 'tariff');
END;
