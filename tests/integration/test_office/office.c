#include "office.h"

#include <glib/gstdio.h>

static void remove_file(void *path)
{
    (void)g_unlink(path);
}

const char *file_of(const char *contents)
{
    char *path = text("%s", stack_path(new_key()));
    assert_true(g_file_set_contents_full(path, contents, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return keep(path, remove_file);
}

const struct output *sanad_as(const struct member *as, const char *command, ...)
{
    FORMATTED(words, command);
    return run("env no_proxy=127.0.0.1 SANAD_TOKEN=%s sanad %s", as->token, words);
}

struct request import_of(const struct member *as, const char *what, const char *sheet)
{
    return (struct request){as, text("/v1/imports/%s", what), .body = sheet};
}

const char *long_roster(int rows)
{
    GString *sheet = g_string_new(ROSTER);
    for (int i = 1; i <= rows; i++)
        g_string_append_printf(sheet, "%d,Subscriber %d,,M%d,10,%d\n", i, i, i, i);
    return keep(g_string_free(sheet, FALSE), g_free);
}

const char *account_id(const struct station *station, const char *account_number)
{
    return sql("SELECT id FROM subscribers WHERE station = %d AND account_number = '%s'",
               station->number, account_number);
}

const char *meter_id(const struct station *station, const char *serial)
{
    return sql("SELECT id FROM meters WHERE station = %d AND serial = '%s'", station->number,
               serial);
}

int main(int argc, char **argv)
{
    stories_begin(argc > 1 ? argv[1] : NULL);
    return run_imports() + run_exports() + run_statements() + run_traces() != 0;
}
