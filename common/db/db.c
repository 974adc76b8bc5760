#include "db/db.h"

#include "base/log.h"
#include "base/times.h"
#include "db.sql.h"
#include "db/faults.h"
#include "db/migrations.h"

#include <poll.h>

#define RECONNECT_PAUSE (200 * MILLISECOND)
/* A standby lags, so a reader that uses one looks this often for a server that takes writes. */
#define SEEK_PRIMARY_EVERY (10 * SECOND)
#define HOUSEKEEPING_TIMEOUT (3 * SECOND)

enum {
    MOST_PARAMS = 32
};

/* Something sent whose result is still to come. */
struct expected {
    char *preparing; /* the statement's text, if this only prepares it */
};

struct db {
    struct db_options options;
    PGconn *connection;
    int64_t reconnect_at;
    int64_t seek_primary_at; /* 0 unless the server was read-only when we connected */
    GHashTable *prepared;    /* text -> name */
    unsigned names_used;

    bool queuing; /* between the first statement and its exchange */
    bool failed;
    struct db_fault fault;
    GArray *expected;
    size_t queued;
    GPtrArray *results;
};

static void clear_expected(void *expected)
{
    g_free(((struct expected *)expected)->preparing);
}

struct db *db_new(struct db_options options)
{
    struct db *db = g_new0(struct db, 1);
    db->options = options;
    db->prepared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    db->expected = g_array_new(FALSE, FALSE, sizeof(struct expected));
    g_array_set_clear_func(db->expected, clear_expected);
    db->results = g_ptr_array_new_with_free_func((GDestroyNotify)PQclear);
    return db;
}

static void disconnect(struct db *db)
{
    g_clear_pointer(&db->connection, PQfinish);
    g_hash_table_remove_all(db->prepared);
}

void db_free(struct db *db)
{
    disconnect(db);
    g_hash_table_unref(db->prepared);
    g_array_unref(db->expected);
    g_ptr_array_unref(db->results);
    g_free(db);
}

/* The first fault is the cause; the rest follow from it. */
static bool fail(struct db *db, struct db_fault fault)
{
    if (!db->failed)
        db->fault = fault;
    db->failed = true;
    return false;
}

static bool lose_connection(struct db *db, const char *why)
{
    fail(db, db_fault_saying(DB_PASSING, why != NULL ? why : PQerrorMessage(db->connection)));
    disconnect(db);
    return false;
}

static void log_notice(G_GNUC_UNUSED void *unused, const PGresult *notice)
{
    log_info("PostgreSQL sent a notice", "cause", db_fault_of(notice).message);
}

static void reset_pipeline(struct db *db)
{
    db->failed = false;
    db->queued = 0;
    g_array_set_size(db->expected, 0);
    g_ptr_array_set_size(db->results, 0);
}

static bool schema_is_current(struct db *db)
{
    size_t current = DB_QUEUE(db, SQL_SCHEMA_IS_CURRENT, db_int_param((int64_t)migration_count),
                              db_int_param(release_number(SANAD_VERSION)));
    if (db_exchange(db, HOUSEKEEPING_TIMEOUT)) {
        if (db_bool(db_result(db, current), 0, 0))
            return true;
    } else if (!g_str_equal(db->fault.sqlstate, "42P01")) { /* undefined table */
        return false;
    }
    db->failed = false;
    return fail(db, db_fault_saying(DB_DEPLOYMENT, "the schema is too old: run `sanad migrate`"));
}

static PGconn *connect_to(const struct db *db, const char *kind_of_server)
{
    /* The connection string comes late, so that it overrides all but the encoding. */
    const char *const names[] = {"connect_timeout",      "keepalives_idle",
                                 "keepalives_interval",  "keepalives_count",
                                 "tcp_user_timeout",     "application_name",
                                 "target_session_attrs", "dbname",
                                 "client_encoding",      NULL};
    const char *const values[] = {
        "2",   "10", "5", "3", "25000", db->options.application, kind_of_server, db->options.url,
        "UTF8"};
    return PQconnectdbParams(names, values, true);
}

/* Ask before the session's own settings hide the server's. */
static bool is_read_only(const PGconn *connection)
{
    return g_strcmp0(PQparameterStatus(connection, "in_hot_standby"), "on") == 0 ||
           g_strcmp0(PQparameterStatus(connection, "default_transaction_read_only"), "on") == 0;
}

/* libpq has no "prefer-primary". Asking first for any server makes an outage cost one attempt. */
static PGconn *connect_for_reading(struct db *db)
{
    PGconn *any = connect_to(db, "any");
    db->seek_primary_at = 0;
    if (PQstatus(any) != CONNECTION_OK || !is_read_only(any))
        return any;
    PGconn *primary = connect_to(db, "read-write");
    if (PQstatus(primary) == CONNECTION_OK) {
        PQfinish(any);
        return primary;
    }
    PQfinish(primary);
    db->seek_primary_at = g_get_monotonic_time() + SEEK_PRIMARY_EVERY;
    return any;
}

static bool open_session(struct db *db)
{
    db->connection =
        db->options.access == DB_READ_ONLY ? connect_for_reading(db) : connect_to(db, "read-write");
    if (PQstatus(db->connection) != CONNECTION_OK || PQsetnonblocking(db->connection, true) != 0 ||
        !PQenterPipelineMode(db->connection))
        return lose_connection(db, NULL);
    PQsetNoticeReceiver(db->connection, log_notice, NULL);

    db->queuing = true;
    DB_QUEUE(db, SQL_CONFIGURE, db_text_param(db->options.settings));
    if (!db_exchange(db, HOUSEKEEPING_TIMEOUT))
        return false;
    db->queuing = true;
    reset_pipeline(db);
    return db->options.any_schema || schema_is_current(db);
}

/* A server says nothing to an idle connection but goodbye. */
static bool was_dropped_while_idle(const struct db *db)
{
    struct pollfd socket = {.fd = PQsocket(db->connection), .events = POLLIN};
    return PQtransactionStatus(db->connection) == PQTRANS_IDLE && poll(&socket, 1, 0) != 0;
}

static bool should_seek_primary(const struct db *db)
{
    return db->seek_primary_at != 0 && g_get_monotonic_time() > db->seek_primary_at &&
           !db_in_transaction(db);
}

static void start_queuing(struct db *db)
{
    reset_pipeline(db);
    if (db->connection != NULL && (was_dropped_while_idle(db) || should_seek_primary(db)))
        disconnect(db);
    if (db->connection == NULL && g_get_monotonic_time() < db->reconnect_at) {
        db->failed = true; /* for the same reason as a moment ago */
    } else if (db->connection == NULL && open_session(db)) {
        reset_pipeline(db);
    } else if (db->failed) {
        disconnect(db);
        db->reconnect_at = g_get_monotonic_time() + RECONNECT_PAUSE;
    }
    db->queuing = true;
}

static const char *prepare(struct db *db, const char *sql, const Oid *types, int count)
{
    char *name = g_hash_table_lookup(db->prepared, sql);
    if (name != NULL)
        return name;
    name = g_strdup_printf("s%u", ++db->names_used);
    g_hash_table_insert(db->prepared, g_strdup(sql), name);
    g_array_append_vals(db->expected, &(struct expected){g_strdup(sql)}, 1);
    return PQsendPrepare(db->connection, name, sql, count, types) ? name : NULL;
}

size_t db_queue(struct db *db, const char *sql, const struct db_param *params, size_t count)
{
    g_assert(count <= MOST_PARAMS);
    if (!db->queuing)
        start_queuing(db);
    if (db->failed)
        return 0;

    Oid types[MOST_PARAMS];
    const char *values[MOST_PARAMS];
    int lengths[MOST_PARAMS];
    int formats[MOST_PARAMS];
    for (size_t i = 0; i < count; i++) {
        types[i] = params[i].type;
        values[i] = params[i].is_inline ? params[i].small : params[i].bytes;
        lengths[i] = params[i].length;
        formats[i] = !params[i].is_text;
    }
    const char *name = prepare(db, sql, types, (int)count);
    if (name == NULL ||
        !PQsendQueryPrepared(db->connection, name, (int)count, values, lengths, formats, true))
        lose_connection(db, NULL);
    g_array_append_vals(db->expected, &(struct expected){NULL}, 1);
    return db->queued++;
}

/* Keeps writing while it waits to read, since a long pipeline fills the socket both ways. */
static bool await_result(struct db *db, int64_t deadline)
{
    while (PQisBusy(db->connection)) {
        int unsent = PQflush(db->connection);
        if (unsent < 0)
            return lose_connection(db, NULL);
        if (!PQisBusy(db->connection)) /* flushing may read, too */
            break;
        struct pollfd socket = {PQsocket(db->connection), unsent ? POLLIN | POLLOUT : POLLIN, 0};
        int64_t left = MAX(deadline - g_get_monotonic_time(), 0);
        int ready = poll(&socket, 1, (int)(left / MILLISECOND));
        if (ready == 0) {
            fail(db, db_fault_saying(DB_TIMED_OUT, "PostgreSQL did not answer in time"));
            return lose_connection(db, NULL);
        }
        if (!PQconsumeInput(db->connection))
            return lose_connection(db, NULL);
    }
    return true;
}

static void take_result(struct db *db, const struct expected *expected, PGresult *result)
{
    ExecStatusType status = PQresultStatus(result);
    bool succeeded = status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK;
    if (!succeeded)
        fail(db, db_fault_of(result));
    if (expected->preparing == NULL) {
        g_ptr_array_add(db->results, result);
        return;
    }
    if (!succeeded)
        g_hash_table_remove(db->prepared, expected->preparing);
    PQclear(result);
}

static bool read_pipeline(struct db *db, int64_t deadline)
{
    if (!PQpipelineSync(db->connection))
        return lose_connection(db, NULL);
    for (size_t taken = 0; await_result(db, deadline);) {
        PGresult *result = PQgetResult(db->connection);
        if (PQresultStatus(result) == PGRES_PIPELINE_SYNC) {
            PQclear(result);
            return true;
        }
        if (result != NULL && taken < db->expected->len) {
            take_result(db, &g_array_index(db->expected, struct expected, taken++), result);
        } else if (result != NULL || PQstatus(db->connection) != CONNECTION_OK) {
            PQclear(result);
            return lose_connection(db, NULL);
        }
    }
    return false;
}

static void roll_back(struct db *db)
{
    bool demoted = g_str_equal(db->fault.sqlstate, "25006"); /* read-only after a failover */
    if (!demoted && PQtransactionStatus(db->connection) == PQTRANS_IDLE)
        return;
    g_array_set_size(db->expected, 0);
    g_array_append_vals(db->expected, &(struct expected){NULL}, 1);
    if (demoted || !PQsendQueryParams(db->connection, "ROLLBACK", 0, NULL, NULL, NULL, NULL, 0))
        disconnect(db);
    else
        read_pipeline(db, g_get_monotonic_time() + HOUSEKEEPING_TIMEOUT);
}

/* A failed transaction never outlives its exchange, so no COMMIT can quietly mean ROLLBACK. */
bool db_exchange(struct db *db, int64_t timeout)
{
    g_assert(db->queuing);
    db->queuing = false;
    if (!db->failed && read_pipeline(db, g_get_monotonic_time() + timeout) && db->failed)
        roll_back(db);
    return !db->failed;
}

bool db_run_script(struct db *db, const char *sql)
{
    start_queuing(db);
    db->queuing = false;
    if (db->failed)
        return false;
    PQexitPipelineMode(db->connection);
    PGresult *result = PQexec(db->connection, sql);
    ExecStatusType status = PQresultStatus(result);
    if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK) {
        PQenterPipelineMode(db->connection);
    } else {
        fail(db, db_fault_of(result));
        disconnect(db);
    }
    PQclear(result);
    return !db->failed;
}

bool db_in_transaction(const struct db *db)
{
    return PQtransactionStatus(db->connection) == PQTRANS_INTRANS;
}

const PGresult *db_result(const struct db *db, size_t place)
{
    g_assert(!db->failed && place < db->results->len);
    return db->results->pdata[place];
}

const struct db_fault *db_fault(const struct db *db)
{
    return &db->fault;
}
