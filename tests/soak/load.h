/* A station's ordinary second: writes, uploads, replays, refusals, bad requests and reads, over
 * connections that come and go. Every answer is checked. */
#pragma once

#include <stddef.h>

struct load;

/* Makes a station with its subscribers, a provider and a webhook. It outlives the stories. */
struct load *load_new(void);
/* Also verifies the station's books. */
void load_finish(struct load *load);

struct tally {
    size_t requests, outcomes;
};

void load_round(struct load *load, struct tally *tally);
