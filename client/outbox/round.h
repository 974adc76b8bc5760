/* One round of syncing: its deadline, its requests and what came of them. */
#pragma once

#include "outbox/handle.h"
#include "outbox/policy.h"

struct sanad_reply {
    const sanad_outbox *outbox;
    int32_t status; /* 0 if none came */
    int64_t retry_after_ms;
    json_t *json; /* both NULL unless the body is JSON */
    char *text;
};

void reply_clear(sanad_reply *reply);
#define reply_auto __attribute__((cleanup(reply_clear))) sanad_reply

struct round {
    sanad_outbox *outbox;
    sanad_transport transport;
    void *transport_context;
    int64_t started_ms, allowed_ms;

    enum outcome outcome;
    json_t *reason;                    /* of a failure: its status, code and detail */
    bool stopped;                      /* no more requests may be made */
    int64_t demanded_ms, suggested_ms; /* Retry-After: Sanad's, and anyone else's */
    int64_t halvings;                  /* of batches and pages, until they fit the link */
    int64_t requests, applied, blocked, downloaded;
};

/* Whether another request may be made. If time is short, the round ends as unfinished. */
bool round_goes_on(struct round *round);

/* Ends the round with work left for the next, which need not wait. */
void round_break_off(struct round *round);

/* A POST of `body`, or a GET if that is NULL. The caller clears the reply. */
sanad_reply round_request(struct round *round, const char *path, const char *body);

/* Notes a failure, unless the round already has a worse one. `problem` may be NULL. */
void round_note(struct round *round, enum outcome outcome, int64_t status, const json_t *problem);
/* End the round: for a reply that was not the one hoped for, or for a reason of the phone's own. */
void round_reject(struct round *round, const sanad_reply *reply);
void round_stop(struct round *round, enum outcome outcome, const char *code, const char *detail);

/* The two halves of a round. */
void upload(struct round *round);
void download(struct round *round);
