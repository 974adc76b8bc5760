/* sanad-bench: measures pgbench and Sanad on one server in one run. An operation counts only if it
 * was answered 201, and the counts must agree with the rows in the database. */
#include "options.h"
#include "report.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct bench {
    struct options options;
    PGconn *database;
    struct world *world;
    double yardstick;
};

static struct load load_of(const struct bench *bench, const struct bench_case *bench_case,
                           double seconds)
{
    const int connections[] = {[SENDERS_PHONES] = bench->options.connections,
                               [SENDERS_UPLOADERS] = bench->options.uploaders,
                               [SENDERS_ONE] = 1,
                               [SENDERS_PACED] = bench->options.connections};
    return (struct load){.compose = bench_case->compose,
                         .context = bench->world,
                         .connections = (unsigned)connections[bench_case->senders],
                         .seconds = seconds,
                         .per_second = bench_case->senders == SENDERS_PACED ? bench->yardstick : 0,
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
static void check_against_books(const struct result *result, guint64 new_documents)
{
    const struct tally *tally = &result->tally;
    if (new_documents < tally->fresh || new_documents > tally->fresh + tally->failed)
        fail("%" PRIu64 " operations were answered as new, but the books gained %" PRIu64,
             tally->fresh, new_documents);
    if (result->bench_case->originals > 0 && new_documents > 0)
        fail("replays added %" PRIu64 " documents to the books", new_documents);
    if (result->counted == 0)
        fail("no operation succeeded");
}

static struct result measure(const struct bench *bench, const struct bench_case *bench_case)
{
    struct load originals = load_of(bench, bench_case, 0);
    if (originals.requests > 0 && load_run(&originals).failed > 0)
        fail("the operations to be replayed were not all applied");
    database_await_relays(bench->database);
    guint64 documents = database_documents(bench->database);

    struct load load = load_of(bench, bench_case, bench->options.seconds);
    struct result result = {.bench_case = bench_case, .connections = load.connections};
    gint64 bytes = database_bytes(bench->database);
    struct cpu_times before = cpu_read();
    result.tally = load_run(&load);
    result.backlog = database_backlog(bench->database);
    result.catch_up_seconds = database_await_relays(bench->database);
    result.cpu = cpu_read();
    for (unsigned i = 0; i < CPU_PROCESSES; i++)
        result.cpu.seconds[i] -= before.seconds[i];

    result.bytes = database_bytes(bench->database) - bytes;
    result.counted = originals.requests > 0 ? result.tally.replayed : result.tally.fresh;
    check_against_books(&result, database_documents(bench->database) - documents);
    note("  %s: %.0f a second", bench_case->name, (double)result.counted / result.tally.seconds);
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
    report_print(yardstick, results, cases->len);
    g_free(results);
    return failed;
}

int main(int argc, char **argv)
{
    struct bench bench = {.options = options_parse(argc, argv)};
    if (strcmp(stack_variable("SANAD_LOCAL_BROKER"), "kafka") != 0)
        fail("the stack must run its own Apache Kafka");
    bench.database = database_connect();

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
