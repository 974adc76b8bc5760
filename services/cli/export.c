#include "base/log.h"
#include "cli/api.h"
#include "cli/cli.h"

#include <glib/gstdio.h>

static const char *const reports[] = {"journal", "summary", "collections",   "cash", "voucher-gaps",
                                      "ageing",  "debtors", "trial-balance", NULL};
static const char *const lists[] = {"subscribers", "meters",    "invoices", "payments",
                                    "adjustments", "handovers", "review",   NULL};

/* Until the export is whole. */
static char *partial_name;

static void remove_partial(void)
{
    if (partial_name != NULL)
        (void)g_unlink(partial_name);
}

static GString *path_of(const struct options *options)
{
    const char *name = options->operand;
    GString *path = g_string_new(NULL);
    bool is_statement = g_str_equal(name, "statement") && options->subscriber != NULL;
    if (is_statement)
        g_string_printf(path, "/v1/subscribers/%s/statement",
                        id_text(id_option("--subscriber", options->subscriber)).text);
    else if (g_strv_contains(reports, name) || g_strv_contains(lists, name))
        g_string_printf(path, "/v1/%s%s", g_strv_contains(reports, name) ? "reports/" : "", name);
    else
        log_fatal("there is no such export", "reports", g_strjoinv(", ", (char **)reports), "lists",
                  g_strjoinv(", ", (char **)lists), "with --subscriber", "statement");
    add_parameter(path, "format", options->format != NULL ? options->format : "csv");
    add_parameter(path, "from", options->from);
    add_parameter(path, "until", options->until);
    add_parameter(path, "subscriber_id", is_statement ? NULL : options->subscriber);
    return path;
}

static FILE *open_output(const char *name)
{
    if (name == NULL)
        return stdout;
    bool replaceable =
        !g_file_test(name, G_FILE_TEST_EXISTS) ||
        (g_file_test(name, G_FILE_TEST_IS_REGULAR) && !g_file_test(name, G_FILE_TEST_IS_SYMLINK));
    partial_name = replaceable ? g_strconcat(name, ".partial", NULL) : NULL;
    (void)atexit(remove_partial);
    FILE *out = fopen(replaceable ? partial_name : name, "wbe");
    if (out == NULL)
        log_fatal("cannot write the output", "--output", name, "cause", g_strerror(errno));
    return out;
}

int run_export(const struct options *options)
{
    g_autoptr(GString) path = path_of(options);
    FILE *out = open_output(options->output);
    g_autoptr(json_t) problem = api_call((struct call){path->str, .out = out});
    exit_if_problem(problem);
    if (fclose(out) != 0 || (partial_name != NULL && g_rename(partial_name, options->output) != 0))
        log_fatal("cannot write the output", "cause", g_strerror(errno));
    g_clear_pointer(&partial_name, g_free);
    return 0;
}
