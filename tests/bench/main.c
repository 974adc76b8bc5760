/* sanad-bench: measures pgbench and Sanad on one server in one run. An operation counts only if it
 * was answered 201, and the counts must agree with the rows in the database. */
#include "flood.h"
#include "goals.h"
#include "options.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    QUIET_PER_SECOND = 100,
    CROWD = 10000
};

struct bench {
    struct options options;
    PGconn *database;
    struct world *world;
    double yardstick;
    struct memory idle_memory;
};

static struct load load_of(const struct bench *bench, const struct bench_case *bench_case,
                           double seconds)
{
    const int connections[] = {[SENDERS_PHONES] = bench->options.connections,
                               [SENDERS_UPLOADERS] = bench->options.uploaders,
                               [SENDERS_ONE] = 1,
                               [SENDERS_PACED] = bench->options.connections,
                               [SENDERS_QUIET] = QUIET_PER_SECOND,
                               [SENDERS_CROWD] = CROWD};
    enum senders senders = bench_case->senders;
    return (struct load){.compose = bench_case->compose,
                         .context = bench->world,
                         .connections = (unsigned)connections[senders],
                         .seconds = seconds,
                         .per_second = senders == SENDERS_PACED   ? bench->yardstick
                                       : senders == SENDERS_QUIET ? QUIET_PER_SECOND
                                                                  : 0,
                         .requests = bench_case->originals};
}

/* Lets the broker's JVM compile its hot paths, and each service prepare its statements. */
static void warm_up(const struct bench *bench)
{
    static const char *const names[] = {"mixed", "single"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        struct load load =
            load_of(bench, bench_case_named(names[i]), bench->options.warm_up_seconds / 2.0);
        load_run(&load);
    }
}

/* An operation that failed to be answered in time may still have been applied. */
static void check_against_books(const struct result *result, guint64 new_entries)
{
    const struct tally *tally = &result->tally;
    if (new_entries < tally->fresh || new_entries > tally->fresh + tally->failed)
        fail("%" PRIu64 " operations were answered as new, but the books gained %" PRIu64,
             tally->fresh, new_entries);
    if (result->bench_case->originals > 0 && new_entries > 0)
        fail("replays added %" PRIu64 " entries to the books", new_entries);
    if (result->counted == 0)
        fail("no operation succeeded");
}

static void fill_books(const struct bench *bench)
{
    guint64 wanted = (guint64)bench->options.stored;
    guint64 lacking = wanted - MIN(database_payments(bench->database), wanted);
    struct load load = load_of(bench, bench_case_named("sync"), 0);
    load.requests = (lacking + UPLOAD_SIZE - 1) / UPLOAD_SIZE;
    if (lacking == 0)
        return;
    struct tally tally = load_run(&load);
    if (tally.failed > 0)
        fail("the books could not be filled");
    note("  stored %" PRIu64 " more payments, %.0f a second", tally.fresh,
         (double)tally.fresh / tally.seconds);
}

static void prepare(const struct bench *bench, const struct bench_case *bench_case)
{
    struct load originals = load_of(bench, bench_case, 0);
    if (originals.requests > 0 && load_run(&originals).failed > 0)
        fail("the operations to be replayed were not all applied");
    if (bench_case->needs_history)
        fill_books(bench);
    database_await_relays(bench->database);
    memory_reset_peaks();
}

static struct result measure(const struct bench *bench, const struct bench_case *bench_case)
{
    prepare(bench, bench_case);
    guint64 flood = bench_case->senders == SENDERS_QUIET ? (guint64)bench->options.queued : 0;
    guint64 entries = database_entries(bench->database) + flood;
    gint64 bytes = database_bytes(bench->database);
    if (flood > 0)
        flood_begin(bench->world, flood);

    struct load load = load_of(bench, bench_case, bench->options.seconds);
    struct result result = {.bench_case = bench_case, .connections = load.connections};
    struct cpu_times before = cpu_read();
    result.tally = load_run(&load);
    result.backlog = database_backlog(bench->database);
    if (flood > 0)
        flood_end(bench->database, entries + result.tally.fresh);
    result.catch_up_seconds = database_await_relays(bench->database);
    result.cpu = cpu_read();
    for (unsigned i = 0; i < CPU_PROCESSES; i++)
        result.cpu.seconds[i] -= before.seconds[i];
    result.memory = memory_peaks();

    result.bytes = database_bytes(bench->database) - bytes;
    result.counted = bench_case->originals > 0 ? result.tally.replayed : result.tally.fresh;
    result.worked = result.counted + flood;
    check_against_books(&result, database_entries(bench->database) - entries);
    note("  %s: %.0f a second", bench_case->name, result_rate(&result));
    return result;
}

/* Returns how many operations failed. */
static guint64 measure_all(const struct bench *bench, const struct yardstick *yardstick)
{
    const GPtrArray *cases = bench->options.cases;
    struct result *results = g_new0(struct result, cases->len);
    guint64 failed = 0;
    for (unsigned i = 0; i < cases->len; i++) {
        results[i] = measure(bench, cases->pdata[i]);
        failed += results[i].tally.failed;
    }
    report_print(yardstick, &bench->idle_memory, results, cases->len);
    goals_print(yardstick, &bench->idle_memory, results, cases->len);
    g_free(results);
    return failed;
}

int main(int argc, char **argv)
{
    struct bench bench = {.options = options_parse(argc, argv)};
    if (strcmp(stack_variable("SANAD_LOCAL_BROKER"), "kafka") != 0)
        fail("the stack must run its own Apache Kafka");
    bench.database = database_connect();
    memory_reset_peaks();
    bench.idle_memory = memory_peaks();

    struct yardstick yardstick = {.per_second = bench.options.yardstick};
    if (yardstick.per_second == 0) {
        note("Measuring Y");
        yardstick = yardstick_measure(bench.database, bench.options.seconds);
    }
    bench.yardstick = yardstick.per_second;
    note("Setting up %d stations and %d subscribers", STATIONS, bench.options.subscribers);
    bench.world = world_create((unsigned)bench.options.subscribers);
    note("Warming up");
    warm_up(&bench);
    note("Measuring Sanad");
    guint64 failed = measure_all(&bench, &yardstick);

    if (!bench.options.skip_verify) {
        note("Running sanad verify");
        g_autofree char *verdict = run_program((const char *[]){"sanad", "verify", NULL});
        fputs(verdict, stdout);
    }
    if (failed > 0)
        fail("%" PRIu64 " operations were not applied", failed);
    world_free(bench.world);
    PQfinish(bench.database);
    g_ptr_array_unref(bench.options.cases);
    return EXIT_SUCCESS;
}
