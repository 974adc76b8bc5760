/* Made-up subscribers. A few names are very common and most are rare, as in a real book. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct person {
    char name[160];
    char phone[24]; /* empty for one in ten */
    char account_number[16], serial[16];
    int reading, usual_kwh, opening_balance;
};

/* Each `place` has its own account number and serial. */
struct person make_person(GRand *dice, int place);

bool chance(GRand *dice, double probability);
