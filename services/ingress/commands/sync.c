/* POST /v1/sync: many operations, each with its own key and result. */
#include "api/render.h"
#include "api/request.h"
#include "base/text.h"
#include "ingress/auth/rate.h"
#include "ingress/commands/bad_items.h"
#include "ingress/commands/upload.h"
#include "ingress/commands/writes.h"
#include "ingress/http/bounds.h"

#include <event2/buffer.h>
#include <event2/http.h>

/* What /v1/sync keeps of an item beside its submission. */
struct sync_item {
    const char *key; /* as the client wrote it, if it was text */
    const struct complaint *complaint;
};

static void append_result(const struct upload *upload, size_t place, GString *out, bool *retry)
{
    const struct exchange *exchange = upload->waiter.exchange;
    const struct sync_item *item = &((const struct sync_item *)upload->context)[place];
    g_string_append(out, place == 0 ? "{\"key\":" : ",{\"key\":");
    if (item->key == NULL)
        g_string_append(out, "null");
    else
        text_append_json(out, item->key);
    render_name(out, "body");
    struct verdict verdict =
        item->complaint != NULL ? answer_complaint(out, item->complaint, exchange->headers.language)
                                : upload_render(upload, place, out);
    render_name(out, "status");
    g_string_append(out, decimal_fixed(verdict.status, 0).text);
    g_string_append(out, verdict.replayed ? ",\"replayed\":true}" : ",\"replayed\":false}");
    *retry |= verdict_says_retry(verdict);
}

static void answer_sync(struct upload *upload)
{
    g_autoptr(GString) body = g_string_sized_new(upload->count * 320);
    bool retry = false;
    g_string_append(body, "{\"results\":[");
    for (size_t i = 0; i < upload->count; i++)
        append_result(upload, i, body, &retry);
    if (retry)
        exchange_add_header(upload->waiter.exchange, "Retry-After", RETRY_AFTER_S);
    exchange_respond(upload->waiter.exchange, VERDICT_OK, g_string_append(body, "]}"));
}

static bool is_object_of(json_t *object, const char *name, const char *const *fields,
                         struct complaint *complaint)
{
    if (!json_is_object(object))
        return complain(complaint, FIELD_WRONG_TYPE, name, "object");
    for (void *at = json_object_iter(object); at != NULL; at = json_object_iter_next(object, at))
        if (!g_strv_contains(fields, json_object_iter_key(at)))
            return complain(complaint, FIELD_UNKNOWN, json_object_iter_key(at), NULL);
    return true;
}

/* NULL unless it is a string with no U+0000 to cut it short. */
static const char *whole_text(const json_t *json)
{
    const char *text = json_string_value(json);
    return text != NULL && strlen(text) == json_string_length(json) ? text : NULL;
}

static bool read_item(struct upload *upload, size_t place, json_t *item,
                      struct complaint *complaint)
{
    if (!is_object_of(item, "operation", (const char *const[]){"key", "path", "body", NULL},
                      complaint))
        return false;
    const json_t *key_json = json_object_get(item, "key");
    struct id key;
    enum problem problem = key_parse(whole_text(key_json), &key);
    if (problem != PROBLEM_NONE)
        return complain(complaint, key_json != NULL ? IDEMPOTENCY_KEY_INVALID : problem, "key",
                        NULL);
    const char *path = whole_text(json_object_get(item, "path"));
    if (path == NULL)
        return complain(complaint, FIELD_MISSING, "path", NULL);
    struct id path_id;
    const struct operation *operation = operation_at(path, &path_id);
    if (operation == NULL)
        return complain(complaint, ROUTE_NOT_FOUND, "path", NULL);
    return upload_read(upload, place, key, operation, path_id, json_object_get(item, "body"),
                       complaint);
}

static const json_t *operations_in(json_t *body, struct complaint *complaint)
{
    if (body == NULL ||
        !is_object_of(body, "body", (const char *const[]){"operations", NULL}, complaint))
        return NULL;
    const json_t *operations = json_object_get(body, "operations");
    if (!json_is_array(operations))
        complain(complaint, operations == NULL ? FIELD_MISSING : FIELD_WRONG_TYPE, "operations",
                 "array");
    else if (json_array_size(operations) > MOST_OPERATIONS)
        complain(complaint, TOO_MANY_OPERATIONS, "operations", G_STRINGIFY(MOST_OPERATIONS));
    else
        return operations;
    return NULL;
}

static json_t *take_body(struct exchange *exchange, const struct complaint **unreadable,
                         struct complaint *complaint)
{
    struct evbuffer *buffer = evhttp_request_get_input_buffer(exchange->request);
    const char *bytes = (const char *)evbuffer_pullup(buffer, -1);
    json_t *body = request_parse(bytes, exchange->body_size, complaint);
    if (body == NULL)
        body = parse_around_bad_items(exchange->arena, bytes, exchange->body_size, unreadable);
    evbuffer_drain(buffer, exchange->body_size);
    return body;
}

void serve_sync(struct exchange *exchange)
{
    if (!rate_admit(exchange))
        return;
    struct complaint complaint;
    const struct complaint *unreadable[MOST_OPERATIONS] = {NULL};
    g_autoptr(json_t) body = take_body(exchange, unreadable, &complaint);
    const json_t *operations = operations_in(body, &complaint);
    if (operations == NULL) {
        exchange_complain(exchange, &complaint);
        return;
    }
    struct upload *upload = upload_new(exchange, json_array_size(operations));
    rate_charge(exchange, MAX(upload->count, 1) - 1);
    struct sync_item *items = ARENA_ARRAY(exchange->arena, struct sync_item, upload->count);
    for (size_t i = 0; i < upload->count; i++) {
        json_t *item = json_array_get(operations, i);
        items[i].key = arena_text(exchange->arena, whole_text(json_object_get(item, "key")));
        items[i].complaint = unreadable[i];
        if (unreadable[i] == NULL && !read_item(upload, i, item, &complaint))
            items[i].complaint = arena_copy(exchange->arena, &complaint, sizeof complaint);
    }
    upload_start(upload, USUAL_WAIT_S, answer_sync, items);
}
