/* A command that was committed, and that the database no longer has as it was. */
#pragma once

#include "books/tables.h"
#include "worker/task.h"

struct lost_command {
    struct row_key key; /* with the station's number as Kafka has it */

    /* From its replies, which may be lost too. */
    const Sanad__Reply *reply; /* the first, which its client got; or NULL */
    int64_t replied_at;
    int64_t turn, turn_given_at; /* its place in the station's commit order, or 0 */

    const Sanad__Command *command; /* NULL if Kafka no longer holds it */
    struct id station_id;
    bool by_operator;
    bool still_queued;      /* and unanswered, so perhaps never applied */
    int64_t source;         /* its record's topic and partition */
    int64_t sent_at, place; /* its record's time, and how many were read before it */
};

/* Sorts one station's lost commands into the order of their commits. A turn is a commit's number
 * within its station, and these followed `last_turn`. Commands with no known turn fill the gaps, in
 * the order in which they were sent. Any left over come last or, if still queued, are removed.
 * Gives how many gaps remain. Pure. */
int64_t sort_by_commit(GPtrArray *losses, int64_t last_turn);
