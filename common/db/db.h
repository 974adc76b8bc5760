/* One connection to PostgreSQL, used as a pipeline: queue any number of statements, then exchange
 * them in one round trip. It connects when first needed and again after any loss. Calls block, up
 * to their deadline, so a connection lives on a thread of its own (service/pool.h). */
#pragma once

#include "db/values.h"

enum db_fault_kind {
    DB_PASSING,    /* back off and try again; after a COMMIT the outcome is unknown */
    DB_LOCKED,     /* lock_timeout ran out */
    DB_TIMED_OUT,  /* a smaller statement may pass; after a COMMIT the outcome is unknown */
    DB_BAD_DATA,   /* the same statement would fail again */
    DB_DAMAGED,    /* the server broke on what it read, as on a corrupt page */
    DB_DEPLOYMENT, /* wrong schema, grants or database: an operator must act */
};

struct db_fault {
    enum db_fault_kind kind;
    char sqlstate[6];
    char constraint[64];
    char message[256]; /* without the row's values, which may be personal */
};

enum db_access {
    DB_READ_WRITE, /* without a server that takes writes, every exchange fails as DB_PASSING */
    DB_READ_ONLY,  /* uses such a server if there is one, and meanwhile any other */
};

struct db_options {
    const char *url;
    const char *application;
    const char *settings; /* for the session, as "name=value name=value" */
    bool any_schema;      /* otherwise a schema older than this release is a fault */
    enum db_access access;
};

struct db;

/* Borrows the options' texts. */
struct db *db_new(struct db_options options);
void db_free(struct db *db);

typedef struct db Db;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Db, db_free)

/* Returns the statement's place for db_result. Each text is prepared once for each connection, and
 * the parameters are copied. A failure shows at the exchange. */
size_t db_queue(struct db *db, const char *sql, const struct db_param *params, size_t count);

#define DB_QUEUE(db, sql, ...)                                \
    db_queue(db, sql, (const struct db_param[]){__VA_ARGS__}, \
             sizeof((const struct db_param[]){__VA_ARGS__}) / sizeof(struct db_param))

/* Statements that are not inside BEGIN form one transaction. On failure, whatever transaction was
 * open is over, and db_fault says why. */
G_GNUC_WARN_UNUSED_RESULT bool db_exchange(struct db *db, int64_t timeout);

/* Runs a text of several statements, with no deadline. */
G_GNUC_WARN_UNUSED_RESULT bool db_run_script(struct db *db, const char *sql);

/* In binary. Valid until the next statement is queued. */
const PGresult *db_result(const struct db *db, size_t place);
const struct db_fault *db_fault(const struct db *db);
/* Between exchanges: whether the last one left a transaction open. */
bool db_in_transaction(const struct db *db);
