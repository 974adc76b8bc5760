#include "report.h"

#include <inttypes.h>
#include <stdio.h>

double result_rate(const struct result *result)
{
    return (double)result->counted / result->tally.seconds;
}

double result_bytes_each(const struct result *result)
{
    return (double)result->bytes / (double)result->worked;
}

static void print_rates(const struct yardstick *yardstick, const struct result *results,
                        unsigned count)
{
    puts("\n| case      | connections | per second |   x Y | median ms |  p99 ms | failed |"
         " SMS behind | events behind | caught up in s | bytes each |\n"
         "|-----------|------------:|-----------:|------:|----------:|--------:|-------:|"
         "-----------:|--------------:|---------------:|-----------:|");
    for (const struct result *result = results; result < results + count; result++) {
        double rate = result_rate(result);
        printf("| %-9s | %11u | %10.0f | %5.2f | %9.2f | %7.2f | %6" PRIu64 " | %10" PRId64
               " | %13" PRId64 " | %14.2f | %10.0f |\n",
               result->bench_case->name, result->connections, rate, rate / yardstick->per_second,
               result->tally.median_ms, result->tally.p99_ms, result->tally.failed,
               result->backlog.sms, result->backlog.events, result->catch_up_seconds,
               result_bytes_each(result));
    }
}

static void print_cpu(const struct result *results, unsigned count)
{
    printf("\nCPU microseconds per operation\n\n| case      |");
    for (unsigned i = 0; i < CPU_PROCESSES; i++)
        printf(" %8s |", cpu_process_names[i]);
    printf("      all |\n|-----------|");
    for (unsigned i = 0; i <= CPU_PROCESSES; i++)
        printf("---------:|");
    putchar('\n');

    for (const struct result *result = results; result < results + count; result++) {
        double all = 0;
        printf("| %-9s |", result->bench_case->name);
        for (unsigned i = 0; i < CPU_PROCESSES; i++) {
            double each = result->cpu.seconds[i] * G_USEC_PER_SEC / (double)result->worked;
            printf(" %8.1f |", each);
            all += each;
        }
        printf(" %8.1f |\n", all);
    }
}

static void print_memory_row(const char *name, const struct memory *memory)
{
    printf("| %-9s |", name);
    for (unsigned i = 0; i < SERVICES; i++)
        printf(" %8.0f |", memory->mib[i]);
    putchar('\n');
}

static void print_memory(const struct memory *idle, const struct result *results, unsigned count)
{
    printf("\nPeak resident MiB\n\n| case      |");
    for (unsigned i = 0; i < SERVICES; i++)
        printf(" %8s |", cpu_process_names[i]);
    printf("\n|-----------|");
    for (unsigned i = 0; i < SERVICES; i++)
        printf("---------:|");
    putchar('\n');
    print_memory_row("idle", idle);
    for (const struct result *result = results; result < results + count; result++)
        print_memory_row(result->bench_case->name, &result->memory);
}

void report_print(const struct yardstick *yardstick, const struct memory *idle,
                  const struct result *results, unsigned count)
{
    printf("\nY = %.0f a second (%s), on %u cores with fsync on.\n", yardstick->per_second,
           yardstick->lone_ms > 0 ? "measured in this run" : "as given", g_get_num_processors());
    if (yardstick->lone_ms > 0)
        printf("One pgbench client waits %.2f ms for a transaction.\n", yardstick->lone_ms);
    print_rates(yardstick, results, count);
    print_cpu(results, count);
    print_memory(idle, results, count);
    putchar('\n');
    for (const struct result *result = results; result < results + count; result++)
        printf("- %s: %s\n", result->bench_case->name, result->bench_case->description);
    putchar('\n');
}
