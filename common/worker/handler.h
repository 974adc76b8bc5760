/* What a worker supplies for each of its commands, in a table indexed by the command's kind. */
#pragma once

#include "books/decision.h"
#include "db/db.h"

struct handler {
    enum problem (*decide)(struct decision *decision);
    /* Optional: peeks at the rows that `decide` will ask for first, which saves a round trip. */
    void (*prefetch)(struct books *books, int64_t station, const Sanad__Command *command);
    /* It is large, so it runs by itself, on a connection that no other batch waits for. */
    bool alone;
    /* Optional: queues work too large for memory, after the books of an applied command are saved.
     * Such a command runs alone too, with a long timeout. */
    void (*bulk)(struct db *db, int64_t station, const Sanad__Command *command);
};

static inline bool handler_runs_alone(const struct handler *handler)
{
    return handler->alone || handler->bulk != NULL;
}
