/* What a server, or anything in its place, answers the phone's library: a line for each request,
 * as "STATUS|Retry-After|body". The phone has a day's work waiting. */
#include "fuzz.h"

#include <glib/gstdio.h>
#include <sanad/outbox.h>
#include <stdlib.h>

#define ID(digit) "00000000-0000-4000-8000-00000000000" #digit

static const struct {
    const char *key, *path, *body;
} work[] = {
    {ID(3), "/v1/invoices", "{\"meter_id\":\"" ID(2) "\",\"reading\":\"150\"}"},
    {ID(4), "/v1/payments",
     "{\"subscriber_id\":\"" ID(1) "\",\"invoice_id\":\"" ID(3) "\",\"amount\":\"5\","
                                                                "\"method\":\"cash\"}"},
};

static int32_t answer(void *pointer, G_GNUC_UNUSED const char *method, const char *url,
                      G_GNUC_UNUSED const char *const *headers, G_GNUC_UNUSED const char *body,
                      G_GNUC_UNUSED int32_t timeout_ms, sanad_reply *reply)
{
    HOLDS(g_str_has_prefix(url, "http://127.0.0.1/v1/") && strpbrk(url, " \r\n#") == NULL);
    g_auto(GStrv) parts = g_strsplit(next_line(pointer), "|", 3);
    if (g_strv_length(parts) < 3)
        return SANAD_INTERRUPTED;
    sanad_reply_set(reply, (int32_t)(strtoul(parts[0], NULL, 10) % 600), parts[1], parts[2],
                    strlen(parts[2]));
    return SANAD_ANSWERED;
}

static int64_t clock_ms(G_GNUC_UNUSED void *unused)
{
    return FUZZ_NOW / 1000;
}

/* No answer may break the phone's own file. The caller frees the result. */
static json_t *told(const sanad_outbox *outbox, int32_t result, char **text)
{
    if (result == SANAD_NOT_FOUND)
        return NULL;
    if (result != SANAD_OK)
        fails(sanad_outbox_error(outbox), __FILE__, __LINE__);
    json_t *json = json_loads(*text, 0, NULL);
    HOLDS(json != NULL);
    sanad_free(*text);
    return json;
}

/* Nothing is lost, and nothing is called applied that no one confirmed. */
static void check_phone(sanad_outbox *outbox, bool confirmed)
{
    char *text = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(work); i++) {
        g_autoptr(json_t) operation =
            told(outbox, sanad_outbox_operation(outbox, work[i].key, &text), &text);
        const char *state = json_string_value(json_object_get(operation, "state"));
        HOLDS(state != NULL && (confirmed || !g_str_equal(state, "applied")));
    }
    json_decref(told(outbox, sanad_outbox_status(outbox, &text), &text));
    json_decref(told(outbox, sanad_outbox_account(outbox, ID(1), &text), &text));
    json_decref(told(outbox, sanad_outbox_find(outbox, "ali", 5, &text), &text));
    json_decref(told(outbox, sanad_outbox_tariffs(outbox, ID(1), &text), &text));
}

static void remove_directory(const char *path)
{
    g_autoptr(GDir) files = g_dir_open(path, 0, NULL);
    for (const char *name; (name = g_dir_read_name(files)) != NULL;) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        g_remove(file);
    }
    g_rmdir(path);
}

void fuzz(struct input *input)
{
    bool confirms = memmem(input->bytes, input->size, "201", 3) != NULL;
    g_autofree char *directory = g_dir_make_tmp("sanad-fuzz-XXXXXX", NULL);
    g_autofree char *file = g_build_filename(directory, "phone.db", NULL);
    sanad_outbox *outbox = NULL;
    HOLDS(sanad_outbox_open(file, &outbox) == SANAD_OK);
    sanad_outbox_set_transport(outbox, answer, input);
    sanad_outbox_set_clock(outbox, clock_ms, NULL);
    HOLDS(sanad_outbox_set_server(outbox, "http://127.0.0.1", "token", NULL) == SANAD_OK);
    char key[SANAD_KEY_SIZE];
    for (size_t i = 0; i < G_N_ELEMENTS(work); i++)
        HOLDS(sanad_outbox_import(outbox, "", work[i].key, work[i].key, work[i].path, work[i].body,
                                  key) == SANAD_OK);

    /* The download comes first once, so that the work is counted on the account before it goes. */
    const uint32_t rounds[] = {SANAD_SYNC_NO_UPLOAD, 0, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(rounds) && input->size > 0; i++) {
        char *text = NULL;
        g_autoptr(json_t) report =
            told(outbox, sanad_outbox_sync(outbox, SANAD_SYNC_NOW | rounds[i], 0, &text), &text);
        HOLDS(json_integer_value(json_object_get(report, "wait_ms")) >= 0);
        check_phone(outbox, confirms);
    }
    sanad_outbox_close(outbox);
    remove_directory(directory);
}
