/* Saving operations, and a person's review of those that stopped. */
#include "outbox.sql.h"
#include "outbox/amounts.h"
#include "outbox/fields.h"
#include "outbox/keys.h"
#include "outbox/numbers.h"
#include "outbox/store.h"

#include <time.h>

/* An operation must never make the whole upload unreadable, which would stop its neighbours. */
enum {
    LARGEST_BODY = 65536,
    DEEPEST_BODY = 16,
    LONGEST_PATH = 200
};

/* What a person types in the field, and the time that a late upload must not lose. */
static const struct fact {
    const char *path, *amount, *time;
} facts[] = {
    {"/v1/payments", "amount", "received_at"},
    {"/v1/invoices", "reading", "read_at"},
    {"/v1/adjustments", "amount", "occurred_at"},
    {"/v1/handovers", "amount", "occurred_at"},
};

static const struct fact *fact_of(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (same_text(facts[i].path, path))
            return &facts[i];
    return NULL;
}

static bool is_shallow(json_t *json, int depth)
{
    bool shallow = depth <= DEEPEST_BODY;
    for (size_t i = 0; shallow && i < json_array_size(json); i++)
        shallow = is_shallow(json_array_get(json, i), depth + 1);
    for (void *at = json_object_iter(json); shallow && at != NULL;
         at = json_object_iter_next(json, at))
        shallow = is_shallow(json_object_iter_value(at), depth + 1);
    return shallow;
}

static bool is_path(const char *path)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEF0123456789/-_";
    return path != NULL && strncmp(path, "/v1/", 4) == 0 && strlen(path) <= LONGEST_PATH &&
           path[strspn(path, letters)] == '\0';
}

static json_t *read_request(sanad_outbox *outbox, const char *path, const char *text)
{
    if (!is_path(path))
        call_fail(outbox, SANAD_INVALID, "the path must be a route, such as /v1/payments");
    if (text == NULL || strlen(text) > LARGEST_BODY)
        call_fail(outbox, SANAD_INVALID, "the body must be JSON of at most 64 KiB");
    if (!call_is_sound(outbox))
        return NULL;
    json_error_t error;
    json_t *body = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    if (body == NULL)
        call_fail(outbox, SANAD_INVALID, error.text);
    else if (!json_is_object(body) || !is_shallow(body, 1))
        call_fail(outbox, SANAD_INVALID, "the body must be a JSON object, not deeply nested");
    return body;
}

static json_t *present_time(const sanad_outbox *outbox)
{
    time_t now = (time_t)(now_ms(outbox) / 1000);
    char text[32] = "";
    struct tm parts;
    if (gmtime_r(&now, &parts) != NULL)
        (void)strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return json_string(text);
}

/* Until the first sync the station's currency is not known. */
static int currency_digits(sanad_outbox *outbox)
{
    json_auto_t *identity = store_ask(outbox, SQL_IDENTITY, NULL, 0);
    return currency_digits_in(json_object_get(identity, "station"), SCALE_UNKNOWN);
}

/* A mistake is refused now, while the person who made it is still there. The server would refuse
 * it days later, and keep no trace of the cash for a manager. */
static void complete_request(sanad_outbox *outbox, const char *path, json_t *body)
{
    if (!call_is_sound(outbox))
        return;
    check_numbers(outbox, body, currency_digits(outbox));
    const struct fact *fact = fact_of(path);
    if (fact == NULL)
        return;
    if (!has_field(body, fact->amount)) {
        formatted_auto *why = sqlite3_mprintf("%s is missing", fact->amount);
        call_fail(outbox, SANAD_INVALID, why != NULL ? why : fact->amount);
    }
    if (same_text(fact->path, "/v1/payments") &&
        !(has_field(body, "subscriber_id") && has_field(body, "method")))
        call_fail(outbox, SANAD_INVALID, "a payment needs a subscriber_id and a method");
    if (!has_field(body, fact->time))
        json_object_set_new(body, fact->time, present_time(outbox));
}

static void insert(sanad_outbox *outbox, const struct key *key, const char *path,
                   const json_t *body, const char *import_digest)
{
    if (!call_is_sound(outbox))
        return;
    struct key target = key_in_path(path);
    if (key_text(&target) == NULL)
        target = key_parse(text_in(body, "meter_id"));
    dumped_auto *text = json_dumps(body, JSON_COMPACT);
    STORE_RUN(outbox, SQL_INSERT_OPERATION, TEXT(key_text(key)), TEXT(path), TEXT(text),
              TEXT(key_text(&target)), TEXT(import_digest), NUMBER(now_ms(outbox)));
    STORE_RUN(outbox, SQL_INSERT_NEEDS, TEXT(key->text));
    if (call_is_sound(outbox) && sqlite3_changes(outbox->db) > 0) {
        STORE_RUN(outbox, SQL_SHARE_SUBSCRIBER, TEXT(key->text));
        store_run(outbox, SQL_HOLD_DEPENDANTS);
    }
}

static int32_t commit_with_key(sanad_outbox *outbox, const struct key *key, char *out)
{
    if (store_end(outbox) == SANAD_OK && out != NULL)
        memcpy(out, key->text, SANAD_KEY_SIZE);
    return (int32_t)outbox->result;
}

int32_t sanad_outbox_save(sanad_outbox *outbox, const char *path, const char *body, char *key)
{
    call_begin(outbox, NULL);
    json_auto_t *request = read_request(outbox, path, body);
    complete_request(outbox, path, request);
    struct key fresh = key_random();
    store_begin_writing(outbox);
    insert(outbox, &fresh, path, request, NULL);
    return commit_with_key(outbox, &fresh, key);
}

int32_t sanad_outbox_import(sanad_outbox *outbox, const char *queue, const char *item_id,
                            const char *known_key, const char *path, const char *body, char *key)
{
    call_begin(outbox, NULL);
    struct key kept = key_parse(known_key);
    if (known_key == NULL)
        sanad_derive_key(queue, item_id, kept.text);
    if (key_text(&kept) == NULL)
        return call_fail(outbox, SANAD_INVALID, "an item needs a UUID, or a queue and an id");
    json_auto_t *request = read_request(outbox, path, body);
    dumped_auto *canonical = json_dumps(request, JSON_COMPACT | JSON_SORT_KEYS);
    struct key digest = {""};
    if (call_is_sound(outbox) && sanad_derive_key(path, canonical, digest.text) != SANAD_OK)
        call_fail(outbox, SANAD_STORAGE, "out of memory");
    store_begin_writing(outbox);
    json_auto_t *earlier = STORE_ASK(outbox, SQL_IMPORT_DIGEST, TEXT(kept.text));
    if (earlier != NULL && !same_text(text_in(earlier, "digest"), digest.text))
        call_fail(outbox, SANAD_INVALID, "a different item has been imported under this id");
    if (earlier == NULL)
        insert(outbox, &kept, path, request, digest.text);
    return commit_with_key(outbox, &kept, key);
}

/* Begins the transaction of a review. */
static json_t *take_for_review(sanad_outbox *outbox, const char *key)
{
    store_begin_writing(outbox);
    json_t *operation = STORE_ASK(outbox, SQL_OPERATION, TEXT(key));
    const char *state = text_in(operation, "state");
    if (operation == NULL)
        call_fail(outbox, SANAD_NOT_FOUND, "no operation has this key");
    else if (!same_text(state, "blocked") && !same_text(state, "held"))
        call_fail(outbox, SANAD_INVALID, "only a blocked or held operation can be reviewed");
    return operation;
}

int32_t sanad_outbox_dismiss(sanad_outbox *outbox, const char *key)
{
    call_begin(outbox, NULL);
    json_auto_t *operation = take_for_review(outbox, key);
    STORE_RUN(outbox, SQL_DISMISS, TEXT(text_in(operation, "key")), TEXT(NULL));
    return store_end(outbox);
}

/* The server keeps a rule's refusal for its managers, but not a bad field's. */
static bool server_kept_refusal(const json_t *operation)
{
    const json_t *problem = json_object_get(operation, "answer");
    return has_field(problem, "code") && !has_field(problem, "field");
}

static bool may_be_in_the_books(const json_t *operation)
{
    const char *code = text_in(json_object_get(operation, "answer"), "code");
    return code != NULL && strstr(code, "IDEMPOTENCY_") == code;
}

static void inherit(json_t *body, const json_t *original, const char *name)
{
    json_t *value = json_object_get(json_object_get(original, "body"), name);
    if (value != NULL && !has_field(body, name))
        json_object_set(body, name, value);
}

/* A correction is the same fact, so it keeps the original's time and its tie to any refusal. */
static void link_correction(json_t *body, const json_t *original)
{
    const char *path = text_in(original, "path");
    const struct fact *fact = fact_of(path);
    if (fact != NULL)
        inherit(body, original, fact->time);
    if (!same_text(path, "/v1/payments"))
        return;
    if (server_kept_refusal(original))
        json_object_set(body, "replaces", json_object_get(original, "key"));
    inherit(body, original, "replaces");
    inherit(body, original, "voucher_number");
}

int32_t sanad_outbox_correct(sanad_outbox *outbox, const char *key, const char *body, char *new_key)
{
    call_begin(outbox, NULL);
    json_auto_t *original = take_for_review(outbox, key);
    if (may_be_in_the_books(original))
        call_fail(
            outbox, SANAD_INVALID,
            "the server already has something under this key: ask a manager, then dismiss it");
    const char *path = text_in(original, "path"), *old_key = text_in(original, "key");
    json_auto_t *request = read_request(outbox, path, body);
    link_correction(request, original);
    complete_request(outbox, path, request);

    struct key fresh = key_random();
    insert(outbox, &fresh, path, request, NULL);
    STORE_RUN(outbox, SQL_DISMISS, TEXT(old_key), TEXT(fresh.text));
    STORE_RUN(outbox, SQL_REWIRE_DEPENDANTS, TEXT(old_key), TEXT(fresh.text));
    STORE_RUN(outbox, SQL_REWIRE_NEEDS, TEXT(old_key), TEXT(fresh.text));
    store_run(outbox, SQL_HOLD_DEPENDANTS);
    return commit_with_key(outbox, &fresh, new_key);
}
