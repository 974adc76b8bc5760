#include "api/read_routes.h"
#include "base/log.h"
#include "base/settings.h"
#include "cli/api.h"
#include "cli/cli.h"

#include <glib/gstdio.h>

/* NULL unless the route is a report, or a list that needs no id. */
static const char *export_name(const struct read_route *route)
{
    if (g_str_has_prefix(route->path, "/v1/reports/"))
        return route->path + strlen("/v1/reports/");
    return route->paged && strchr(route->path, '{') == NULL ? route->path + strlen("/v1/") : NULL;
}

/* Exits, listing the names, if none matches. */
static const char *path_named(const char *name)
{
    if (g_str_equal(name, "journal")) /* the ingress serves it without a read route */
        return "/v1/reports/journal";
    g_autoptr(GString) names = g_string_new("journal");
    for (const struct read_route *route = read_routes(); route->path != NULL; route++) {
        const char *known = export_name(route);
        if (g_strcmp0(known, name) == 0)
            return route->path;
        if (known != NULL)
            g_string_append_printf(names, ", %s", known);
    }
    log_fatal("there is no such export", "exports", names->str, "with --subscriber", "statement");
}

static GString *path_of(const struct options *options)
{
    GString *path = g_string_new(NULL);
    bool is_account_statement =
        g_str_equal(options->operand, "statement") && options->subscriber != NULL;
    if (is_account_statement)
        g_string_printf(path, "/v1/subscribers/%s/statement",
                        id_text(id_option("--subscriber", options->subscriber)).text);
    else
        g_string_assign(path, path_named(options->operand));
    if (g_strcmp0(options->format, "json") == 0) /* which would be one page */
        log_fatal("--format takes csv or hledger");
    add_parameter(path, "format", options->format != NULL ? options->format : "csv");
    add_parameter(path, "from", options->from);
    add_parameter(path, "until", options->until);
    add_parameter(path, "subscriber_id", is_account_statement ? NULL : options->subscriber);
    return path;
}

/* Where an export is written until it is whole; NULL for a device, a pipe or a link. */
static char *partial_name_for(const char *name)
{
    GStatBuf existing;
    bool replaceable = name != NULL && (g_lstat(name, &existing) != 0 || S_ISREG(existing.st_mode));
    return replaceable ? g_strconcat(name, ".partial", NULL) : NULL;
}

int run_export(const struct options *options)
{
    g_autoptr(GString) path = path_of(options);
    (void)setting_required(SETTING_URL); /* these exit, so before any file is made */
    (void)setting_required(SETTING_TOKEN);
    const char *name = options->output;
    g_autofree char *partial = partial_name_for(name);
    FILE *out = name == NULL ? stdout : fopen(partial != NULL ? partial : name, "wbe");
    if (out == NULL)
        log_fatal("cannot write the output", "--output", name, "cause", g_strerror(errno));
    GStatBuf old;
    if (partial != NULL && g_stat(name, &old) == 0)
        (void)fchmod(fileno(out), old.st_mode & ACCESSPERMS);

    g_autoptr(json_t) problem = api_call((struct call){path->str, .out = out});
    bool whole =
        problem == NULL && fclose(out) == 0 && (partial == NULL || g_rename(partial, name) == 0);
    const char *cause = g_strerror(errno);
    if (!whole && partial != NULL)
        (void)g_unlink(partial);
    exit_if_problem(problem);
    if (!whole)
        log_fatal("cannot write the output", "--output", name, "cause", cause);
    return 0;
}
