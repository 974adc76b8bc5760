/* Finds what the database has lost, by looking up every key that Kafka retains. It changes nothing,
 * and is right on a running system too, since a reply or an offset is written only after its
 * commit. It reads only what the schema of 0.1.0 has. Memory grows with the losses and the commands
 * that are still queued. */
#pragma once

#include "cli/cli.h"
#include "cli/lost_command.h"
#include "db/db.h"

struct lost_commands {
    struct arena *arena;
    GHashTable *by_key;    /* struct lost_command */
    GHashTable *foundings; /* a station's id -> its Sanad__Founding */
    int32_t reply_partitions;
};

/* Looks only at the latest commits, so its time does not grow with the topics. */
bool commands_seem_lost(struct db *db);
struct lost_commands lost_commands_find(struct db *db);
void lost_commands_clear(struct lost_commands *losses);
