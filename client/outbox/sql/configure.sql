-- A page of the feed changes hundreds of scattered index pages. Small pages make that cheaper and
-- pack the accounts better; the rest lets each be written once, with readers locked out only then.
PRAGMA page_size = 1024;
PRAGMA temp_store = MEMORY;
PRAGMA cache_spill = 8000;

-- A saved operation is cash in someone's pocket, so every commit reaches the disk.
PRAGMA synchronous = FULL;
PRAGMA fullfsync = ON;
PRAGMA foreign_keys = ON;

-- Never WAL: with two handles, most SQLite versions before 3.51.3 can lose commits in that mode (the
-- WAL-reset bug). A file of 0.1.0 is in it, and this moves its log into the file.
PRAGMA journal_mode = PERSIST;
PRAGMA journal_size_limit = 1048576;
