#include "api/feature.h"

const struct feature *const features[] = {
#define FEATURE(name) &name##_feature,
#include "all_features.def"
    NULL};

enum problem constraint_refusal(const char *name)
{
    for (const struct feature *const *feature = features; *feature != NULL; feature++)
        for (const struct constraint *each = (*feature)->constraints;
             each != NULL && each->name != NULL; each++)
            if (g_str_equal(each->name, name))
                return each->refusal;
    return PROBLEM_NONE;
}

static void *gather_reads(G_GNUC_UNUSED void *unused)
{
    GArray *all = g_array_new(TRUE, FALSE, sizeof(struct read_route));
    for (const struct feature *const *feature = features; *feature != NULL; feature++)
        for (const struct read_route *each = (*feature)->reads; each != NULL && each->path != NULL;
             each++)
            g_array_append_vals(all, each, 1);
    return g_array_free(all, FALSE);
}

const struct read_route *read_routes(void)
{
    static GOnce all = G_ONCE_INIT;
    return g_once(&all, gather_reads, NULL);
}
