/* A read on its way through a pool. Embed this first in the read's own struct, in the exchange's
 * arena. */
#pragma once

#include "ingress/http/exchange.h"
#include "service/pool.h"

/* A query with a `file_name` is a download: it is run and rendered again for each page, while
 * `unfinished`. */
struct download {
    const char *file_name, *media_type;
    bool unfinished;
    struct stream *stream; /* once the first page is ready */
};

struct bound {
    bool given;
    int64_t at;
};

struct query {
    struct job job;
    struct exchange *exchange;
    bool slow;
    /* Both run on the pool's thread. The results in `db` start at place 1, after the SQL that sets
     * the station. */
    void (*queue_sql)(struct query *query, struct db *db);
    enum problem (*render)(struct query *query, const struct db *db, GString *body);
    const char *encoding; /* of the body that `render` writes, if it is not plain */
    struct download download;

    struct bound from, until;
    int64_t queued_at;
    GString *body;
    enum problem problem;
    bool failed;
    struct db_fault fault;
};

/* Gives `take` each parameter of the URL, decoded. False at the first complaint. */
bool query_take_parameters(struct query *query,
                           bool (*take)(struct query *query, const char *name, char *text,
                                        struct complaint *complaint),
                           struct complaint *complaint);

/* For each parameter that is a time. Refuses a span that runs backwards, whose empty report would
 * look like an answer. */
bool query_note_time(struct query *query, const char *name, int64_t at,
                     struct complaint *complaint);

/* Ends the exchange, now or later. */
void query_run(struct query *query);
