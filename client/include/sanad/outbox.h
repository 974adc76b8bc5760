/* libsanad-outbox: a phone that never waits for the network.
 *
 * The app saves operations and reads accounts from one SQLite file, and calls sanad_outbox_sync
 * from a background thread. The library owns the keys, the order and the retry policy: a retry
 * never charges twice, a refusal never loops, and an unknown outcome is never called a failure.
 * docs/phones.md is the guide, and shows the JSON documents.
 *
 * For bindings: there are no structs, only opaque handles, fixed-width integers and UTF-8 text.
 * Text that is passed in is borrowed for the call. JSON that comes out through a `char **` is the
 * caller's, to release with sanad_free, and is NULL unless the result is SANAD_OK.
 *
 * A handle serves one thread at a time. Open the same file once for each thread or process: saving
 * and reading go on while another handle syncs. */
#ifndef SANAD_OUTBOX_H
#define SANAD_OUTBOX_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct sanad_outbox sanad_outbox;

/* What every function that returns int32_t answers. sanad_outbox_error says more. */
enum sanad_result {
    SANAD_OK = 0,
    SANAD_INVALID = 1,   /* a bad argument; nothing was changed */
    SANAD_NOT_FOUND = 2, /* no such operation or subscriber on this phone */
    SANAD_BUSY = 3,      /* another handle is syncing this file */
    SANAD_STORAGE = 4    /* the file cannot be read or written, or memory ran out */
};

/* A key is a UUID in lower case. It is also the id of what its operation creates. */
enum {
    SANAD_KEY_SIZE = 37 /* with the terminating zero */
};

/* Opening ------------------------------------------------------------------------------------- */

/* Creates the file if need be. One file holds one member's work. Unless memory has run out, there
 * is a handle even after a failure, to ask for the error and to close. */
int32_t sanad_outbox_open(const char *file, sanad_outbox **outbox);
void sanad_outbox_close(sanad_outbox *outbox);

/* Why the handle's last call failed, in English, for a log. Valid until its next call. */
const char *sanad_outbox_error(const sanad_outbox *outbox);
void sanad_free(char *json);

/* Saving. None of these touches the network. --------------------------------------------------- */

/* Saves a POST, such as "/v1/payments" with its JSON body, under a new UUIDv4, which goes to `key`.
 * Once this returns SANAD_OK the operation survives a crash or a flat battery. A reading or a
 * payment without a time is given the present one. The body may name the key of an earlier
 * operation as an id, and then waits for it. An amount, reading or price that the server would
 * refuse, such as "1,500", and a payment without a subscriber or a method, are SANAD_INVALID. */
int32_t sanad_outbox_save(sanad_outbox *outbox, const char *path, const char *body, char *key);

/* Takes over an item of an older queue, exactly as it is, since it may have been sent already. It
 * keeps `known_key`; if that is NULL its key is sanad_derive_key's. Importing an item again does
 * nothing, so an interrupted import can start over. Import in the old order, before syncing. */
int32_t sanad_outbox_import(sanad_outbox *outbox, const char *queue, const char *item_id,
                            const char *known_key, const char *path, const char *body, char *key);

/* The UUIDv8 of an item that has no key. `queue` tells this phone's old queue from every other
 * phone's, as an installation's id does. It may be "" if item ids are unique across phones. */
int32_t sanad_derive_key(const char *queue, const char *item_id, char *key);

/* Reading. None of these touches the network. -------------------------------------------------- */

/* A subscriber with meters, current invoices, reversals and this phone's unsettled operations.
 * Its "balance" counts each of those exactly once, whatever was lost on the way. */
int32_t sanad_outbox_account(sanad_outbox *outbox, const char *subscriber_id, char **json);

/* An array of up to `limit` accounts: the one with this id, and those that the server's search
 * finds. Their name, phone and account number, or one meter's serial, hold every one of the words,
 * however they are spelt. Those that hold them as whole words, in order, come first and have
 * "exact" true. */
int32_t sanad_outbox_find(sanad_outbox *outbox, const char *words, int32_t limit, char **json);

/* An array of the subscriber's own tariffs and the station's, or for NULL the station's alone. */
int32_t sanad_outbox_tariffs(sanad_outbox *outbox, const char *subscriber_id, char **json);

/* Counts by state, the last round's report, the wait until the next, and who the phone is. */
int32_t sanad_outbox_status(sanad_outbox *outbox, char **json);

/* One operation, with its "state" and the server's "answer":
 *   pending    will be sent, or has been and its outcome is not known
 *   applied    the server confirmed it
 *   blocked    the server refused it, and it is never sent again
 *   held       refers to one that is blocked, held or dismissed, and is not sent meanwhile
 *   dismissed  a person dismissed or corrected it, or a manager posted the refused payment */
int32_t sanad_outbox_operation(sanad_outbox *outbox, const char *key, char **json);

/* An array of up to `limit` operations, oldest first, after the one whose "position" is `after`
 * (0 to begin). `state` is one of those above, "review" for blocked and held, or NULL for all. */
int32_t sanad_outbox_operations(sanad_outbox *outbox, const char *state, int64_t after,
                                int32_t limit, char **json);

/* A person's review of a blocked or held operation --------------------------------------------- */

/* Saves `body` in its place, under a new key. What was held for it now refers to the new one. A
 * refused payment is named in "replaces", so that its cash cannot reach the books twice. One
 * that was refused for its key (IDEMPOTENCY_...) may be in the books, and can only be dismissed. */
int32_t sanad_outbox_correct(sanad_outbox *outbox, const char *key, const char *body,
                             char *new_key);

/* Gives it up. What was held for it stays held, to be corrected or dismissed in turn. */
int32_t sanad_outbox_dismiss(sanad_outbox *outbox, const char *key);

/* Syncing -------------------------------------------------------------------------------------- */

/* `url` is the server's, without /v1. The token is never written to the file; NULL means signed
 * out. `language` is that of refusals, "ar" or "en", or NULL. */
int32_t sanad_outbox_set_server(sanad_outbox *outbox, const char *url, const char *token,
                                const char *language);

enum sanad_sync_flag {
    SANAD_SYNC_NOW = 1, /* a person asked, or the network is back: obey only Sanad's Retry-After */
    SANAD_SYNC_NO_UPLOAD = 2,
    SANAD_SYNC_NO_DOWNLOAD = 4
};

/* One round: uploads what is ready, then brings the copy up to date, within `deadline_ms` (0 for a
 * minute) and sending nothing twice. Call it at any time, and again after the report's "wait_ms".
 * A round that fails is still SANAD_OK. The report, which may be NULL, has the "outcome":
 *   done        nothing is left to send or to fetch
 *   unfinished  all went well, and there is more to do
 *   waiting     it is too soon after a failure, so nothing was sent
 *   deferred    no network, signed out, or the device is not approved
 *   retryable   a timeout, or a passing fault of the server
 *   blocked     the server refused the request itself, as for a wrong URL
 *   unknown     an answer that Sanad would not give, such as a captive portal's
 * No failed round loses or blocks an operation. Only the server's refusal of that one does. */
int32_t sanad_outbox_sync(sanad_outbox *outbox, uint32_t flags, int32_t deadline_ms, char **report);

/* The app's own HTTP, clock and randomness ----------------------------------------------------- */

typedef struct sanad_reply sanad_reply;

enum sanad_delivery {
    SANAD_ANSWERED = 0,    /* sanad_reply_set has been called */
    SANAD_UNREACHABLE = 1, /* no connection could be made */
    SANAD_INTERRUPTED = 2  /* a timeout, or a connection that broke */
};

/* Makes one request, on the thread that syncs, and returns a sanad_delivery within `timeout_ms`.
 * It must not retry, follow redirects or call into the same handle. It should ask for gzip, and
 * undo it. `headers` is "Name: value" lines, then NULL. `body` is NULL for a GET. */
typedef int32_t (*sanad_transport)(void *context, const char *method, const char *url,
                                   const char *const *headers, const char *body, int32_t timeout_ms,
                                   sanad_reply *reply);

/* Copies an answer of any status. `retry_after` is that header's value, or NULL. */
void sanad_reply_set(sanad_reply *reply, int32_t status, const char *retry_after, const char *body,
                     size_t size);

typedef int64_t (*sanad_clock)(void *context);   /* milliseconds since 1970 */
typedef uint32_t (*sanad_jitter)(void *context); /* any number; keys never come from it */

/* NULL restores libcurl, the system's clock or the system's randomness. */
void sanad_outbox_set_transport(sanad_outbox *outbox, sanad_transport transport, void *context);
void sanad_outbox_set_clock(sanad_outbox *outbox, sanad_clock clock, void *context);
void sanad_outbox_set_jitter(sanad_outbox *outbox, sanad_jitter jitter, void *context);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
