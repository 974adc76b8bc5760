#include "service/metrics.h"

#include <stdatomic.h>

#define AS_ROW(kind, name, type, help) {SERVICE_##kind, #name, type, help},

static const struct {
    enum service_kind kind;
    const char *name, *type, *help;
} definitions[METRIC_COUNT] = {METRIC_LIST(AS_ROW)};

static atomic_long values[METRIC_COUNT];

void metric_add(enum metric metric, int64_t amount)
{
    values[metric] += amount;
}

void metric_set(enum metric metric, int64_t value)
{
    values[metric] = value;
}

void metrics_introduce(GString *out, const char *name, const char *type, const char *help)
{
    g_string_append_printf(out, "# HELP sanad_%s %s\n# TYPE sanad_%s %s\n", name, help, name, type);
}

void metrics_render(GString *out, unsigned kinds)
{
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        if ((definitions[metric].kind & kinds) == 0)
            continue;
        const char *name = definitions[metric].name;
        metrics_introduce(out, name, definitions[metric].type, definitions[metric].help);
        g_string_append_printf(out, "sanad_%s %ld\n", name, values[metric]);
    }
}
