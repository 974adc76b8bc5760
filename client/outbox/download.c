/* Keeps the copy, and with it the one fact that makes a balance right: whether each operation is
 * already in the copy of its account.
 *
 * A page tells of one instant, and no upload runs while it is fetched. At that instant an
 * operation that was never sent is not in the books, and one that was confirmed is. The rest are in
 * doubt, so the request names them and the page says which were applied. Each account is stored in
 * one transaction with that verdict on its operations, so it does not matter how many pages a
 * snapshot takes, how the books move meanwhile, or where it is cut short. */
#include "outbox.sql.h"
#include "outbox/fields.h"
#include "outbox/round.h"
#include "outbox/store.h"

enum {
    PAGE_SIZE = 250,
    MOST_KEYS = 200, /* that the server takes */
    LONGEST_CURSOR = 200
};

static bool is_cursor(const char *text)
{
    static const char letters[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~";
    return text != NULL && *text != '\0' && strlen(text) <= LONGEST_CURSOR &&
           text[strspn(text, letters)] == '\0';
}

static bool is_absent_or_records(const json_t *item, const char *name)
{
    const json_t *records = json_object_get(item, name);
    for (size_t i = 0; i < json_array_size(records); i++)
        if (!json_is_object(json_array_get(records, i)))
            return false;
    return !has_field(item, name) || json_is_array(records);
}

/* Storing an account walks its lists, and must not fail as if the phone's own file were at fault.
 */
static bool is_item(const json_t *item)
{
    return text_in(item, "id") != NULL &&
           (!same_text(text_in(item, "type"), "account") ||
            (is_absent_or_records(item, "meters") && is_absent_or_records(item, "invoices")));
}

static bool is_page(const json_t *page, const char *asked_cursor)
{
    const json_t *items = json_object_get(page, "items");
    const char *cursor = text_in(page, "next_cursor");
    for (size_t i = 0; i < json_array_size(items); i++)
        if (!is_item(json_array_get(items, i)))
            return false;
    return json_is_array(items) && json_is_array(json_object_get(page, "applied")) &&
           json_is_boolean(json_object_get(page, "more")) && is_cursor(cursor) &&
           !(flag_in(page, "more") && same_text(cursor, asked_cursor));
}

static void store_page(sanad_outbox *outbox, const sanad_reply *reply, bool was_complete)
{
    const json_t *page = reply->json;
    bool caught_up = !flag_in(page, "more");
    dumped_auto *applied = json_dumps(json_object_get(page, "applied"), JSON_COMPACT);
    dumped_auto *posted = json_dumps(json_object_get(page, "posted"), JSON_COMPACT);
    store_begin_writing(outbox);
    STORE_RUN(outbox, SQL_STORE_ITEMS, TEXT(reply->text));
    store_run(outbox, SQL_FIND_SUBSCRIBERS_OF_OPERATIONS);
    STORE_RUN(outbox, SQL_MARK_IN_COPY, TEXT(applied), NUMBER(caught_up));
    STORE_RUN(outbox, SQL_DISMISS_POSTED, TEXT(posted));
    if (caught_up && !was_complete) {
        store_run(outbox, SQL_SWEEP_ACCOUNTS);
        store_run(outbox, SQL_SWEEP_TARIFFS);
    }
    STORE_RUN(outbox, SQL_ADVANCE_CURSOR, TEXT(text_in(page, "next_cursor")),
              NUMBER(integer_in(page, "utc_offset")), NUMBER(caught_up), NUMBER(now_ms(outbox)));
    store_end(outbox);
}

/* If history was undone, the next round uploads again before the new snapshot is taken. */
static void restart_snapshot(struct round *round, bool history_undone)
{
    sanad_outbox *outbox = round->outbox;
    store_begin_writing(outbox);
    store_run(outbox, SQL_RESTART_SNAPSHOT);
    if (history_undone) {
        store_run(outbox, SQL_REQUEUE_APPLIED);
        if (sqlite3_changes(outbox->db) > 0)
            round_break_off(round);
    }
    store_end(outbox);
}

/* Whether there is more to fetch. */
static bool fetch_page(struct round *round, bool *restarted)
{
    json_auto_t *place = STORE_ASK(round->outbox, SQL_FEED_PLACE, NUMBER(MOST_KEYS));
    if (place == NULL)
        return false;
    if (integer_in(place, "in_doubt") > MOST_KEYS) { /* as after an import, until it is uploaded */
        round_stop(round, OUTCOME_DEFERRED, "UPLOAD_FIRST",
                   "Too many operations have an unknown outcome. Upload them first.");
        return false;
    }
    const char *cursor = text_in(place, "cursor");
    formatted_auto *path =
        sqlite3_mprintf("/v1/changes?limit=%d&cursor=%s&keys=%s", PAGE_SIZE >> round->halvings,
                        cursor, text_in(place, "keys"));
    reply_auto reply = round_request(round, path, NULL);

    const char *code = text_in(reply.json, "code");
    bool expired = same_text(code, "FEED_CURSOR_EXPIRED");
    if (!*restarted && cursor != NULL && (expired || same_text(code, "CURSOR_INVALID"))) {
        restart_snapshot(round, expired);
        *restarted = true;
        return true;
    }
    if (reply.status != 200 || !is_page(reply.json, cursor)) {
        round_reject(round, &reply);
        return false;
    }
    store_page(round->outbox, &reply, integer_in(place, "complete") != 0);
    round->downloaded += (int64_t)json_array_size(json_object_get(reply.json, "items"));
    return flag_in(reply.json, "more");
}

void download(struct round *round)
{
    bool restarted = false;
    for (bool more = true; more && round_goes_on(round);)
        more = fetch_page(round, &restarted);
}
