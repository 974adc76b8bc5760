/* Applies one station's lost commands again, through the workers' own rules. Each batch commits
 * with its receipts, so a replay that is cut short is simply run again. */
#pragma once

#include "cli/lost_commands.h"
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

/* Gives a struct replay for each station that has lost something. Commands whose station is unknown
 * are grouped under the nil id. */
GPtrArray *replays_plan(struct db *db, const struct lost_commands *losses);
/* Counts the differences. Exits if the database fails. */
void replay_run(struct db *db, struct replay *replay, struct reply_log *reply_log);
