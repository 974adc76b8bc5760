#include "ingress/sheets/imports.h"

#include "base/times.h"
#include "ingress/auth/rate.h"
#include "ingress/commands/upload.h"
#include "ingress/http/bounds.h"
#include "ingress/http/stream.h"
#include "service/service.h"

#define CHECK_TIMEOUT (125 * SECOND) /* beyond the pool's own statement_timeout */
#define PROGRESS_MEDIA_TYPE "application/x-ndjson"

enum {
    CHECKED_AT_ONCE = 2000,
    BATCH_WAIT_S = 30,
    LONGEST_COMMAND = 2048
};

struct id import_key(const struct import *import, struct id subject, const char *detail)
{
    struct id station_id = import->request.exchange->caller.station_id;
    g_autofree char *identity =
        g_strjoin(" ", "import", id_text(station_id).text, id_text(subject).text, detail, NULL);
    return id_digest(identity, strlen(identity));
}

const PGresult *import_query(const struct import *import, struct db *db, const char *sql,
                             const struct db_array *arrays, size_t count)
{
    g_autoptr(GArray) params = g_array_new(FALSE, FALSE, sizeof(struct db_param));
    for (size_t i = 0; i < count; i++) {
        struct db_param param = db_array_param(&arrays[i]);
        g_array_append_val(params, param);
    }
    exchange_enter_station(import->request.exchange, db);
    size_t place = db_queue(db, sql, (struct db_param *)params->data, count);
    return db_exchange(db, CHECK_TIMEOUT) ? db_result(db, place) : NULL;
}

bool import_check_all(struct import *import, struct db *db, unsigned count,
                      bool (*check_some)(struct import *import, struct db *db, unsigned first,
                                         unsigned end))
{
    for (unsigned first = 0; first < count; first += CHECKED_AT_ONCE)
        if (!check_some(import, db, first, MIN(first + CHECKED_AT_ONCE, count)))
            return false;
    return true;
}

static void check(struct job *job, struct db *db)
{
    struct import *import = (struct import *)job;
    import->steps = g_array_new(FALSE, FALSE, sizeof(struct step));
    sheet_request_open(&import->request);
    import->plan = import->kind->read(import);
    sheet_request_close(&import->request);
    import->failed = !import->kind->check(import, db);
    if (import->failed)
        import->fault = *db_fault(db);
}

static void release(struct import *import)
{
    import->kind->free(import->plan);
    g_array_unref(import->steps);
    sheet_request_end(&import->request);
}

static json_t *progress_of(const struct import *import, const char *state)
{
    return json_pack("{ss sI sI sI}", "state", state, "total", (json_int_t)import->steps->len,
                     "applied", (json_int_t)import->applied, "refused",
                     (json_int_t)import->refused);
}

static void conclude(struct import *import, const char *state, enum problem problem)
{
    struct exchange *exchange = import->request.exchange;
    enum language language = exchange->headers.language;
    g_autoptr(json_t) report = progress_of(import, state);
    json_object_set_new(report, "present", json_integer((json_int_t)import->present));
    json_object_set_new(report, "totals", import->kind->totals(import));
    json_object_update_new(report, sheet_report(import->request.sheet, language));
    g_autoptr(GString) body = g_string_new(NULL);
    struct verdict verdict = render_report(body, problem, report, language);
    g_string_append_c(body, '\n');
    release(import);
    if (import->progress == NULL) {
        exchange_respond(exchange, verdict, body);
        return;
    }
    stream_write(import->progress, body, NULL, NULL);
    stream_finish(import->progress);
}

static void write_progress(const struct import *import)
{
    g_autoptr(json_t) progress = progress_of(import, "running");
    g_autoptr(GString) line = g_string_new("{}");
    extend_object(line, progress);
    stream_write(import->progress, g_string_append_c(line, '\n'), NULL, NULL);
}

/* Counts one outcome. Gives the problem, if it is one that must stop the import. A key in use means
 * that someone else is importing the same row, and the next check will see what came of that. */
static enum problem note_outcome(struct import *import, const struct step *step,
                                 struct verdict verdict)
{
    if (verdict.problem == IDEMPOTENCY_KEY_REUSED)
        return OPERATION_IN_PROGRESS;
    if (verdict_says_retry(verdict) || verdict.status == 403)
        return verdict.problem;
    if (verdict.problem == PROBLEM_NONE) {
        import->applied++;
    } else {
        import->refused++;
        sheet_refuse(import->request.sheet, step->row, NO_COLUMN, NULL, verdict.problem, NULL);
    }
    return PROBLEM_NONE;
}

static void advance(struct import *import);

static void take_outcomes(struct upload *upload)
{
    struct import *import = (struct import *)upload->context;
    const struct step *steps = &g_array_index(import->steps, struct step, import->sent);
    g_autoptr(GString) unread = g_string_new(NULL);
    enum problem obstacle = PROBLEM_NONE;
    for (size_t i = 0; i < upload->count; i++) {
        if (upload->submissions[i].operation == NULL)
            continue;
        struct verdict verdict = upload_render(upload, i, g_string_truncate(unread, 0));
        enum problem problem = note_outcome(import, &steps[i], verdict);
        obstacle = obstacle != PROBLEM_NONE ? obstacle : problem;
    }
    import->sent += upload->count;
    arena_unref(upload->waiter.exchange->arena);
    if (obstacle != PROBLEM_NONE)
        conclude(import, "interrupted", obstacle);
    else
        advance(import);
}

/* One batch at a time, so that the station's phones never wait behind more than one. */
static void send_batch(struct import *import)
{
    size_t count = MIN(import->steps->len - import->sent, MOST_OPERATIONS);
    struct upload *upload =
        upload_new(exchange_branch(import->request.exchange, count * LONGEST_COMMAND), count);
    rate_charge(import->request.exchange, count);
    for (size_t i = 0; i < count; i++) {
        const struct step *step = &g_array_index(import->steps, struct step, import->sent + i);
        g_autoptr(json_t) body = import->kind->body(import, step);
        struct complaint complaint;
        if (upload_read(upload, i, step->key, operation_of_kind(step->kind), NO_ID, body,
                        &complaint))
            continue;
        import->refused++;
        sheet_errors_add(&import->request.sheet->errors, step->row, NULL, NULL, &complaint);
    }
    upload_start(upload, BATCH_WAIT_S, take_outcomes, import);
}

static void advance(struct import *import)
{
    bool abandoned = import->progress != NULL && !stream_has_reader(import->progress);
    if (import->sent == import->steps->len) {
        conclude(import, "imported", PROBLEM_NONE);
    } else if (abandoned || service_is_draining()) {
        conclude(import, "interrupted", OPERATION_IN_PROGRESS);
    } else {
        if (import->progress != NULL)
            write_progress(import);
        send_batch(import);
    }
}

static void begin(struct job *job)
{
    struct import *import = (struct import *)job;
    struct exchange *exchange = import->request.exchange;
    if (import->failed) {
        release(import);
        exchange_fail(exchange, &import->fault);
    } else if (import->request.sheet->errors.count > 0) {
        conclude(import, "rejected", SHEET_HAS_ERRORS);
    } else if (import->dry_run) {
        conclude(import, "checked", PROBLEM_NONE);
    } else {
        if (import->steps->len > 0 &&
            exchange_header_names(exchange, "Accept", PROGRESS_MEDIA_TYPE))
            import->progress = stream_open(exchange, PROGRESS_MEDIA_TYPE);
        advance(import);
    }
}

static bool take_flag(const struct import *import, const char *name, char *text, bool *flag,
                      struct complaint *complaint)
{
    struct value value;
    bool valid = exchange_read_parameter(
        import->request.exchange, &(struct term){name, .type = TERM_FLAG}, text, &value, complaint);
    *flag = value.number != 0;
    return valid;
}

static bool take_date(struct import *import, char *text, struct complaint *complaint)
{
    const struct exchange *exchange = import->request.exchange;
    struct value value;
    if (!exchange_read_parameter(exchange, &(struct term){"date", .type = TERM_TIME}, text, &value,
                                 complaint))
        return false;
    import->date = value.number;
    if (import->date < YEAR_2000)
        return complain(complaint, FIELD_OUT_OF_ORDER, "date", "2000-01-01");
    return import->date <= exchange->arrived_at ||
           complain(complaint, SHEET_DATE_IN_FUTURE, "date", NULL);
}

static bool take_parameter(void *pointer, const char *name, char *text, struct complaint *complaint)
{
    struct import *import = pointer;
    if (g_str_equal(name, "dry_run"))
        return take_flag(import, name, text, &import->dry_run, complaint);
    if (g_str_equal(name, "allow_lookalikes"))
        return take_flag(import, name, text, &import->allow_lookalikes, complaint);
    return g_str_equal(name, "date")
               ? take_date(import, text, complaint)
               : sheet_request_option(&import->request, name, text, complaint);
}

void serve_import(struct exchange *exchange)
{
    struct import *import = ARENA_ARRAY(exchange->arena, struct import, 1);
    import->kind = exchange->route;
    import->request = (struct sheet_request){
        .job = {check, begin}, .exchange = exchange, .layout = import->kind->layout};
    sheet_request_start(&import->request, take_parameter);
}
