/* A request whose body is a CSV sheet, which is read on a pool. Few are allowed at once, since each
 * takes memory in proportion to its size. */
#pragma once

#include "ingress/http/exchange.h"
#include "service/pool.h"
#include "sheets/sheet.h"

/* Embed this first in the route's own struct, in the exchange's arena. */
struct sheet_request {
    struct job job;
    struct exchange *exchange;
    const struct layout *layout;
    struct sheet_options options;
    size_t slots; /* that it holds of `sheets_in_progress` */
    struct evbuffer *bytes;
    struct sheet *sheet; /* once opened */
};

/* Submits its job, or refuses and ends the exchange. `take` gets each parameter of the URL that has
 * a value, and passes on to sheet_request_option those that are not its own. */
void sheet_request_start(struct sheet_request *request, take_parameter_fn *take);
bool sheet_request_option(struct sheet_request *request, const char *name, const char *text,
                          struct complaint *complaint);

/* On the pool: the sheet is to be read between these two. */
void sheet_request_open(struct sheet_request *request);
void sheet_request_close(struct sheet_request *request);

/* Frees the sheet and its slots. Call it before the exchange ends. */
void sheet_request_end(struct sheet_request *request);

/* Appends the report, within the problem's document unless that is PROBLEM_NONE. */
struct verdict render_report(GString *out, enum problem problem, const json_t *report,
                             enum language language);
/* Adds the members of `more` to the object that `out` ends with. */
void extend_object(GString *out, const json_t *more);
