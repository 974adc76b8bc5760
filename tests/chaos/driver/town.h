/* The world outside Sanad: stations, their phones, the providers, a gateway's Kannel and a webhook
 * endpoint. For the main thread, except where it says otherwise. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

void town_found(void);

struct day {
    uint32_t seed;
    int largest_upload;
    bool with_sales;
};

/* Sets every phone to work, each on a thread of its own, with new subscribers. */
void town_wake(struct day day);
/* From any thread: whether every phone has finished a round that it began after that time. */
bool town_is_served(double since_s);
/* Returns once each has finished what it began. */
void town_rest(void);

/* Adds to the evidence what the providers, Kannel and the endpoint have seen. Once only. */
void town_testify(void);
