/* Accounts at stations of their own, for stories about what one station does to another. */
#pragma once

#include "support/station.h"
#include "support/topics.h"

struct account {
    const struct station *station;
    const char *subscriber;
    struct record record; /* of a first payment, which left 1,000 owing */
};

struct account any_account(void);
/* At another station, whose commands queue in the same partition. */
struct account neighbour_of(struct account account);
struct request paying(struct account account, int amount);
/* It has no outcome within a second. */
void assert_waits(struct request request);
