#include "ingress/sheets/sheet_request.h"

#include "ingress/auth/admission.h"
#include "ingress/auth/rate.h"
#include "ingress/http/bounds.h"
#include "ingress/sheets/allocator.h"
#include "service/shares.h"

#include <event2/buffer.h>
#include <event2/http.h>

bool delivery_option(struct delivery *delivery, const char *name, const char *text,
                     struct complaint *complaint)
{
    struct reader reader = exchange_reader(delivery->exchange, complaint);
    return sheet_option(&reader, delivery->layout, name, text, &delivery->options);
}

struct taker {
    struct delivery *delivery;
    take_parameter_fn *take;
};

/* A form sends even the boxes that were left empty. */
static bool take_if_filled(void *pointer, const char *name, char *text, struct complaint *complaint)
{
    const struct taker *taker = pointer;
    return *text == '\0' || taker->take(taker->delivery, name, text, complaint);
}

/* A large sheet takes two places, which is all that one station gets. What is read from it is
 * counted as twice its size. */
static bool take_places(struct delivery *delivery, struct complaint *complaint)
{
    struct exchange *exchange = delivery->exchange;
    struct shares *sheets = exchange->ingress->sheets_in_hand;
    if (!shares_have_room(sheets, exchange->caller.station) ||
        !admission_reserve(exchange, 2 * exchange->body_size))
        return complain(complaint, OVERLOADED, NULL, NULL);
    delivery->places = exchange->body_size > LARGEST_UPLOAD ? 2 : 1;
    shares_take(sheets, exchange->caller.station, delivery->places);
    if (delivery->places > 1)
        allocator_begin_eager_purging();
    return true;
}

static bool is_welcome(struct delivery *delivery, take_parameter_fn *take,
                       struct complaint *complaint)
{
    const struct exchange *exchange = delivery->exchange;
    if (!exchange->caller.manager)
        return complain(complaint, FORBIDDEN, NULL, NULL);
    return exchange_take_parameters(exchange, take_if_filled, &(struct taker){delivery, take},
                                    complaint) &&
           take_places(delivery, complaint);
}

void delivery_start(struct delivery *delivery, take_parameter_fn *take)
{
    struct exchange *exchange = delivery->exchange;
    struct complaint complaint;
    if (!rate_admit(exchange))
        return;
    if (!is_welcome(delivery, take, &complaint)) {
        exchange_complain(exchange, &complaint);
        return;
    }
    delivery->bytes = evbuffer_new();
    evbuffer_add_buffer(delivery->bytes, evhttp_request_get_input_buffer(exchange->request));
    pool_submit_for(exchange->ingress->slow_reads, exchange->caller.station, &delivery->job);
}

void delivery_open(struct delivery *delivery)
{
    delivery->sheet = sheet_open((const char *)evbuffer_pullup(delivery->bytes, -1),
                                 evbuffer_get_length(delivery->bytes), delivery->layout,
                                 &delivery->options, delivery->exchange->caller.conventions);
    if (delivery->sheet->converted != NULL) /* which is read in their place */
        evbuffer_drain(delivery->bytes, evbuffer_get_length(delivery->bytes));
}

void delivery_close(struct delivery *delivery)
{
    g_clear_pointer(&delivery->bytes, evbuffer_free);
}

void delivery_end(struct delivery *delivery)
{
    g_clear_pointer(&delivery->sheet, sheet_free);
    if (delivery->places > 1)
        allocator_end_eager_purging();
    shares_give_back(delivery->exchange->ingress->sheets_in_hand,
                     delivery->exchange->caller.station, delivery->places);
}

void extend_object(GString *out, const json_t *more)
{
    g_autofree char *members = json_dumps(more, JSON_COMPACT | JSON_EMBED);
    g_string_truncate(out, out->len - 1);
    g_string_append_printf(out, "%s%s}", out->str[out->len - 1] == '{' ? "" : ",", members);
}

struct verdict tell_report(GString *out, enum problem problem, const json_t *report,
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
