#include "survey.h"

#include <glib/gstdio.h>

void note_stage(const char *done)
{
    static int64_t since;
    int64_t now = g_get_monotonic_time();
    if (done != NULL)
        g_printerr("%s in %.0f s\n", done, (double)(now - since) / G_TIME_SPAN_SECOND);
    since = now;
}

struct customer any_customer(const struct site *site)
{
    const char *row = "";
    while (*row == '\0')
        row = sql("SELECT s.id, name, phone, account_number, serial, money_text(s.balance, 2),"
                  "       s.last_invoice_id, paid.document_id"
                  " FROM (SELECT * FROM subscribers WHERE station = %d"
                  "       ORDER BY event OFFSET %d LIMIT 1) s"
                  " JOIN meters m ON (m.station, subscriber_id) = (s.station, s.id) AND in_service,"
                  " LATERAL (SELECT document_id FROM ledger"
                  "          WHERE station = s.station AND subscriber_id = s.id AND debit = 'cash'"
                  "          ORDER BY number + 0 DESC LIMIT 1) paid"
                  " WHERE phone IS NOT NULL",
                  site->station.number, g_rand_int_range(site->dice, 0, site->subscribers));
    char **cell = keep(g_strsplit(row, "|", -1), (GDestroyNotify)g_strfreev);
    return (struct customer){cell[0], cell[1], cell[2], cell[3],
                             cell[4], cell[5], cell[6], cell[7]};
}

const char *money_in(const char *query, ...)
{
    FORMATTED(whole, query);
    return sql("SELECT money_text(coalesce((%s), 0), 2)", whole);
}

size_t count_items(const struct answer *answer)
{
    return json_array_size(json_at(answer->json, "items"));
}

static const struct answer *timed_ask(const char *feature, struct request request, int status)
{
    int64_t start = g_get_monotonic_time();
    const struct answer *answer = ask(request);
    figure_since(feature, start);
    return assert_status(answer, status);
}

const struct answer *timed_get(const char *feature, const struct member *as, const char *path, ...)
{
    FORMATTED(whole, path);
    return timed_ask(feature, (struct request){as, whole, .method = "GET"}, 200);
}

const struct answer *timed_post(const char *feature, struct request request)
{
    return timed_ask(feature, with_header(request, "Prefer: wait=60"), 201);
}

const struct answer *timed_run(const char *feature, const struct member *as, const char *command,
                               ...)
{
    FORMATTED(whole, command);
    g_setenv("SANAD_TOKEN", as->token, TRUE);
    int64_t start = g_get_monotonic_time();
    const char *printed = run_ok("%s", whole);
    figure_since(feature, start);
    struct answer *answer = keep_new(struct answer, 1);
    *answer = (struct answer){.request = whole, .status = 200, .headers = ""};
    answer_set_body(answer, printed);
    return answer;
}

static void remove_file(void *path)
{
    (void)g_unlink(path);
}

const char *scratch_file(const char *name, const char *contents)
{
    char *path = text("%s", stack_path(name));
    assert_true(g_file_set_contents_full(path, contents, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return keep(path, remove_file);
}

void await_relays(void)
{
    eventually(!sql_finds("SELECT FROM relay_cursors JOIN stations USING (station)"
                          " WHERE position < last_event"));
}
