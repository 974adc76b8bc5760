/* Finds what the database has lost, by looking up every key that Kafka retains. It changes nothing,
 * and is right on a running system too, since a reply or an offset is written only after its
 * commit. It reads only what the schema of 0.1.0 has. Memory grows with the losses and the commands
 * that are still queued. */
#pragma once

#include "cli/cli.h"
#include "cli/loss.h"
#include "db/db.h"

struct losses {
    struct arena *arena;
    GHashTable *by_key;    /* struct loss */
    GHashTable *foundings; /* a station's id -> its Sanad__Founding */
    int32_t reply_partitions;
};

/* Looks only at the latest commits, so its time does not grow with the topics. */
bool losses_are_likely(struct db *db);
struct losses losses_find(struct db *db);
void losses_clear(struct losses *losses);
