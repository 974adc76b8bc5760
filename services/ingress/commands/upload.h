/* The commands of one request, from the first wave until each has an outcome or the wait runs out.
 * A single write is an upload of one. Loop thread only. */
#pragma once

#include "ingress/commands/in_flight.h"
#include "ingress/commands/waves.h"
#include "service/pool.h"

/* It lives in the exchange's arena. */
struct upload {
    struct job owner_lookup;
    struct waiter waiter;
    struct submission *submissions; /* those without an operation are not sent */
    size_t count;
    int64_t deadline;
    /* Called once, when every submission with an operation has an outcome. One that is not known
     * yet is OPERATION_IN_PROGRESS if Kafka has the command or it was never sent, and otherwise a
     * 503. */
    void (*answer)(struct upload *upload);
    const void *context;

    struct wave_item *plan;
    size_t wave; /* the one in flight */
    GArray *ids_to_look_up;
    struct owner *owners;
    size_t owner_count;
};

struct upload *upload_new(struct exchange *exchange, size_t count);

/* Says that a submission's command is ready to send. */
void upload_include(struct upload *upload, size_t place);
/* Reads one operation into its submission. False, with a complaint, if it is not fit to send. */
bool upload_read(struct upload *upload, size_t place, struct id key,
                 const struct operation *operation, struct id path_id, json_t *body,
                 struct complaint *complaint);

enum {
    USUAL_WAIT_S = 10,
    LONGEST_WAIT_S = 60
};

/* `wait_s` is the default, which the request's Prefer header overrides. */
void upload_start(struct upload *upload, int wait_s, void (*answer)(struct upload *upload),
                  const void *context);

/* Appends the body of one submission's outcome, and counts and logs it. */
struct verdict upload_render(const struct upload *upload, size_t place, GString *out);
