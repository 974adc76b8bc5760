/* What a worker writes to Kafka: replies and dead letters. */
#pragma once

#include "worker/batch.h"
#include "worker/record.h"

struct outlet;

struct outlet *outlet_new(enum topic source);
/* Gives what is unsent a moment to leave. */
void outlet_free(struct outlet *outlet);

/* Publishes the outcomes of a batch from the backlog, each to the ingress that waits for it, if any
 * does. A reply that is lost costs a resend, or a guess in a recovery. Safe on any thread. */
void outlet_reply(struct outlet *outlet, const struct batch *batch);
/* The same, as replays, to those who sent a command again while it waited. Loop thread only. */
void outlet_reply_to_copies(struct outlet *outlet, const struct batch *batch);

/* Keeps a broken record unfinished, and so its offset uncommitted, until its dead letter is
 * acknowledged. Loop thread only, as is outlet_poll. */
void outlet_bury(struct outlet *outlet, struct record *record);
void outlet_poll(struct outlet *outlet);
