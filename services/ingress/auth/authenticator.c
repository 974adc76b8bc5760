#include "ingress/auth/authenticator.h"

#include "base/digest.h"
#include "base/log.h"
#include "base/times.h"
#include "ingress.sql.h"
#include "ingress/auth/admission.h"
#include "service/pool.h"
#include "service/service.h"
#include "service/shares.h"
#include "service/timer.h"

#define REFRESH_AFTER (2 * SECOND)
#define TRUST_FOR (4 * SECOND)
#define LOOKUP_TIMEOUT (2 * SECOND)
/* A look-up that is not urgent (a refresh, or a retry during an outage) waits this long, so that
 * several tokens share one query. */
#define BATCHING_DELAY (100 * MILLISECOND)

/* Credentials kept in memory. A device beyond its station's share is looked up for each request. */
enum {
    MOST_REMEMBERED = 131072
};

struct credential {
    struct digest hash;
    enum device_state state; /* zero for a token that no device has */
    struct caller caller;
    int64_t checked_at;
    bool wanted;
    int32_t remembered_for; /* the station whose share it takes, or 0 */
    GQueue waiting;         /* exchanges, for the next look-up */
};

/* One credential's input and result in a query. The pool's thread touches only these. */
struct lookup {
    struct credential *credential;
    GQueue waiting;
    struct digest hash;
    enum device_state state;
    struct caller caller;
};

struct authenticator {
    struct job job; /* the one query in progress; other tokens wait for the next */
    struct ingress *ingress;
    struct part *part;
    bool ever_answered;
    GHashTable *credentials;
    struct shares *remembered;
    GPtrArray *wanted;
    struct timer *next_lookup;
    int64_t failed_at;

    GArray *lookups; /* NULL when no query is in progress */
    int64_t asked_at;
    bool answered;
    struct db_fault fault;
};

static int digest_matches(const void *a, const void *b)
{
    return memcmp(a, b, DIGEST_BYTES) == 0;
}

static void read_answer(struct lookup *lookup, const PGresult *rows, int row)
{
    lookup->state = label_value(&device_state_labels, db_text(rows, row, 8));
    lookup->caller = (struct caller){
        .station = (int32_t)db_int(rows, row, 1),
        .station_id = db_id(rows, row, 2),
        .conventions = {(int)db_int(rows, row, 3), time_zone(db_text(rows, row, 4)),
                        db_id(rows, row, 2)},
        .member_id = db_id(rows, row, 5),
        .manager = label_value(&member_role_labels, db_text(rows, row, 6)) == ROLE_MANAGER,
        .device_id = db_id(rows, row, 7),
    };
    if (lookup->caller.conventions.zone == NULL)
        log_fatal("this system lacks a station's time zone: install tzdata", "zone",
                  db_text(rows, row, 4));
}

static void ask_database(struct job *job, struct db *db)
{
    struct authenticator *authenticator = (struct authenticator *)job;
    g_autoptr(GHashTable) by_hash = g_hash_table_new(id_hash, digest_matches);
    g_autoptr(GString) buffer = g_string_new(NULL);
    struct db_array hashes = db_array_in(buffer, DB_BYTEA);
    for (unsigned i = 0; i < authenticator->lookups->len; i++) {
        struct lookup *lookup = &g_array_index(authenticator->lookups, struct lookup, i);
        db_array_add(&hashes, &lookup->hash, DIGEST_BYTES);
        g_hash_table_insert(by_hash, &lookup->hash, lookup);
    }
    size_t devices = DB_QUEUE(db, SQL_AUTHENTICATE, db_array_param(&hashes));
    authenticator->answered = db_exchange(db, LOOKUP_TIMEOUT);
    authenticator->fault = *db_fault(db);
    if (!authenticator->answered)
        return;
    const PGresult *rows = db_result(db, devices);
    for (int row = 0; row < PQntuples(rows); row++)
        read_answer(g_hash_table_lookup(by_hash, db_bytes(rows, row, 0).data), rows, row);
}

static void start_lookup(void *pointer)
{
    struct authenticator *authenticator = pointer;
    if (authenticator->lookups != NULL)
        return;
    authenticator->lookups = g_array_new(FALSE, FALSE, sizeof(struct lookup));
    for (unsigned i = 0; i < authenticator->wanted->len; i++) {
        struct credential *credential = authenticator->wanted->pdata[i];
        struct lookup lookup = {credential, credential->waiting, .hash = credential->hash};
        g_array_append_val(authenticator->lookups, lookup);
        g_queue_init(&credential->waiting);
        credential->wanted = false;
    }
    g_ptr_array_set_size(authenticator->wanted, 0);
    authenticator->asked_at = g_get_monotonic_time();
    pool_submit(authenticator->ingress->lookups, &authenticator->job);
}

static void admit(const struct credential *credential, struct exchange *exchange)
{
    exchange->caller = credential->caller;
    if (admission_enter(exchange))
        exchange->serve(exchange);
}

static void admit_or_refuse(const struct credential *credential, struct exchange *exchange,
                            bool confirmed)
{
    if (credential->state == STATE_APPROVED && (confirmed || exchange->writes))
        admit(credential, exchange);
    else if (credential->state == STATE_REVOKED)
        exchange_refuse(exchange, DEVICE_REVOKED);
    else if (!confirmed)
        exchange_refuse(exchange, DATABASE_UNAVAILABLE);
    else
        exchange_refuse(exchange,
                        credential->state == STATE_PENDING ? DEVICE_PENDING : UNAUTHENTICATED);
}

/* A token that no device has is never remembered, so guesses take no memory. */
static void remember_if_room(struct authenticator *authenticator, struct credential *credential)
{
    int32_t station = credential->caller.station;
    if (credential->remembered_for != 0)
        shares_give_back(authenticator->remembered, credential->remembered_for, 1);
    bool remembers = credential->state != 0 && shares_have_room(authenticator->remembered, station);
    credential->remembered_for = remembers ? station : 0;
    if (remembers)
        shares_take(authenticator->remembered, station, 1);
}

static void take_answer(struct authenticator *authenticator, struct lookup *lookup)
{
    struct credential *credential = lookup->credential;
    if (authenticator->answered) {
        credential->state = lookup->state;
        credential->caller = lookup->caller;
        credential->checked_at = authenticator->asked_at;
        remember_if_room(authenticator, credential);
    }
    for (GList *link; (link = g_queue_pop_head_link(&lookup->waiting)) != NULL;)
        admit_or_refuse(credential, link->data, authenticator->answered);
    if (credential->remembered_for == 0 && !credential->wanted)
        g_hash_table_remove(authenticator->credentials, credential);
}

static void end_lookup(struct job *job)
{
    struct authenticator *authenticator = (struct authenticator *)job;
    int64_t now = g_get_monotonic_time();
    if (!authenticator->answered && authenticator->fault.kind == DB_DEPLOYMENT)
        log_fatal("the ingress cannot use the database", "cause", authenticator->fault.message);
    if (!authenticator->answered && now - authenticator->failed_at > TRUST_FOR)
        log_warning("tokens cannot be checked", "cause", authenticator->fault.message);
    authenticator->failed_at = authenticator->answered ? 0 : now;
    authenticator->ever_answered |= authenticator->answered;
    part_set_ready(authenticator->part, authenticator->ever_answered);

    g_autoptr(GArray) lookups = g_steal_pointer(&authenticator->lookups);
    for (unsigned i = 0; i < lookups->len; i++)
        take_answer(authenticator, &g_array_index(lookups, struct lookup, i));
    if (authenticator->wanted->len > 0)
        timer_after(authenticator->next_lookup, authenticator->answered ? 0 : BATCHING_DELAY);
    else if (!authenticator->ever_answered)
        timer_after(authenticator->next_lookup, 500 * MILLISECOND);
}

struct authenticator *authenticator_new(struct ingress *ingress)
{
    struct authenticator *authenticator = g_new(struct authenticator, 1);
    *authenticator = (struct authenticator){
        .job = {ask_database, end_lookup},
        .ingress = ingress,
        .part = service_add_part(NULL, NULL),
        .credentials = g_hash_table_new_full(id_hash, digest_matches, g_free, NULL),
        .remembered = shares_new(MOST_REMEMBERED),
        .wanted = g_ptr_array_new(),
        .next_lookup = timer_new(start_lookup, authenticator),
    };
    start_lookup(authenticator);
    return authenticator;
}

void authenticator_free(struct authenticator *authenticator)
{
    timer_free(authenticator->next_lookup);
    g_ptr_array_unref(authenticator->wanted);
    g_hash_table_unref(authenticator->credentials);
    shares_free(authenticator->remembered);
    g_free(authenticator);
}

static struct credential *credential_of(struct authenticator *authenticator, const char *token)
{
    struct digest hash = digest_of(token, strlen(token));
    struct credential *credential = g_hash_table_lookup(authenticator->credentials, &hash);
    if (credential == NULL) {
        credential = g_new0(struct credential, 1);
        credential->hash = hash;
        g_hash_table_add(authenticator->credentials, credential);
    }
    return credential;
}

static void want(struct authenticator *authenticator, struct credential *credential, bool urgently)
{
    if (!credential->wanted)
        g_ptr_array_add(authenticator->wanted, credential);
    credential->wanted = true;
    if (urgently)
        timer_after(authenticator->next_lookup, 0);
    else if (!timer_is_set(authenticator->next_lookup))
        timer_after(authenticator->next_lookup, BATCHING_DELAY);
}

void authenticate(struct authenticator *authenticator, struct exchange *exchange)
{
    if (exchange->headers.token == NULL) {
        exchange_refuse(exchange, UNAUTHENTICATED);
        return;
    }
    struct credential *credential = credential_of(authenticator, exchange->headers.token);
    int64_t age = exchange->started - credential->checked_at;
    bool outage =
        authenticator->failed_at != 0 && exchange->started - authenticator->failed_at < TRUST_FOR;
    bool trusted =
        credential->state == STATE_APPROVED && (age < TRUST_FOR || (outage && exchange->writes));
    if (!trusted || age > REFRESH_AFTER)
        want(authenticator, credential, !trusted && !outage);
    if (trusted)
        admit(credential, exchange);
    else
        g_queue_push_tail_link(&credential->waiting, &exchange->link);
}
