/* The world outside Sanad: stations, their phones, the providers, a gateway's Kannel and a webhook
 * endpoint. For the main thread, except where it says otherwise. */
#pragma once

#include "layout.h"

#include <stdbool.h>
#include <stdint.h>

struct bookmark;
struct station;

/* Returns the partitions that its stations use, as a bit each. */
unsigned town_found(void);
/* That of a station which has sent a command since the bookmark. */
unsigned partition_bit(const struct bookmark *commands, const struct station *station);

/* Sets the phones to work, each on a thread of its own, with new subscribers. Bulk uploads and
 * providers' payments come only with `everyone`. */
void town_wake(uint32_t seed, bool everyone);
/* Some phones upload in bulk until there have been this many operations in all. */
void town_demand(int64_t operations);
/* From any thread: returns once a bulk upload is on its way, ordering some if none is. */
void town_stir(void);
/* From any thread: whether every station has had an outcome for a request that was begun after that
 * time: for BILLING an invoice, for PAYMENT a payment, and for any other service both. */
bool town_is_served(enum service service, double since_s);
/* From any thread: waits until the ingress at this port has answered a read and a report of each
 * station, each within five seconds. */
void town_await_reads(int port);
/* Returns once each has finished what it began. */
void town_rest(void);

/* Adds to the evidence what the providers, Kannel and the endpoint have seen. Once only. */
void town_testify(void);
