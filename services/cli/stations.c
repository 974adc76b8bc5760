#include "api/values.h"
#include "base/log.h"
#include "base/times.h"
#include "cli.sql.h"
#include "cli/codes.h"
#include "cli/operator.h"

/* As both PostgreSQL and this system spell it, since each works out days in it. */
static const char *known_zone(struct operator_commands *commands, const char *name)
{
    size_t found = DB_QUEUE(commands->db, SQL_ZONE_EXISTS, db_text_param(name));
    exchange_or_exit(commands->db);
    const PGresult *rows = db_result(commands->db, found);
    if (PQntuples(rows) == 0 || time_zone(db_text(rows, 0, 0)) == NULL)
        log_fatal("there is no such time zone; name one like Asia/Aden", "--timezone", name);
    return arena_text(commands->arena, db_text(rows, 0, 0));
}

static const char *checked_name(struct arena *arena, const char *name)
{
    struct complaint complaint;
    struct value value;
    if (!value_from_text(&(struct reader){.arena = arena, .complaint = &complaint},
                         term_named("name"), "--name", name, strlen(name), &value))
        log_fatal(complaint_detail(&complaint, LANGUAGE_ENGLISH));
    return value.text;
}

static void insert_station(struct operator_commands *commands, const struct options *options,
                           struct id id)
{
    g_autofree char *currency = g_ascii_strup(options->currency, -1);
    g_autofree char *country = g_ascii_strup(options->country, -1);
    const char *cycle = options->cycle != NULL ? options->cycle : "month";
    if (currency_digits(currency) < 0)
        log_fatal("that is not an ISO 4217 currency, like YER", "--currency", options->currency);
    if (!is_country(country))
        log_fatal("that is not an ISO 3166 country, like YE", "--country", options->country);
    if (label_value(&billing_cycle_labels, cycle) == 0)
        log_fatal("the cycle must be month, 15-days or 10-days", "--cycle", cycle);
    Sanad__Founding founding = SANAD__FOUNDING__INIT;
    founding.name = (char *)checked_name(commands->arena, options->name);
    founding.currency = arena_text(commands->arena, currency);
    founding.currency_digits = currency_digits(currency);
    founding.timezone = (char *)known_zone(commands, options->timezone);
    founding.country = arena_text(commands->arena, country);
    founding.cycle = (char *)cycle;
    commands->founding = arena_copy(commands->arena, &founding, sizeof founding);

    /* Left open, so that the station is committed together with its first manager. */
    db_queue(commands->db, "BEGIN ISOLATION LEVEL READ COMMITTED", NULL, 0);
    create_station(commands->db, id, &founding, 0);
}

int run_station_create(const struct options *options)
{
    struct operator_commands commands = operator_commands_new();
    struct new_member manager = operator_add_member(
        &commands, options->manager != NULL ? options->manager : "Manager", "manager");
    if (awaits_recovery(commands.db)) /* it could take the number of a station that was lost */
        log_fatal("the database has lost commits: run `sanad recover` first");
    struct id id = id_random();
    insert_station(&commands, options, id);
    g_autofree char *zone = g_strdup(commands.founding->timezone);

    struct id_text station = id_text(id);
    json_decref(operator_commands_run(&commands, &(struct options){.station = station.text}));
    print_object(options, json_pack("{ss ss ss ss ss}", "station_id", station.text, "timezone",
                                    zone, "member_id", id_text(manager.member_id).text, "device_id",
                                    id_text(manager.device_id).text, "token", manager.token.text));
    return 0;
}

int run_station_list(const struct options *options)
{
    g_autoptr(Db) db = open_database_read_only("jit=off");
    size_t rows = db_queue(db, SQL_LIST_STATIONS, NULL, 0);
    exchange_or_exit(db);
    print_rows(options, db_result(db, rows));
    return 0;
}
