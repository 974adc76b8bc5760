/* One endpoint's turn, under a lease: load what is due, deliver it with no transaction open, and
 * record how each attempt went. Only turn_start needs the event loop. */
#pragma once

#include "db/db.h"
#include "http/client.h"

struct turn;

/* How long a lease must last. */
int64_t turn_longest(void);

/* From a row of lease_webhooks.sql. */
struct turn *turn_new(const PGresult *leases, int row);
void turn_free(struct turn *turn);

/* One statement, and then its result. */
void turn_queue_load(const struct turn *turn, struct db *db);
void turn_take_load(struct turn *turn, const PGresult *rows);

typedef void turn_ended_fn(void *context, struct turn *turn, bool more_is_due);
/* `ended` is called once, perhaps before this returns. */
void turn_start(struct turn *turn, struct http_client *http, turn_ended_fn *ended, void *context);

/* This also gives the lease back. */
void turn_queue_record(const struct turn *turn, struct db *db);
