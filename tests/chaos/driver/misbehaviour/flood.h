/* Many phones that repeat requests at one ingress, and ignore Retry-After. Their answers are not in
 * the history. The run ends if one is neither 200, 429 nor 503. */
#pragma once

#include "../client.h"

struct flood_plan {
    int phones;
    const char *const *paths;  /* ends at NULL; the phones take one each, in turn */
    const char *body, *header; /* may be NULL */
    double rest_s;
};

/* Signed in as `client`. The plan's strings must outlast the flood. */
struct flood *flood_start(const struct client *client, struct flood_plan plan);
int flood_port(const struct flood *flood);
/* Waits until the phones have had this many answers in all. */
void flood_await_answers(const struct flood *flood, int count);
/* Waits until each path has been answered 200. */
void flood_await_successes(const struct flood *flood);
/* Frees it. */
void flood_stop(struct flood *flood);
