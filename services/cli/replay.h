/* Applies one station's losses again, through the workers' own rules. Each batch commits with its
 * receipts, so a replay that is cut short is simply run again. */
#pragma once

#include "cli/losses.h"
#include "cli/reply_log.h"

struct tally {
    int64_t commands, refusals, differences, beyond_recovery;
};

struct replay {
    struct run run;
    bool exists;
    const Sanad__Founding *founding; /* or NULL */
    GPtrArray *losses;               /* in the order of their commits */
    struct tally tally;
};

/* Gives a struct replay for each station that has lost something. Losses whose station
 * cannot be told have the nil one. */
GPtrArray *replays_plan(struct db *db, const struct losses *losses);
/* Counts the differences. Exits if the database fails. */
void replay_run(struct db *db, struct replay *replay, struct reply_log *reply_log);
