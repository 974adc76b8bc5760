/* One request, from its arrival to its one response. Loop thread only. */
#pragma once

#include "api/values.h"
#include "db/db.h"
#include "ingress/http/answers.h"
#include "ingress/http/headers.h"

/* The parts of the ingress. main.c owns them. */
struct ingress {
    struct server *server;
    struct authenticator *authenticator;
    struct in_flight *in_flight;
    struct reads *reads;
    struct rates *rates, *read_rates;
    struct admission *admission;
    /* Three pools, so that the look-ups that writes need never queue behind a read, nor a read
     * behind a report or a sheet. */
    struct pool *lookups, *quick_reads, *slow_reads;
    struct shares *sheets_in_progress, *downloads_in_progress, *notices_waiting;
};

/* Who is asking. */
struct caller {
    int32_t station;
    struct id station_id, member_id, device_id;
    bool manager;
    struct conventions conventions;
};

struct exchange {
    struct ingress *ingress;
    struct evhttp_request *request;
    struct arena *arena; /* holds the exchange itself */
    int64_t arrived_at, started;
    struct headers headers;
    bool writes;
    size_t body_size;

    /* From the router. */
    void (*serve)(struct exchange *exchange);
    const void *route;
    struct id path_id;

    struct caller caller; /* once authenticated */
    GList link;           /* in the queue of whatever it waits for */

    /* Once admitted (ingress/auth/admission.h). */
    size_t header_bytes, reserved_bytes;
    size_t counted_bytes; /* against its station's share */
};

struct exchange *exchange_new(struct ingress *ingress, struct evhttp_request *request);

/* A copy with an arena and a clock of its own, for one of many uploads that a request makes. It is
 * never answered: the caller frees its arena. */
struct exchange *exchange_branch(const struct exchange *exchange, size_t body_size);

typedef bool take_parameter_fn(void *context, const char *name, char *text,
                               struct complaint *complaint);

/* Gives `take` each parameter of the URL, decoded. False at the first complaint. */
bool exchange_take_parameters(const struct exchange *exchange, take_parameter_fn *take,
                              void *context, struct complaint *complaint);
bool exchange_read_parameter(const struct exchange *exchange, const struct term *term, char *text,
                             struct value *value, struct complaint *complaint);
struct reader exchange_reader(const struct exchange *exchange, struct complaint *complaint);

/* Whether a header of the request names the media type. */
bool exchange_header_names(const struct exchange *exchange, const char *name,
                           const char *media_type);

/* NULL, with a complaint, unless the body is JSON. The caller frees it. */
json_t *exchange_take_body(struct exchange *exchange, struct complaint *complaint);

void exchange_add_header(struct exchange *exchange, const char *name, const char *value);
struct answer_format exchange_answer_format(const struct exchange *exchange);
/* Starts a transaction on `db` that sees only the caller's station. Safe on a pool's thread. */
void exchange_enter_station(const struct exchange *exchange, struct db *db);

/* Each of these responds, and ends the exchange. */
void exchange_respond(struct exchange *exchange, struct verdict verdict, const GString *body);
/* With only the headers that have been added. */
void exchange_send(struct exchange *exchange, struct verdict verdict, const char *body,
                   size_t size);
void exchange_complain(struct exchange *exchange, const struct complaint *complaint);
void exchange_refuse(struct exchange *exchange, enum problem problem);
void exchange_fail(struct exchange *exchange, const struct db_fault *fault);

/* For whoever has responded in another way. */
void exchange_end(struct exchange *exchange, struct verdict verdict);

#define VERDICT_OK ((struct verdict){.status = 200})
