/* The stations and subscribers that the load is about, made through the real CLI and API. */
#pragma once

#include "support.h"

enum {
    STATIONS = 20,
    COLLECTORS = 5, /* of each station */
    UPLOAD_SIZE = 100,
};

struct subscriber {
    struct uuid id;
    struct uuid meter_id;
    unsigned reading;
};

struct station {
    char *id;
    char *manager_token;
    char *collector_tokens[COLLECTORS];
    struct subscriber *subscribers; /* in no relation to the order of their rows */
    unsigned next_to_read;
};

struct world {
    struct station stations[STATIONS];
    unsigned subscribers_per_station;
    unsigned quiet_station; /* beside a flood of the first */
};

/* Each subscriber has a phone, a meter and more debt than a run can pay. Their number must be a
 * multiple of STATIONS * UPLOAD_SIZE. */
struct world *world_create(unsigned subscribers);
void world_free(struct world *world);
