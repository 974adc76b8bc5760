#include "world.h"

#include <glib/gstdio.h>

struct world world;

static void *keep(void *thing)
{
    g_ptr_array_add(world.kept, thing);
    return thing;
}

char *json(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return keep(g_strdelimit(text, "'", '"'));
}

const char *at(const char *document, const char *path)
{
    json_auto_t *root = json_loads(document, 0, NULL);
    g_auto(GStrv) steps = g_strsplit(path, ".", -1);
    json_t *value = root;
    for (char **step = steps; *step != NULL; step++)
        value = json_is_array(value) ? json_array_get(value, strtoul(*step, NULL, 10))
                                     : json_object_get(value, *step);
    if (value == NULL)
        return "(absent)";
    return keep(json_is_string(value) ? g_strdup(json_string_value(value))
                                      : json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT));
}

const char *taken(int32_t result, char **json)
{
    if (result != SANAD_OK)
        fail_msg("%s", sanad_outbox_error(world.outbox));
    const char *copy = keep(g_strdup(*json));
    sanad_free(*json);
    return copy;
}

static const char *result_for(const char *key)
{
    const char *given = g_hash_table_lookup(world.results, key);
    if (given == NULL)
        return json("{'key':'%s','status':201,'body':{'id':'%s'}}", key, key);
    return json("{'key':'%s','status':%.3s,'body':%s}", key, given,
                given[4] == '{' ? given + 4 : json("{'code':'%s'}", given + 4));
}

static const char *answer_upload(const char *body)
{
    world.last_upload = keep(g_strdup(body));
    json_auto_t *request = json_loads(body, 0, NULL);
    const json_t *operations = json_object_get(request, "operations");
    g_autoptr(GString) results = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(operations); i++) {
        const char *key = json_string_value(json_object_get(json_array_get(operations, i), "key"));
        const char *name = g_hash_table_lookup(world.names, key);
        g_string_append_printf(world.uploads, "%s%s", i == 0 ? "" : " ", name ? name : "?");
        g_string_append_printf(results, "%s%s", i == 0 ? "" : ",", result_for(key));
    }
    g_string_append_c(world.uploads, '|');
    return json("{'results':[%s]}", results->str);
}

static const char *good_answer(const char *url, const char *body)
{
    if (body != NULL)
        return answer_upload(body);
    if (g_str_has_suffix(url, "/v1/me"))
        return json("{'member':{'id':'%s'},"
                    "'station':{'id':'aden','currency_digits':2,'cycle':'15-days'}}",
                    world.member_id);
    if (g_queue_is_empty(&world.pages))
        given_page("", "", false);
    return g_queue_pop_head(&world.pages);
}

static int32_t transport(void *context G_GNUC_UNUSED, const char *method, const char *url,
                         const char *const *headers, const char *body, int32_t timeout_ms,
                         sanad_reply *reply)
{
    assert_string_equal(method, body == NULL ? "GET" : "POST");
    assert_true(g_str_has_prefix(headers[0], "Authorization: Bearer "));
    world.requests++;
    world.now_ms += world.request_takes_ms;
    world.last_url = keep(g_strdup(url));
    world.last_timeout_ms = timeout_ms;
    if (world.during_request != NULL)
        world.during_request();

    struct mishap answer = {SANAD_ANSWERED, 200, NULL, ""};
    if (g_queue_is_empty(&world.mishaps) || body != NULL)
        answer.body = good_answer(url, body);
    if (!g_queue_is_empty(&world.mishaps))
        answer = *(struct mishap *)g_queue_pop_head(&world.mishaps);
    if (answer.delivery == SANAD_ANSWERED)
        sanad_reply_set(reply, answer.status, answer.retry_after, answer.body,
                        answer.body == NULL ? 0 : strlen(answer.body));
    return answer.delivery;
}

static int64_t read_clock(void *context G_GNUC_UNUSED)
{
    return world.now_ms;
}

static uint32_t draw_jitter(void *context G_GNUC_UNUSED)
{
    return world.jitter;
}

void restart_app(void)
{
    sanad_outbox_close(world.outbox);
    assert_int_equal(sanad_outbox_open(world.file, &world.outbox), SANAD_OK);
    sanad_outbox_set_transport(world.outbox, transport, NULL);
    sanad_outbox_set_clock(world.outbox, read_clock, NULL);
    sanad_outbox_set_jitter(world.outbox, draw_jitter, NULL);
    assert_int_equal(sanad_outbox_set_server(world.outbox, "http://127.0.0.1/", "secret-1", NULL),
                     SANAD_OK);
}

/* It begins at 2026-03-10T09:00:00Z, signed in, with a copy that holds Ali, who owes 1,000. */
int world_begin(void **state G_GNUC_UNUSED)
{
    world = (struct world){.directory = g_dir_make_tmp("sanad-outbox-XXXXXX", NULL),
                           .now_ms = 1773133200000,
                           .results = g_hash_table_new(g_str_hash, g_str_equal),
                           .member_id = "salem",
                           .uploads = g_string_new(NULL),
                           .names = g_hash_table_new(g_str_hash, g_str_equal),
                           .kept = g_ptr_array_new_with_free_func(g_free)};
    world.file = keep(g_build_filename(keep(world.directory), "phone.db", NULL));
    restart_app();
    given_page(account_item(ALI, "1000.00"), "", false);
    assert_at(sync_now(), "outcome", "done");
    world.requests = 0;
    return 0;
}

int world_end(void **state G_GNUC_UNUSED)
{
    sanad_outbox_close(world.outbox);
    g_autoptr(GDir) files = g_dir_open(world.directory, 0, NULL);
    for (const char *name; (name = g_dir_read_name(files)) != NULL;)
        g_remove(keep(g_build_filename(world.directory, name, NULL)));
    g_rmdir(world.directory);
    g_queue_clear(&world.mishaps);
    g_queue_clear(&world.pages);
    g_hash_table_unref(world.results);
    g_hash_table_unref(world.names);
    g_string_free(world.uploads, TRUE);
    g_ptr_array_unref(world.kept);
    return 0;
}

const char *name_key(const char *name, const char *key)
{
    char *copy = keep(g_strdup(key));
    g_hash_table_insert(world.names, copy, (char *)name);
    return copy;
}

const char *save(const char *name, const char *path, const char *body)
{
    char key[SANAD_KEY_SIZE];
    if (sanad_outbox_save(world.outbox, path, json("%s", body), key) != SANAD_OK)
        fail_msg("%s", sanad_outbox_error(world.outbox));
    return name_key(name, key);
}

const char *pay(const char *name, const char *subscriber, int amount)
{
    return save(name, "/v1/payments",
                json("{'subscriber_id':'%s','amount':%d,'method':'cash'}", subscriber, amount));
}

void given_mishap(struct mishap mishap)
{
    g_queue_push_tail(&world.mishaps, keep(g_memdup2(&mishap, sizeof mishap)));
}

void given_result(const char *key, const char *status_and_code)
{
    g_hash_table_insert(world.results, (char *)key, (char *)status_and_code);
}

void given_page(const char *items, const char *applied, bool more)
{
    g_queue_push_tail(&world.pages, json("{'items':[%s],'applied':[%s],'utc_offset':10800,"
                                         "'next_cursor':'c%u','more':%s}",
                                         items, applied, world.kept->len, more ? "true" : "false"));
}

const char *account_item(const char *id, const char *balance)
{
    bool ali = g_str_equal(id, ALI);
    return json("{'type':'account','id':'%s','invoices':[],'reversals':[],'cycles':[],"
                "'subscriber':{'id':'%s','name':'%s','phone':'%s','balance':'%s'},'meters':[%s]}",
                id, id, ali ? "عَلي أحمد" : "Mona", ali ? "+967 771-234-567" : "", balance,
                ali ? "{'id':'" ALIS_METER "','serial':'SN 7','reading':'100','digits':3,"
                      "'multiplier':'1','in_service':true}"
                    : "");
}

const char *sync_with(uint32_t flags)
{
    char *report = NULL;
    return taken(sanad_outbox_sync(world.outbox, flags, 0, &report), &report);
}

const char *sync_now(void)
{
    return sync_with(SANAD_SYNC_NOW);
}

const char *account(const char *subscriber)
{
    char *found = NULL;
    return taken(sanad_outbox_account(world.outbox, subscriber, &found), &found);
}

const char *operation(const char *key)
{
    char *found = NULL;
    return taken(sanad_outbox_operation(world.outbox, key, &found), &found);
}

const char *status(void)
{
    char *found = NULL;
    return taken(sanad_outbox_status(world.outbox, &found), &found);
}

int main(void)
{
    return test_saving() + test_numbers() + test_finding() + test_storage() + test_order() +
               test_failures() + test_balances() >
           0;
}
