#include "monitor/exporter.h"

#include "base/log.h"
#include "base/times.h"
#include "health/probe.h"
#include "service/pool.h"
#include "service/service.h"
#include "service/timer.h"

#include <math.h>

#define REST (2 * SECOND)
/* Longer than a probe takes when everything times out. */
#define FRESH_FOR (60 * SECOND)

struct exporter {
    struct job job;
    struct part *part;
    struct pool *pool;
    struct timer *next_look;
    struct probe *probe;
    struct health arriving; /* the pool's, while the job is out */
    struct health latest;
    int64_t fresh_until;
};

static void look(struct job *job, struct db *db)
{
    struct exporter *exporter = (struct exporter *)job;
    exporter->arriving = probe_take(exporter->probe, db);
}

static void log_changes(const struct health *before, const struct health *now)
{
    for (enum dependency each = 0; each < DEPENDENCY_COUNT; each++)
        if (dependency_answered(before, each) && !dependency_answered(now, each))
            log_warning("a dependency does not answer", "dependency", dependency_names[each],
                        "cause", now->failures[each]);
        else if (!dependency_answered(before, each) && dependency_answered(now, each))
            log_info("a dependency answers again", "dependency", dependency_names[each]);
}

/* It is ready through any outage, which is when it most needs to be scraped. */
static void publish(struct job *job)
{
    struct exporter *exporter = (struct exporter *)job;
    log_changes(&exporter->latest, &exporter->arriving);
    exporter->latest = exporter->arriving;
    exporter->fresh_until = g_get_monotonic_time() + FRESH_FOR;
    part_set_ready(exporter->part, true);
    timer_after(exporter->next_look, REST);
}

static void start_looking(void *pointer)
{
    struct exporter *exporter = pointer;
    pool_submit(exporter->pool, &exporter->job);
}

static void render_figure(GString *out, enum figure figure, double value)
{
    const struct figure_info *info = &figure_infos[figure];
    const struct gauge *gauge = info->gauge;
    if (figure == 0 || figure_infos[figure - 1].gauge != gauge)
        metrics_introduce(out, gauge->name, "gauge", gauge->meaning);
    if (isnan(value))
        return;
    g_string_append_printf(out, "sanad_%s", gauge->name);
    if (gauge->label != NULL)
        g_string_append_printf(out, "{%s=\"%s\"}", gauge->label, info->label_value);
    g_string_append_printf(out, " %.15g\n", value);
}

static void render(void *pointer, GString *out)
{
    const struct exporter *exporter = pointer;
    if (g_get_monotonic_time() >= exporter->fresh_until)
        return;
    metrics_introduce(out, "reachable", "gauge", "1 while the dependency answers the monitor");
    for (enum dependency each = 0; each < DEPENDENCY_COUNT; each++)
        g_string_append_printf(out, "sanad_reachable{dependency=\"%s\"} %d\n",
                               dependency_names[each],
                               dependency_answered(&exporter->latest, each));
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        render_figure(out, figure, exporter->latest.values[figure]);
}

struct exporter *exporter_new(void)
{
    struct exporter *exporter = g_new(struct exporter, 1);
    *exporter = (struct exporter){.job = {look, publish},
                                  .part = service_add_part(NULL, NULL),
                                  .pool = pool_new_read_only(1, PROBE_DB_SETTINGS),
                                  .next_look = timer_new(start_looking, exporter),
                                  .probe = probe_new()};
    service_show_metrics(render, exporter);
    start_looking(exporter);
    return exporter;
}

void exporter_free(struct exporter *exporter)
{
    pool_free(exporter->pool);
    timer_free(exporter->next_look);
    probe_free(exporter->probe);
    g_free(exporter);
}
