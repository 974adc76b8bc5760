#include "monitor/lookout.h"

#include "base/log.h"
#include "base/times.h"
#include "service/lane.h"
#include "service/service.h"
#include "service/timer.h"
#include "vitals/survey.h"

#include <math.h>

#define REST (2 * SECOND)
/* Longer than a survey takes when everything times out. */
#define FRESH_FOR (60 * SECOND)

struct lookout {
    struct errand errand;
    struct part *part;
    struct lane *lane;
    struct timer *next_look;
    struct survey *survey;
    struct vitals arriving; /* the lane's, while the errand is out */
    struct vitals latest;
    int64_t fresh_until;
};

static void look(struct errand *errand, struct db *db)
{
    struct lookout *lookout = (struct lookout *)errand;
    lookout->arriving = survey_take(lookout->survey, db);
}

static void log_changes(const struct vitals *before, const struct vitals *now)
{
    for (enum dependency each = 0; each < DEPENDENCY_COUNT; each++)
        if (dependency_answered(before, each) && !dependency_answered(now, each))
            log_warning("a dependency does not answer", "dependency", dependency_names[each],
                        "cause", now->failures[each]);
        else if (!dependency_answered(before, each) && dependency_answered(now, each))
            log_info("a dependency answers again", "dependency", dependency_names[each]);
}

/* It is ready through any outage, which is when it most needs to be scraped. */
static void publish(struct errand *errand)
{
    struct lookout *lookout = (struct lookout *)errand;
    log_changes(&lookout->latest, &lookout->arriving);
    lookout->latest = lookout->arriving;
    lookout->fresh_until = g_get_monotonic_time() + FRESH_FOR;
    part_set_ready(lookout->part, true);
    timer_after(lookout->next_look, REST);
}

static void start_looking(void *pointer)
{
    struct lookout *lookout = pointer;
    lane_submit(lookout->lane, &lookout->errand);
}

static void render_vital(GString *out, enum vital vital, double value)
{
    const struct vital_info *info = &vital_infos[vital];
    const struct gauge *gauge = info->gauge;
    if (vital == 0 || vital_infos[vital - 1].gauge != gauge)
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
    const struct lookout *lookout = pointer;
    if (g_get_monotonic_time() >= lookout->fresh_until)
        return;
    metrics_introduce(out, "reachable", "gauge", "1 while the dependency answers the monitor");
    for (enum dependency each = 0; each < DEPENDENCY_COUNT; each++)
        g_string_append_printf(out, "sanad_reachable{dependency=\"%s\"} %d\n",
                               dependency_names[each], dependency_answered(&lookout->latest, each));
    for (enum vital vital = 0; vital < VITAL_COUNT; vital++)
        render_vital(out, vital, lookout->latest.values[vital]);
}

struct lookout *lookout_new(void)
{
    struct lookout *lookout = g_new(struct lookout, 1);
    *lookout = (struct lookout){.errand = {look, publish},
                                .part = service_add_part(NULL, NULL),
                                .lane = lane_new(1, SURVEY_DB_SETTINGS),
                                .next_look = timer_new(start_looking, lookout),
                                .survey = survey_new()};
    service_show_metrics(render, lookout);
    start_looking(lookout);
    return lookout;
}

void lookout_free(struct lookout *lookout)
{
    lane_free(lookout->lane);
    timer_free(lookout->next_look);
    survey_free(lookout->survey);
    g_free(lookout);
}
