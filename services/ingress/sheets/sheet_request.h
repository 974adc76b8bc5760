/* A sheet in a request's body, on its way to the pool that reads it. Few are in hand at once, since
 * each takes memory in proportion to its size. */
#pragma once

#include "ingress/http/exchange.h"
#include "service/pool.h"
#include "sheets/sheet.h"

/* Embed this first in the route's own struct, in the exchange's arena. */
struct delivery {
    struct job job;
    struct exchange *exchange;
    const struct layout *layout;
    struct sheet_options options;
    size_t places; /* that it takes among the sheets in hand */
    struct evbuffer *bytes;
    struct sheet *sheet; /* once opened */
};

/* Sends it through the pool, or ends the exchange. `take` gets each parameter of
 * the URL that has a value, and passes on to delivery_option those that are not its own. */
void delivery_start(struct delivery *delivery, take_parameter_fn *take);
bool delivery_option(struct delivery *delivery, const char *name, const char *text,
                     struct complaint *complaint);

/* On the pool: the sheet is to be read between these two. */
void delivery_open(struct delivery *delivery);
void delivery_close(struct delivery *delivery);

/* Makes room for another. Call it before the exchange ends. */
void delivery_end(struct delivery *delivery);

/* Appends the report, within the problem's document unless that is PROBLEM_NONE. */
struct verdict tell_report(GString *out, enum problem problem, const json_t *report,
                           enum language language);
/* Adds the members of `more` to the object that `out` ends with. */
void extend_object(GString *out, const json_t *more);
