-- A page of the feed changes hundreds of scattered index pages. Small pages make that cheaper and
-- pack the accounts better; the rest lets each be written once, and checkpointed seldom.
PRAGMA page_size = 2048;
PRAGMA temp_store = MEMORY;
PRAGMA wal_autocheckpoint = 8000;
PRAGMA journal_size_limit = 1048576; -- once checkpointed, the log gives its space back

-- A saved operation is cash in someone's pocket, so every commit reaches the disk.
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA fullfsync = ON;
PRAGMA foreign_keys = ON;
