/* Loads a stack once a second for SANAD_SOAK_SECONDS, and judges whether each service's resident
 * memory is flat. The ingress's cache of receipts is the last thing to fill, so judging begins once
 * it has turned over: the medians of the first and the last third of what follows are compared. */
#include "load.h"

#include "base/settings.h"
#include "support/harness.h"
#include "support/memory.h"
#include "support/seed.h"

enum {
    MOST_GROWTH_KIB = 2048,
    FEWEST_SAMPLES = 30
};

static const char *const services[] = {"ingress", "billing", "payment", "sms", "webhook"};

struct sample {
    int64_t kib[G_N_ELEMENTS(services)];
};

static struct sample take_sample(void)
{
    struct sample sample;
    for (size_t i = 0; i < G_N_ELEMENTS(services); i++) {
        sample.kib[i] = memory_kib(services[i], "VmRSS");
        assert_status(admin_get(services[i], "/metrics"), 200);
    }
    return sample;
}

static void print_progress(unsigned second, struct tally tally, const struct sample *sample)
{
    printf("%5u s %8zu requests %8zu outcomes", second, tally.requests, tally.outcomes);
    for (size_t i = 0; i < G_N_ELEMENTS(services); i++)
        printf("  %s %.1f", services[i], (double)sample->kib[i] / 1024);
    puts(" MiB");
}

static int by_size(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

static int64_t median_kib(const GArray *samples, unsigned first, unsigned count, size_t service)
{
    int64_t *kib = keep_new(int64_t, count);
    for (unsigned i = 0; i < count; i++)
        kib[i] = g_array_index(samples, struct sample, first + i).kib[service];
    qsort(kib, count, sizeof *kib, by_size);
    return kib[count / 2];
}

static void judge(const GArray *samples)
{
    assert_that(samples->len >= FEWEST_SAMPLES,
                "too short to judge: run for longer, or lower SANAD_RECEIPT_CACHE");
    unsigned third = samples->len / 3;
    bool flat = true;
    printf("Judged on the last %u samples, in MiB:\n%-8s %12s %11s %7s %6s\n", samples->len, "",
           "first third", "last third", "growth", "peak");
    for (size_t i = 0; i < G_N_ELEMENTS(services); i++) {
        int64_t before = median_kib(samples, 0, third, i);
        int64_t after = median_kib(samples, samples->len - third, third, i);
        printf("%-8s %12.1f %11.1f %+7.1f %6.1f\n", services[i], (double)before / 1024,
               (double)after / 1024, (double)(after - before) / 1024,
               (double)memory_kib(services[i], "VmHWM") / 1024);
        flat &= after - before <= MOST_GROWTH_KIB;
    }
    assert_that(flat, "a service grew by more than %d KiB", MOST_GROWTH_KIB);
}

static void memory_is_flat(void **state)
{
    settings_load();
    size_t warm_after = (size_t)setting_number(SETTING_RECEIPT_CACHE) * 5 / 4;
    unsigned seconds = number_from_environment("SANAD_SOAK_SECONDS", 1200);
    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(struct sample));
    struct load *load = load_new();
    struct tally tally = {0};
    int64_t began = g_get_monotonic_time();
    for (unsigned second = 1; second <= seconds; second++) {
        load_round(load, &tally);
        struct sample sample = take_sample();
        if (tally.outcomes > warm_after)
            g_array_append_val(samples, sample);
        if (second % 60 == 0)
            print_progress(second, tally, &sample);
        g_usleep((gulong)MAX(began + second * G_TIME_SPAN_SECOND - g_get_monotonic_time(), 0));
        story_end(state); /* frees the round, and closes its connections */
    }
    load_finish(load);
    judge(samples);
}

STORIES(STORY(memory_is_flat))
