/* Writes history with the workers' own rules and statements, so that its rows are those that the
 * API would have made. It skips HTTP, Kafka and the look-ups that would find nothing, and dates
 * each command as it is told. Nothing else may write to the station meanwhile. */
#pragma once

#include "books/books.h"
#include "commands.pb-c.h"
#include "history.h"

#include <jansson.h>

struct clerk *clerk_new(const struct staff *staff, GRand *dice);

/* A batch begins by naming the stored rows that its commands need. Any other looks absent. */
void clerk_want(struct clerk *clerk, enum table table, struct id id);
void clerk_load(struct clerk *clerk);
const void *clerk_peek(struct clerk *clerk, enum table table, struct id id);

struct order {
    Sanad__Command__BodyCase kind;
    struct sender from;
    int64_t arrived_at;
    struct id target;
    json_t *body; /* taken */
    bool may_be_refused;
};

/* Returns its key. */
struct id clerk_apply(struct clerk *clerk, struct order order);
/* Ends the batch. A period close or a reminder run must be its last command. */
void clerk_save(struct clerk *clerk);
