/* A command that was committed, and that the database no longer has as it was. */
#pragma once

#include "books/tables.h"
#include "worker/task.h"

struct loss {
    struct row_key key; /* with the station's number as Kafka has it */

    /* From its replies, which may be lost too. */
    const Sanad__Reply *reply; /* the first, which its sender heard; or NULL */
    int64_t replied_at;
    int64_t turn, turn_given_at; /* the latest, since a recovery may have moved it; or 0 */

    const Sanad__Command *command; /* NULL if Kafka no longer holds it */
    struct id station_id;
    bool by_operator;
    bool still_queued;      /* and unanswered, so perhaps never applied */
    int64_t source;         /* its record's topic and partition */
    int64_t sent_at, place; /* its record's time, and how many were read before it */
};

/* Sorts one station's losses into the order of their commits, which followed `last_turn`. Those
 * whose turn is unknown take the turns that nobody claims, in the order in which they were sent.
 * Any left over come last or, if still queued, are removed. Gives how many turns stayed empty.
 * Pure. */
int64_t sort_by_commit(GPtrArray *losses, int64_t last_turn);
