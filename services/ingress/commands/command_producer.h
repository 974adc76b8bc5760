/* Gathers commands into records, one for each station and topic, and produces them. Loop thread
 * only. */
#pragma once

#include "base/arena.h"
#include "ingress/commands/identity.h"
#include "ingress/commands/replies.h"
#include "kafka/topics.h"

struct shipping;

/* Says, for each command, whether Kafka has it. If not, it still may. */
typedef void shipping_report_fn(void *context, const struct identity *identity, bool acknowledged);

/* `wakeup` rings when there is something for shipping_poll. */
struct shipping *shipping_new(struct wakeup *wakeup, const struct replies *replies,
                              shipping_report_fn *report, void *context);
void shipping_free(struct shipping *shipping);

struct consignment {
    enum topic topic;
    int32_t station;
    struct id station_id;
    Sanad__Command **commands; /* these stay in order, in one record */
    size_t count;
    struct arena *arena; /* which holds them */
    size_t request_bytes;
};

/* It leaves with whatever is being gathered, or else after `gathering` microseconds. */
void shipping_add(struct shipping *shipping, const struct consignment *consignment,
                  int64_t gathering);
/* Ends the gathering early once it holds as many of the `commands_out` as the workers do, so that
 * they and the ingress are busy at the same time. */
void shipping_hurry(struct shipping *shipping, size_t commands_out);
void shipping_poll(struct shipping *shipping);
