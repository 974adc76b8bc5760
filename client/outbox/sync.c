/* The coordinator: whether a round may run, as whom, and when the next one may. */
#include "outbox.sql.h"
#include "outbox/amounts.h"
#include "outbox/curl_transport.h"
#include "outbox/fields.h"
#include "outbox/keys.h"
#include "outbox/round.h"
#include "outbox/store.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#define HISTORY_MS ((int64_t)90 * 24 * 60 * 60 * 1000)

enum {
    USUAL_DEADLINE_MS = 60 * 1000
};

/* The system lets go of the lock however its holder dies. Closing the result does too. */
static int lock_for_sync(sanad_outbox *outbox)
{
    formatted_auto *path = sqlite3_mprintf("%s-sync", sqlite3_db_filename(outbox->db, "main"));
    int lock = path == NULL ? -1 : open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0)
        return lock;
    if (errno == EWOULDBLOCK)
        call_fail(outbox, SANAD_BUSY, "another handle is syncing this file");
    else
        call_fail(outbox, SANAD_STORAGE, strerror(errno));
    if (lock >= 0)
        close(lock);
    return -1;
}

static bool is_identity(const json_t *me)
{
    const json_t *station = json_object_get(me, "station");
    int64_t digits = integer_in(station, "currency_digits");
    return text_in(json_object_get(me, "member"), "id") != NULL && text_in(station, "id") != NULL &&
           digits >= 0 && digits <= MOST_CURRENCY_DIGITS;
}

static bool same_id_of(const char *what, const json_t *a, const json_t *b)
{
    return same_text(text_in(json_object_get(a, what), "id"),
                     text_in(json_object_get(b, what), "id"));
}

/* Keys and cash belong to a member, so a new token must prove to be the same member's before
 * anything is sent with it. Only a digest of the token is kept. */
static void identify(struct round *round)
{
    sanad_outbox *outbox = round->outbox;
    struct key digest = {""};
    sanad_derive_key("token", outbox->token, digest.text);
    json_auto_t *known = store_ask(outbox, SQL_IDENTITY, NULL, 0);
    if (same_text(text_in(known, "token_digest"), digest.text) || !round_goes_on(round))
        return;

    reply_auto reply = round_request(round, "/v1/me", NULL);
    if (reply.status != 200 || !is_identity(reply.json))
        round_reject(round, &reply);
    else if (has_field(known, "member") &&
             !(same_id_of("member", known, reply.json) && same_id_of("station", known, reply.json)))
        round_stop(round, OUTCOME_DEFERRED, "ANOTHER_MEMBER",
                   "This outbox belongs to another member.");
    else
        STORE_RUN(outbox, SQL_STORE_IDENTITY, TEXT(key_text(&digest)), TEXT(reply.text));
}

static void run(struct round *round, uint32_t flags)
{
    if (round->outbox->token == NULL) {
        round_stop(round, OUTCOME_DEFERRED, "SIGNED_OUT", "Nobody is signed in.");
        return;
    }
    struct curl_session session = {NULL};
    if (round->transport == NULL) {
        round->transport = DEFAULT_TRANSPORT;
        round->transport_context = &session;
    }
    identify(round);
    if (!(flags & SANAD_SYNC_NO_UPLOAD))
        upload(round);
    if (!(flags & SANAD_SYNC_NO_DOWNLOAD))
        download(round);
    curl_session_end(&session);
    round->transport_context = NULL;
}

static json_t *report_of(const struct round *round, int64_t wait_ms)
{
    return json_pack("{s:s,s:O?,s:I,s:I,s:I,s:I,s:I}", "outcome", outcome_name(round->outcome),
                     "reason", round->reason, "wait_ms", (json_int_t)wait_ms, "requests",
                     (json_int_t)round->requests, "applied", (json_int_t)round->applied, "blocked",
                     (json_int_t)round->blocked, "downloaded", (json_int_t)round->downloaded);
}

static uint32_t draw_jitter(const sanad_outbox *outbox)
{
    if (outbox->jitter != NULL)
        return outbox->jitter(outbox->jitter_context);
    uint32_t jitter = 0;
    sqlite3_randomness(sizeof jitter, &jitter);
    return jitter;
}

/* The wait is kept in the file, so restarting the app does not shorten it. A round that sent
 * nothing, as when nobody is signed in, advises a wait but holds no later round to it. */
static json_t *conclude(const struct round *round, int64_t earlier_failures)
{
    sanad_outbox *outbox = round->outbox;
    bool failed = round->outcome >= OUTCOME_RETRYABLE;
    bool tried = round->requests > 0;
    int64_t failures = failed ? earlier_failures + tried : 0;
    int64_t demanded_ms = failed ? round->demanded_ms : 0;
    int64_t backed_off_ms =
        failed ? backoff_ms(failures, draw_jitter(outbox), round->suggested_ms) : 0;
    int64_t wait_ms = MAX_OF(backed_off_ms, demanded_ms);
    json_t *report = report_of(round, wait_ms);
    dumped_auto *text = json_dumps(report, JSON_COMPACT);

    store_begin_writing(outbox);
    STORE_RUN(outbox, SQL_END_ROUND, NUMBER(now_ms(outbox)), NUMBER(failures),
              NUMBER(tried ? wait_ms : 0), NUMBER(demanded_ms), TEXT(text),
              NUMBER(round->halvings));
    STORE_RUN(outbox, SQL_FORGET_OLD_OPERATIONS, NUMBER(now_ms(outbox) - HISTORY_MS));
    store_end(outbox);
    return report;
}

int32_t sanad_outbox_sync(sanad_outbox *outbox, uint32_t flags, int32_t deadline_ms, char **report)
{
    call_begin(outbox, report);
    if (outbox->url == NULL || deadline_ms < 0)
        call_fail(outbox, SANAD_INVALID, "a round needs a server, and a deadline of 0 or more");
    if (outbox->transport == NULL && !HAS_DEFAULT_TRANSPORT)
        call_fail(outbox, SANAD_INVALID, "this build has no libcurl, so it needs a transport");
    int lock = call_is_sound(outbox) ? lock_for_sync(outbox) : -1;
    if (lock < 0)
        return (int32_t)outbox->result;

    struct round round = {.outbox = outbox,
                          .transport = outbox->transport,
                          .transport_context = outbox->transport_context,
                          .started_ms = steady_ms(outbox),
                          .allowed_ms = deadline_ms > 0 ? deadline_ms : USUAL_DEADLINE_MS};
    json_auto_t *schedule = STORE_ASK(outbox, SQL_SCHEDULE, NUMBER(now_ms(outbox)));
    int64_t wait_ms = integer_in(schedule, flags & SANAD_SYNC_NOW ? "demanded_ms" : "wait_ms");
    json_auto_t *told = NULL;
    if (wait_ms > 0) {
        round.outcome = OUTCOME_WAITING;
        told = report_of(&round, wait_ms);
    } else {
        round.halvings = integer_in(schedule, "halvings");
        run(&round, flags);
        told = conclude(&round, integer_in(schedule, "failures"));
    }
    json_decref(round.reason);
    close(lock);
    return call_answer(outbox, told, report);
}

int32_t sanad_outbox_status(sanad_outbox *outbox, char **json)
{
    call_begin(outbox, json);
    store_begin_reading(outbox);
    json_auto_t *status = store_ask(outbox, SQL_STATUS, NULL, 0);
    json_auto_t *schedule = STORE_ASK(outbox, SQL_SCHEDULE, NUMBER(now_ms(outbox)));
    store_end(outbox);
    json_object_del(schedule, "demanded_ms");
    json_object_del(schedule, "halvings");
    json_object_update(status, schedule);
    return call_answer(outbox, status, json);
}
