#include "support/memory.h"

#include "support/stack.h"

int64_t memory_kib(const char *name, const char *figure)
{
    const char *line = strstr(file_text(text("/proc/%d/status", pid_of(name))), figure);
    if (line == NULL)
        story_fail("%s has ended", name);
    return g_ascii_strtoll(strchr(line, ':') + 1, NULL, 10);
}
