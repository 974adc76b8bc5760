/* What the commands of `sanad` share. A command returns the exit status; on a fault it cannot go on
 * from, it says why and exits with 1. */
#pragma once

#include "base/times.h"
#include "db/db.h"

#include <jansson.h>

/* The options as given, or NULL. main.c says which command takes which. */
struct options {
    char *station, *member, *device;
    char *name, *role, *manager;
    char *currency, *timezone, *country, *cycle;
    char *token_sha256;
    char *operand; /* the file, export, key, letter or count */
    char *encoding, *decimal_mark, *date_order, **columns;
    char *date, *from, *until;
    char *provider, *subscriber, *format, *output;
    char *note;
    gboolean dry_run, allow_lookalikes, recover_afterwards, all, json;
};

int run_migrate(const struct options *options);
int run_verify(const struct options *options);
int run_recover(const struct options *options);
int run_status(const struct options *options);
int run_set_aside(const struct options *options);
int run_dead_letters_list(const struct options *options);
int run_dead_letters_show(const struct options *options);
int run_dead_letters_replay(const struct options *options);
int run_dead_letters_dismiss(const struct options *options);
int run_partitions(const struct options *options);
int run_reseal(const struct options *options);
int run_station_create(const struct options *options);
int run_station_list(const struct options *options);
int run_member_add(const struct options *options);
int run_member_edit(const struct options *options);
int run_member_list(const struct options *options);
int run_device_enrol(const struct options *options);
int run_device_approve(const struct options *options);
int run_device_revoke(const struct options *options);
int run_device_list(const struct options *options);
int run_import_subscribers(const struct options *options);
int run_import_readings(const struct options *options);
int run_export(const struct options *options);
int run_reconcile(const struct options *options);
int run_trace(const struct options *options);

/* For one exchange, which the operator may interrupt. */
#define OPERATOR_TIMEOUT (SECOND * 3600 * 24)

struct db *open_database(const char *settings);
/* The same, for a command that works while PostgreSQL takes no writes. */
struct db *open_database_read_only(const char *settings);
G_GNUC_NORETURN void exit_for_fault(const struct db *db);
void exchange_or_exit(struct db *db);
/* Whether the database is known to have lost commits. */
bool awaits_recovery(struct db *db);
/* The value of an option that names something. */
struct id id_option(const char *option, const char *text);
/* Rows of (station, id, name): the one that --station names, or all if it is absent. */
const PGresult *find_stations(struct db *db, const struct options *options);

/* Even from bytes that are not UTF-8. */
json_t *json_of_any_text(const char *text);

/* Takes it. */
void print_json(json_t *json);
/* For a line with users' text, whose control characters could mislead a terminal. */
void print_line(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* As JSON or as lines of name and value. Takes the object, whose values are strings or null. */
void print_object(const struct options *options, json_t *object);
/* The same for an object that nests. */
void print_tree(const struct options *options, json_t *object);
/* As JSON or as a table. The columns are texts. */
void print_rows(const struct options *options, const PGresult *rows);
