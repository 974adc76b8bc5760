/* What the fakes' server shares with each provider's API. All of it runs under the server's lock.
 */
#pragma once

#include "fake.h"

#include <glib.h>

enum order_state {
    ORDER_CREATED,
    ORDER_PENDING,
    ORDER_PAID,
    ORDER_DECLINED,
    ORDER_CANCELLED,
};

/* A charge or a refund. */
struct order {
    enum fake fake;
    struct payer *payer;
    const struct order *refunds;
    enum order_state state;
    char reference[24];
    json_t *fields; /* as they were sent */
};

/* It can be found by its reference and, unless that is NULL, by `name`. Takes `fields`. */
struct order *order_new(struct order draft, const char *name);
struct order *order_named(const char *name);
const GPtrArray *orders_of(const struct payer *payer);
/* Moves the money, or not, as the payer wills. */
void order_place(struct order *order);
struct payer *payer_named(const char *method_or_phone);

struct fake_request {
    const char *method, *path, *body;
    char **header_lines;
};

/* "" if absent. */
const char *request_header(const struct fake_request *request, const char *name);
const char *text_in(const json_t *object, const char *key);
/* Notes a request that the provider's documents do not allow. Returns `condition`. */
bool demand(bool condition, const struct fake_request *request, const char *what);

struct reply {
    int status;
    json_t *body; /* owned; may be NULL */
    const char *header;
};

struct fake_api {
    /* Whose request it is, if anyone's, and which step. Changes nothing. */
    struct payer *(*identify)(const struct fake_request *request, const char **step);
    struct reply (*serve)(const struct fake_request *request);
    /* Hears of an answer that a mishap gave. May be NULL. */
    void (*note_mishap)(const struct fake_request *request, struct reply reply);
    json_t *(*notice)(const struct order *order);
};

extern const struct fake_api stripe_api, momo_api;

json_t *stripe_object(const struct order *order);
