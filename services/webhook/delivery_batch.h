/* The deliveries to one endpoint under one lease: load what is due, send it with no transaction
 * open, and record how each attempt went. Only delivery_batch_start needs the event loop. */
#pragma once

#include "db/db.h"
#include "http/client.h"

struct delivery_batch;

/* How long a lease must last. */
int64_t delivery_batch_lease_time(void);

/* From a row of lease_webhooks.sql. */
struct delivery_batch *delivery_batch_new(const PGresult *leases, int row);
void delivery_batch_free(struct delivery_batch *batch);
/* Logs an error about its endpoint. */
void delivery_batch_log_error(const struct delivery_batch *batch, const char *message,
                              const char *cause);

/* The first queues one query, and the second takes its result. */
void delivery_batch_queue_load(const struct delivery_batch *batch, struct db *db);
void delivery_batch_take_load(struct delivery_batch *batch, const PGresult *rows);

typedef void delivery_batch_ended_fn(void *context, struct delivery_batch *batch, bool more_is_due);
/* `ended` is called once, perhaps before this returns. */
void delivery_batch_start(struct delivery_batch *batch, struct http_client *http,
                          delivery_batch_ended_fn *ended, void *context);

/* This also gives the lease back. */
void delivery_batch_queue_record(const struct delivery_batch *batch, struct db *db);
