/* POST /v1/imports/...: a sheet is checked whole against the books, and only then sent to the
 * workers, as ordinary commands. Nothing is remembered between two requests: each works out afresh
 * what the books still lack, so an import may be repeated, resumed or corrected by anyone. */
#pragma once

#include "ingress/sheets/sheet_request.h"

/* One command to send. */
struct step {
    struct id key;
    Sanad__Command__BodyCase kind;
    unsigned place; /* in the plan */
    int row;
};

struct import {
    struct sheet_request request;
    const struct import_kind *kind;
    bool dry_run, allow_lookalikes;
    int64_t date; /* 0 unless given */

    void *plan; /* the kind's own */
    GArray *steps;
    size_t present; /* commands left out because the books have them */
    bool failed;
    struct db_fault fault;

    struct stream *progress;
    size_t sent, applied, refused;
};

struct import_kind {
    const struct layout *layout;
    /* These two run on the pool. `check` adds the steps, and is false if the database failed. */
    void *(*read)(struct import *import);
    bool (*check)(struct import *import, struct db *db);
    /* The caller frees what these two give. */
    json_t *(*body)(const struct import *import, const struct step *step);
    json_t *(*totals)(const struct import *import);
    void (*free)(void *plan);
};

extern const struct import_kind subscribers_import, readings_import;

/* The exchange's route is the kind. */
void serve_import(struct exchange *exchange);

/* For the kinds. */

/* Calls `check_some` on successive ranges of the places below `count`, until it fails. */
bool import_check_all(struct import *import, struct db *db, unsigned count,
                      bool (*check_some)(struct import *import, struct db *db, unsigned first,
                                         unsigned end));

/* The idempotency key for whatever `subject` and `detail` identify. If a refusal has used it,
 * row_keys in SQL derives the next. Keys are stored, so this must never change. */
struct id import_key(const struct import *import, struct id subject, const char *detail);

/* Runs a query whose parameters are arrays. NULL if it failed. */
const PGresult *import_query(const struct import *import, struct db *db, const char *sql,
                             const struct db_array *arrays, size_t count);

#define IMPORT_QUERY(import, db, sql, ...)                                \
    import_query(import, db, sql, (const struct db_array[]){__VA_ARGS__}, \
                 sizeof((const struct db_array[]){__VA_ARGS__}) / sizeof(struct db_array))

/* Declares such an array, which is freed with its scope. */
#define LOCAL_ARRAY(name, element)                         \
    g_autoptr(GString) name##_buffer = g_string_new(NULL); \
    struct db_array name = db_array_in(name##_buffer, element)

/* The nil id is added as NULL. */
static inline void add_id(struct db_array *array, struct id id)
{
    db_array_add(array, id_is_set(id) ? id.bytes : NULL, ID_BYTES);
}
