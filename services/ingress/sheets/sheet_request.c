#include "ingress/sheets/sheet_request.h"

#include "ingress/auth/admission.h"
#include "ingress/auth/rate.h"
#include "ingress/http/bounds.h"
#include "ingress/sheets/allocator.h"
#include "service/shares.h"

#include <event2/buffer.h>
#include <event2/http.h>

bool sheet_request_option(struct sheet_request *request, const char *name, const char *text,
                          struct complaint *complaint)
{
    struct reader reader = exchange_reader(request->exchange, complaint);
    return sheet_option(&reader, request->layout, name, text, &request->options);
}

struct taker {
    struct sheet_request *request;
    take_parameter_fn *take;
};

/* A form sends even the boxes that were left empty. */
static bool take_if_filled(void *pointer, const char *name, char *text, struct complaint *complaint)
{
    const struct taker *taker = pointer;
    return *text == '\0' || taker->take(taker->request, name, text, complaint);
}

/* A large sheet takes two slots, which is all that one station gets. What is read from it is
 * counted as twice its size. */
static bool take_slots(struct sheet_request *request, struct complaint *complaint)
{
    struct exchange *exchange = request->exchange;
    struct shares *sheets = exchange->ingress->sheets_in_progress;
    if (!shares_have_room(sheets, exchange->caller.station) ||
        !admission_reserve(exchange, 2 * exchange->body_size))
        return complain(complaint, OVERLOADED, NULL, NULL);
    request->slots = exchange->body_size > LARGEST_UPLOAD ? 2 : 1;
    shares_take(sheets, exchange->caller.station, request->slots);
    if (request->slots > 1)
        allocator_begin_eager_purging();
    return true;
}

static bool may_start(struct sheet_request *request, take_parameter_fn *take,
                      struct complaint *complaint)
{
    const struct exchange *exchange = request->exchange;
    if (!exchange->caller.manager)
        return complain(complaint, FORBIDDEN, NULL, NULL);
    return exchange_take_parameters(exchange, take_if_filled, &(struct taker){request, take},
                                    complaint) &&
           take_slots(request, complaint);
}

void sheet_request_start(struct sheet_request *request, take_parameter_fn *take)
{
    struct exchange *exchange = request->exchange;
    struct complaint complaint;
    if (!rate_admit(exchange))
        return;
    if (!may_start(request, take, &complaint)) {
        exchange_complain(exchange, &complaint);
        return;
    }
    request->bytes = evbuffer_new();
    evbuffer_add_buffer(request->bytes, evhttp_request_get_input_buffer(exchange->request));
    pool_submit_for(exchange->ingress->slow_reads, exchange->caller.station, &request->job);
}

void sheet_request_open(struct sheet_request *request)
{
    request->sheet = sheet_open((const char *)evbuffer_pullup(request->bytes, -1),
                                evbuffer_get_length(request->bytes), request->layout,
                                &request->options, request->exchange->caller.conventions);
    if (request->sheet->converted != NULL) /* which is read in their place */
        evbuffer_drain(request->bytes, evbuffer_get_length(request->bytes));
}

void sheet_request_close(struct sheet_request *request)
{
    g_clear_pointer(&request->bytes, evbuffer_free);
}

void sheet_request_end(struct sheet_request *request)
{
    g_clear_pointer(&request->sheet, sheet_free);
    if (request->slots > 1)
        allocator_end_eager_purging();
    shares_give_back(request->exchange->ingress->sheets_in_progress,
                     request->exchange->caller.station, request->slots);
}

void extend_object(GString *out, const json_t *more)
{
    g_autofree char *members = json_dumps(more, JSON_COMPACT | JSON_EMBED);
    g_string_truncate(out, out->len - 1);
    g_string_append_printf(out, "%s%s}", out->str[out->len - 1] == '{' ? "" : ",", members);
}

struct verdict render_report(GString *out, enum problem problem, const json_t *report,
                             enum language language)
{
    struct verdict verdict = VERDICT_OK;
    if (problem == PROBLEM_NONE)
        g_string_append(out, "{}");
    else
        verdict = answer_complaint(out, &(struct complaint){.problem = problem}, language);
    extend_object(out, report);
    return verdict;
}
