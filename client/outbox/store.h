/* The SQLite file. A statement is one of sql/, and answers with one value: JSON, or nothing. */
#pragma once

#include "outbox/handle.h"

/* A parameter. Text is borrowed, and NULL is SQL's NULL. */
struct argument {
    bool is_number;
    const char *text;
    int64_t number;
};

#define TEXT(value) ((struct argument){.text = (value)})
#define NUMBER(value) ((struct argument){.is_number = true, .number = (value)})

void store_open(sanad_outbox *outbox, const char *file);
void store_close(sanad_outbox *outbox);

/* The caller frees the answer. NULL if there is none, or the call has failed. */
json_t *store_ask(sanad_outbox *outbox, const char *sql, const struct argument *arguments,
                  size_t count);

#define STORE_ASK(outbox, sql, ...)                                \
    store_ask(outbox, sql, (const struct argument[]){__VA_ARGS__}, \
              sizeof((const struct argument[]){__VA_ARGS__}) / sizeof(struct argument))
#define STORE_RUN(...) json_decref(STORE_ASK(__VA_ARGS__))

/* A statement without parameters. */
void store_run(sanad_outbox *outbox, const char *sql);

/* No transaction stays open while the network is used. */
void store_begin_reading(sanad_outbox *outbox);
void store_begin_writing(sanad_outbox *outbox);
/* Commits durably, or rolls back if the call has failed. Returns the call's result. */
int32_t store_end(sanad_outbox *outbox);
