/* How a worker notices that the database has gone back in time: it remembers its latest receipts,
 * and each transaction first looks for them. They are stored with its Kafka offsets too, for the
 * partition's next owner. Commits are lost from the end, so the latest stand for all. */
#pragma once

#include "db/db.h"
#include "worker/task.h"

struct witness {
    int64_t epoch; /* of the database, when it had this receipt; a recovery since excuses it */
    int64_t station;
    struct id key;
    bool only_seen; /* found stored, so it may be older than the others */
};

/* What one batch knew when it began, and what it found. */
struct witness_check {
    const struct witness *witnesses;
    size_t count;
    int64_t epoch;
    bool rewound;
};

/* A GArray of struct witness. */
GArray *witnesses_new(void);
/* Takes in the outcomes of a batch that has ended. */
void witnesses_learn(GArray *witnesses, const struct witness_check *witness_check,
                     struct task *const *tasks, size_t count);

/* As the metadata of an offset. The caller frees it. */
char *witnesses_text(const GArray *witnesses);
/* Adds those that the text names, and ignores anything else in it. */
void witnesses_inherit(GArray *witnesses, const char *text);

/* Queues a statement that takes their epochs, stations and keys. */
size_t witnesses_queue(struct db *db, const char *sql, const struct witness *witnesses,
                       size_t count);

/* Looks for the witnesses. If one is missing, the commit tells every other service. */
size_t witness_check_queue(const struct witness_check *witness_check, struct db *db);
void witness_check_take(struct witness_check *witness_check, const PGresult *result);
