#include "support/memory.h"

#include "support/stack.h"

int64_t memory_kib(const char *name, const char *figure)
{
    const char *line = strstr(file_text(text("/proc/%d/status", pid_of(name))), figure);
    if (line == NULL)
        story_fail("%s has ended", name);
    return g_ascii_strtoll(strchr(line, ':') + 1, NULL, 10);
}

void assert_memory_below(const char *name, int64_t mib)
{
    int64_t peak_mib = memory_kib(name, "VmHWM") / 1024;
    print_message("%s peaked at %" G_GINT64_FORMAT " MiB\n", name, peak_mib);
#ifdef __SANITIZE_ADDRESS__
    mib = INT64_MAX;
#endif
    assert_that(peak_mib < mib, "%s peaked at %" G_GINT64_FORMAT " MiB", name, peak_mib);
}
