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
/* A look-up that nobody waits for, or that would likely fail, first gathers company. */
#define UNHURRIED (100 * MILLISECOND)

/* A device beyond its station's share of these is looked up for each request. */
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

/* One credential's part in a look-up. The pool's thread touches only these. */
struct question {
    struct credential *credential;
    GQueue waiting;
    struct digest hash;
    enum device_state state;
    struct caller caller;
};

struct callers {
    struct job job; /* the one look-up that is out; the rest gather for the next */
    struct ingress *ingress;
    struct part *part;
    bool ever_answered;
    GHashTable *credentials;
    struct shares *remembered;
    GPtrArray *wanted;
    struct timer *next_lookup;
    int64_t failed_at;

    GArray *questions; /* NULL when no look-up is out */
    int64_t asked_at;
    bool answered;
    struct db_fault fault;
};

static int digest_matches(const void *a, const void *b)
{
    return memcmp(a, b, DIGEST_BYTES) == 0;
}

static void read_answer(struct question *question, const PGresult *rows, int row)
{
    question->state = label_value(&device_state_labels, db_text(rows, row, 8));
    question->caller = (struct caller){
        .station = (int32_t)db_int(rows, row, 1),
        .station_id = db_id(rows, row, 2),
        .conventions = {(int)db_int(rows, row, 3), time_zone(db_text(rows, row, 4)),
                        db_id(rows, row, 2)},
        .member_id = db_id(rows, row, 5),
        .manager = label_value(&member_role_labels, db_text(rows, row, 6)) == ROLE_MANAGER,
        .device_id = db_id(rows, row, 7),
    };
    if (question->caller.conventions.zone == NULL)
        log_fatal("this system lacks a station's time zone: install tzdata", "zone",
                  db_text(rows, row, 4));
}

static void ask_database(struct job *job, struct db *db)
{
    struct callers *callers = (struct callers *)job;
    g_autoptr(GHashTable) by_hash = g_hash_table_new(id_hash, digest_matches);
    g_autoptr(GString) buffer = g_string_new(NULL);
    struct db_array hashes = db_array_in(buffer, DB_BYTEA);
    for (unsigned i = 0; i < callers->questions->len; i++) {
        struct question *question = &g_array_index(callers->questions, struct question, i);
        db_array_add(&hashes, &question->hash, DIGEST_BYTES);
        g_hash_table_insert(by_hash, &question->hash, question);
    }
    size_t devices = DB_QUEUE(db, SQL_AUTHENTICATE, db_array_param(&hashes));
    callers->answered = db_exchange(db, LOOKUP_TIMEOUT);
    callers->fault = *db_fault(db);
    if (!callers->answered)
        return;
    const PGresult *rows = db_result(db, devices);
    for (int row = 0; row < PQntuples(rows); row++)
        read_answer(g_hash_table_lookup(by_hash, db_bytes(rows, row, 0).data), rows, row);
}

static void start_lookup(void *pointer)
{
    struct callers *callers = pointer;
    if (callers->questions != NULL)
        return;
    callers->questions = g_array_new(FALSE, FALSE, sizeof(struct question));
    for (unsigned i = 0; i < callers->wanted->len; i++) {
        struct credential *credential = callers->wanted->pdata[i];
        struct question question = {credential, credential->waiting, .hash = credential->hash};
        g_array_append_val(callers->questions, question);
        g_queue_init(&credential->waiting);
        credential->wanted = false;
    }
    g_ptr_array_set_size(callers->wanted, 0);
    callers->asked_at = g_get_monotonic_time();
    pool_submit(callers->ingress->lookups, &callers->job);
}

static void let_in(const struct credential *credential, struct exchange *exchange)
{
    exchange->caller = credential->caller;
    if (admission_enter(exchange))
        exchange->serve(exchange);
}

static void settle(const struct credential *credential, struct exchange *exchange, bool confirmed)
{
    if (credential->state == STATE_APPROVED && (confirmed || exchange->writes))
        let_in(credential, exchange);
    else if (credential->state == STATE_REVOKED)
        exchange_refuse(exchange, DEVICE_REVOKED);
    else if (!confirmed)
        exchange_refuse(exchange, DATABASE_UNAVAILABLE);
    else
        exchange_refuse(exchange,
                        credential->state == STATE_PENDING ? DEVICE_PENDING : UNAUTHENTICATED);
}

/* A token that no device has is never remembered, so guesses take no memory. */
static void remember_if_room(struct callers *callers, struct credential *credential)
{
    int32_t station = credential->caller.station;
    if (credential->remembered_for != 0)
        shares_give_back(callers->remembered, credential->remembered_for, 1);
    bool remembers = credential->state != 0 && shares_have_room(callers->remembered, station);
    credential->remembered_for = remembers ? station : 0;
    if (remembers)
        shares_take(callers->remembered, station, 1);
}

static void take_answer(struct callers *callers, struct question *question)
{
    struct credential *credential = question->credential;
    if (callers->answered) {
        credential->state = question->state;
        credential->caller = question->caller;
        credential->checked_at = callers->asked_at;
        remember_if_room(callers, credential);
    }
    for (GList *link; (link = g_queue_pop_head_link(&question->waiting)) != NULL;)
        settle(credential, link->data, callers->answered);
    if (credential->remembered_for == 0 && !credential->wanted)
        g_hash_table_remove(callers->credentials, credential);
}

static void end_lookup(struct job *job)
{
    struct callers *callers = (struct callers *)job;
    int64_t now = g_get_monotonic_time();
    if (!callers->answered && callers->fault.kind == DB_DEPLOYMENT)
        log_fatal("the ingress cannot use the database", "cause", callers->fault.message);
    if (!callers->answered && now - callers->failed_at > TRUST_FOR)
        log_warning("tokens cannot be checked", "cause", callers->fault.message);
    callers->failed_at = callers->answered ? 0 : now;
    callers->ever_answered |= callers->answered;
    part_set_ready(callers->part, callers->ever_answered);

    g_autoptr(GArray) questions = g_steal_pointer(&callers->questions);
    for (unsigned i = 0; i < questions->len; i++)
        take_answer(callers, &g_array_index(questions, struct question, i));
    if (callers->wanted->len > 0)
        timer_after(callers->next_lookup, callers->answered ? 0 : UNHURRIED);
    else if (!callers->ever_answered)
        timer_after(callers->next_lookup, 500 * MILLISECOND);
}

struct callers *callers_new(struct ingress *ingress)
{
    struct callers *callers = g_new(struct callers, 1);
    *callers = (struct callers){
        .job = {ask_database, end_lookup},
        .ingress = ingress,
        .part = service_add_part(NULL, NULL),
        .credentials = g_hash_table_new_full(id_hash, digest_matches, g_free, NULL),
        .remembered = shares_new(MOST_REMEMBERED),
        .wanted = g_ptr_array_new(),
        .next_lookup = timer_new(start_lookup, callers),
    };
    start_lookup(callers);
    return callers;
}

void callers_free(struct callers *callers)
{
    timer_free(callers->next_lookup);
    g_ptr_array_unref(callers->wanted);
    g_hash_table_unref(callers->credentials);
    shares_free(callers->remembered);
    g_free(callers);
}

static struct credential *credential_of(struct callers *callers, const char *token)
{
    struct digest hash = digest_of(token, strlen(token));
    struct credential *credential = g_hash_table_lookup(callers->credentials, &hash);
    if (credential == NULL) {
        credential = g_new0(struct credential, 1);
        credential->hash = hash;
        g_hash_table_add(callers->credentials, credential);
    }
    return credential;
}

static void want(struct callers *callers, struct credential *credential, bool urgently)
{
    if (!credential->wanted)
        g_ptr_array_add(callers->wanted, credential);
    credential->wanted = true;
    if (urgently)
        timer_after(callers->next_lookup, 0);
    else if (!timer_is_set(callers->next_lookup))
        timer_after(callers->next_lookup, UNHURRIED);
}

void callers_admit(struct callers *callers, struct exchange *exchange)
{
    if (exchange->headers.token == NULL) {
        exchange_refuse(exchange, UNAUTHENTICATED);
        return;
    }
    struct credential *credential = credential_of(callers, exchange->headers.token);
    int64_t age = exchange->started - credential->checked_at;
    bool outage = callers->failed_at != 0 && exchange->started - callers->failed_at < TRUST_FOR;
    bool trusted =
        credential->state == STATE_APPROVED && (age < TRUST_FOR || (outage && exchange->writes));
    if (!trusted || age > REFRESH_AFTER)
        want(callers, credential, !trusted && !outage);
    if (trusted)
        let_in(credential, exchange);
    else
        g_queue_push_tail_link(&credential->waiting, &exchange->link);
}
