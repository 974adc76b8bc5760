#include "api/values.h"
#include "base/times.h"
#include "cli.sql.h"
#include "cli/cli.h"
#include "health/probe.h"

#include <math.h>

/* The values are exit statuses, of which 2 is taken by a mistake in the arguments. */
enum verdict {
    VERDICT_OK = 0,
    VERDICT_ATTENTION = 1,
    VERDICT_UNKNOWN = 3,
};

static const char *alert_of(const struct health *health, enum figure figure)
{
    const struct gauge *gauge = figure_infos[figure].gauge;
    return health->values[figure] > gauge->limit ? gauge->alert : NULL;
}

#define HOLD_ALERT "SanadStationHeld"

static enum verdict verdict_of(const struct health *health, const json_t *holds)
{
    if (holds == NULL)
        return VERDICT_UNKNOWN;
    enum verdict verdict = json_array_size(holds) > 0 ? VERDICT_ATTENTION : VERDICT_OK;
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        if (isnan(health->values[figure]))
            return VERDICT_UNKNOWN;
        else if (alert_of(health, figure) != NULL)
            verdict = VERDICT_ATTENTION;
    return verdict;
}

/* NULL if they cannot be read. */
static const PGresult *rows_of(struct db *db, const struct health *health, const char *sql)
{
    if (!dependency_answered(health, DEPENDENCY_POSTGRESQL))
        return NULL;
    size_t place = db_queue(db, sql, NULL, 0);
    return db_exchange(db, 5 * SECOND) ? db_result(db, place) : NULL;
}

/* The held stations, each with the command that it waits on; NULL if that is unknown. */
static json_t *holds_json(struct db *db, const struct health *health)
{
    const PGresult *rows = rows_of(db, health, "SELECT * FROM list_holds()");
    json_t *holds = rows == NULL ? NULL : json_array();
    for (int row = 0; row < PQntuples(rows); row++)
        json_array_append_new(
            holds,
            json_pack("{ss ss ss ss sI ss sb}", "station_id", id_text(db_id(rows, row, 0)).text,
                      "station_name", db_text(rows, row, 1), "key",
                      id_text(db_id(rows, row, 2)).text, "operation", db_text(rows, row, 3),
                      "waiting_seconds", (json_int_t)db_int(rows, row, 4), "cause",
                      db_text(rows, row, 5), "command_at_fault", db_bool(rows, row, 6)));
    return holds;
}

/* Each program's connections to PostgreSQL, which show what is running; NULL if that is unknown. */
static json_t *connections(struct db *db, const struct health *health)
{
    const PGresult *rows = rows_of(db, health, SQL_COUNT_CONNECTIONS);
    if (rows == NULL)
        return NULL;
    json_t *programs = json_object();
    for (int row = 0; row < PQntuples(rows); row++)
        json_object_set_new(programs, db_text(rows, row, 0), json_integer(db_int(rows, row, 1)));
    return programs;
}

static json_t *value_json(double value)
{
    if (isnan(value))
        return json_null();
    return value == (double)(json_int_t)value ? json_integer((json_int_t)value) : json_real(value);
}

static json_t *figures_json(const struct health *health)
{
    json_t *figures = json_object();
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        const struct figure_info *info = &figure_infos[figure];
        json_t *value = value_json(health->values[figure]);
        g_autoptr(json_t) one =
            info->label_value == NULL
                ? json_pack("{so}", info->gauge->name, value)
                : json_pack("{s{so}}", info->gauge->name, info->label_value, value);
        json_object_update_recursive(figures, one);
    }
    return figures;
}

static json_t *alerts_json(const struct health *health, const json_t *holds)
{
    json_t *alerts = json_array_size(holds) > 0 ? json_pack("[s]", HOLD_ALERT) : json_array();
    const char *last = NULL;
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        const char *alert = alert_of(health, figure);
        if (alert != NULL && alert != last) {
            json_array_append_new(alerts, json_string(alert));
            last = alert;
        }
    }
    return alerts;
}

static json_t *failures_json(const struct health *health)
{
    json_t *failures = json_object();
    for (enum dependency each = 0; each < DEPENDENCY_COUNT; each++)
        if (!dependency_answered(health, each))
            json_object_set_new(failures, dependency_names[each],
                                json_of_any_text(health->failures[each]));
    return failures;
}

static void print_as_json(const struct health *health, json_t *programs, json_t *holds)
{
    static const char *const names[] = {
        [VERDICT_OK] = "ok", [VERDICT_ATTENTION] = "attention", [VERDICT_UNKNOWN] = "unknown"};
    print_json(json_pack("{ss so so so sO? sO?}", "health", names[verdict_of(health, holds)],
                         "alerts", alerts_json(health, holds), "unreachable", failures_json(health),
                         "figures", figures_json(health), "connections", programs, "held_stations",
                         holds));
}

static void print_figure(const struct health *health, enum figure figure)
{
    const struct figure_info *info = &figure_infos[figure];
    double value = health->values[figure];
    const char *alert = alert_of(health, figure);
    g_autofree char *name = g_strjoin(": ", info->gauge->meaning, info->label_value, NULL);
    g_autofree char *text =
        isnan(value) ? g_strdup("unknown")
                     : g_strdup_printf("%.*f%s", figure == FIGURE_AMPLIFICATION ? 2 : 0, value,
                                       g_str_has_suffix(info->gauge->name, "_seconds") ? " s" : "");
    printf("%-54s %9s%s%s\n", name, text, alert != NULL ? "  " : "", alert != NULL ? alert : "");
}

static void print_absent(const json_t *programs)
{
    static const char *const expected[] = {"sanad-ingress", "sanad-billing", "sanad-payment",
                                           "sanad-sms", "sanad-webhook"};
    for (size_t i = 0; programs != NULL && i < G_N_ELEMENTS(expected); i++)
        if (json_object_get(programs, expected[i]) == NULL)
            printf("No %s is connected to PostgreSQL.\n", expected[i]);
}

static const char *text_in(const json_t *object, const char *name)
{
    return json_string_value(json_object_get(object, name));
}

static void print_hold(const json_t *hold)
{
    const char *station = text_in(hold, "station_id");
    print_line("Station %s (%s) is held.  " HOLD_ALERT, station, text_in(hold, "station_name"));
    print_line("  Command:    %s %s, waiting for %" JSON_INTEGER_FORMAT " s",
               text_in(hold, "operation"), text_in(hold, "key"),
               json_integer_value(json_object_get(hold, "waiting_seconds")));
    print_line("  Cause:      %s", text_in(hold, "cause"));
    if (json_is_true(json_object_get(hold, "command_at_fault")))
        print_line("  To go on without it: sanad set-aside %s --station %s", text_in(hold, "key"),
                   station);
    else
        puts("  This command is only the next in line. The station goes on once the cause ends.");
    putchar('\n');
}

static void print_as_text(const struct health *health, json_t *programs, const json_t *holds)
{
    static const char *const verdicts[] = {[VERDICT_OK] = "Every figure is within its limit.",
                                           [VERDICT_ATTENTION] =
                                               "Look up each name on the right in the runbook.",
                                           [VERDICT_UNKNOWN] = "Some figures could not be read."};
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        print_figure(health, figure);
    for (void *at = json_object_iter(programs); at != NULL;
         at = json_object_iter_next(programs, at))
        print_line("Connections to PostgreSQL: %-27s %9" JSON_INTEGER_FORMAT,
                   json_object_iter_key(at), json_integer_value(json_object_iter_value(at)));
    putchar('\n');
    for (size_t i = 0; i < json_array_size(holds); i++)
        print_hold(json_array_get(holds, i));
    print_absent(programs);
    for (enum dependency each = 0; each < DEPENDENCY_COUNT; each++)
        if (!dependency_answered(health, each))
            print_line("No answer from %s: %s", dependency_names[each], health->failures[each]);
    puts(verdicts[verdict_of(health, holds)]);
}

int run_status(const struct options *options)
{
    g_autoptr(Db) db = open_database_read_only(PROBE_DB_SETTINGS);
    g_autoptr(Probe) probe = probe_new();
    struct health health = probe_take(probe, db);
    g_autoptr(json_t) programs = connections(db, &health);
    g_autoptr(json_t) holds = holds_json(db, &health);
    if (options->json)
        print_as_json(&health, programs, holds);
    else
        print_as_text(&health, programs, holds);
    return (int)verdict_of(&health, holds);
}
