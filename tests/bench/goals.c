#include "goals.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>

struct findings {
    const struct result *results;
    unsigned count;
};

/* NAN for a case that was not run. */
static double of_case(struct findings findings, const char *name,
                      double (*figure)(const struct result *result))
{
    for (unsigned i = 0; i < findings.count; i++)
        if (g_str_equal(findings.results[i].bench_case->name, name))
            return figure(&findings.results[i]);
    return NAN;
}

static double median_ms(const struct result *result)
{
    return result->tally.median_ms;
}

static double p99_ms(const struct result *result)
{
    return result->tally.p99_ms;
}

static double largest_mib(const struct memory *memory)
{
    double largest = 0;
    for (unsigned i = 0; i < SERVICES; i++)
        largest = MAX(largest, memory->mib[i]);
    return largest;
}

static double peak_mib(const struct result *result)
{
    return largest_mib(&result->memory);
}

enum sense {
    AT_LEAST,
    AT_MOST
};

static void judge(const char *what, double measured, enum sense sense, double goal)
{
    if (!isfinite(measured))
        return;
    bool met = sense == AT_LEAST ? measured >= goal : measured <= goal;
    printf("| %-40s | %8.2f | %-8s %4g | %-6s |\n", what, measured,
           sense == AT_LEAST ? "at least" : "at most", goal, met ? "met" : "MISSED");
}

void goals_print(const struct yardstick *yardstick, const struct memory *idle,
                 const struct result *results, unsigned count)
{
    const struct findings run = {results, count};
    const double y = yardstick->per_second;
    const double single = of_case(run, "single", result_rate);
    const double sync = of_case(run, "sync", result_rate);
    const double open_p99 = of_case(run, "open", p99_ms);

    puts("| figure                                   | measured | goal          |        |\n"
         "|------------------------------------------|---------:|---------------|--------|");
    judge("single, x Y", single / y, AT_LEAST, 2.5);
    judge("sync, x Y", sync / y, AT_LEAST, 4);
    judge("invoices, x Y", of_case(run, "invoices", result_rate) / y, AT_LEAST, 3);
    judge("mixed, x Y", of_case(run, "mixed", result_rate) / y, AT_LEAST, 3);
    judge("hot, x Y", of_case(run, "hot", result_rate) / y, AT_LEAST, 2.5);
    judge("replays, x Y", of_case(run, "replays", result_rate) / y, AT_LEAST, 5);
    judge("lone's median, x one pgbench client's",
          of_case(run, "lone", median_ms) / yardstick->lone_ms, AT_MOST, 8);
    judge("open's p99, x one pgbench client's", open_p99 / yardstick->lone_ms, AT_MOST, 100);
    judge("quiet's p99, x open's", of_case(run, "quiet", p99_ms) / open_p99, AT_MOST, 3);
    judge("single-5m, x single", of_case(run, "single-5m", result_rate) / single, AT_LEAST, 0.7);
    judge("sync-5m, x sync", of_case(run, "sync-5m", result_rate) / sync, AT_LEAST, 0.7);
    judge("bytes for a payment of sync", of_case(run, "sync", result_bytes_each), AT_MOST, 1000);
    judge("MiB of the largest service, idle", largest_mib(idle), AT_MOST, 32);
    judge("MiB of the largest service, in crowd", of_case(run, "crowd", peak_mib), AT_MOST, 256);
    judge("MiB of the largest service, in quiet", of_case(run, "quiet", peak_mib), AT_MOST, 256);
    putchar('\n');
}
