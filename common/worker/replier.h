/* What a worker writes to Kafka: replies and dead letters. */
#pragma once

#include "worker/batch.h"
#include "worker/record.h"

struct replier;

struct replier *replier_new(enum topic source);
/* Gives what is unsent a moment to leave. */
void replier_free(struct replier *replier);

/* Publishes the outcomes of a batch from the backlog, each to the ingress that waits for it, if any
 * does. A reply that is lost costs a resend, or a guess in a recovery. Safe on any thread. */
void replier_reply(struct replier *replier, const struct batch *batch);
/* The same, as replays, to those who sent a command again while it waited. Loop thread only. */
void replier_reply_to_copies(struct replier *replier, const struct batch *batch);

/* Keeps a broken record unfinished, and so its offset uncommitted, until its dead letter is
 * acknowledged. Loop thread only, as is replier_poll. */
void replier_add_dead_letter(struct replier *replier, struct record *record);
void replier_poll(struct replier *replier);
