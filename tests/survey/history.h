/* Two years at a station, the same for a given size and seed. They end as this month began. */
#pragma once

#include "base/id.h"

enum {
    MONTHS = 24
};

/* The bank that takes most transfers. */
#define MAIN_BANK "Kuraimi"

struct sender {
    struct id member_id, device_id;
};

/* A new station, and who works there. */
struct staff {
    int station;
    struct id station_id;
    struct sender manager, *collectors;
    int collector_count;
};

void write_history(const struct staff *staff, int subscribers);
