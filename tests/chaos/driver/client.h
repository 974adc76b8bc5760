/* A device's side of the API. It follows the retry policy of docs/api.md, turns to the other
 * ingress when one does not answer, and writes every answer to the history. One thread uses a
 * client. */
#pragma once

#include "web.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdbool.h>

#define APPLIED "APPLIED"

struct uuid {
    char text[37];
};

struct operation {
    struct uuid key, subscriber;
    const char *kind;  /* of the ledger entry that it asks for, or any other word */
    const char *meant; /* APPLIED, or the code of the refusal that it deserves */
    int64_t amount;    /* in whole units */
    char path[80], body[320];
    const char *long_body;  /* borrowed; if set, it is sent in place of `body` */
    bool accepted, settled; /* it has had a 202; a final answer */
};

struct tally {
    _Atomic int64_t operations;  /* each under a new key */
    _Atomic int64_t settled;     /* final answers, to resends too */
    _Atomic int64_t unanswered;  /* answers to be retried, and silences */
    _Atomic int64_t surprises;   /* final answers that were not the ones meant */
    _Atomic int64_t turned_away; /* answers of OVERLOADED or RATE_LIMITED */
};
/* Over all clients that have no other. */
extern struct tally tally;

struct client {
    const char *station_id, *authorization;
    struct web *web;
    GRand *luck;
    struct tally *tally;
    int minor_units; /* in a whole one */
    int ingress, home;
    double left_home_s;
};

struct client client_new(const char *station_id, const char *token, uint32_t seed, int home);
/* One more phone with the same token, seeded by this one. */
struct client client_another(const struct client *client);
void client_clear(struct client *client);

/* Drawn from the client's seed, with a key. */
struct operation new_operation(struct client *client, const char *kind, const char *path, ...)
    G_GNUC_PRINTF(3, 4);
/* ' stands for ". */
void set_body(struct operation *operation, const char *body, ...) G_GNUC_PRINTF(2, 3);
struct uuid draw_uuid(GRand *luck);

/* Each returns once it has its final answers. */
void client_send(struct client *client, struct operation *operation);
void client_upload(struct client *client, struct operation *operations, size_t count);
/* What it would send of those that are unsettled, for the caller to free. */
char *upload_body(const struct operation *operations, size_t count);
/* Returns on a 202. After that, `client_follow` only asks, and never sends it again. */
void client_hand_in(struct client *client, struct operation *operation);
void client_follow(struct client *client, struct operation *operation);

/* One request outside the history: its JSON if it is answered 200, or NULL. */
json_t *client_ask(struct client *client, const char *path, const char *header, const char *body);
/* "" unless the object has that member as text. */
const char *member_text(const json_t *object, const char *name);
