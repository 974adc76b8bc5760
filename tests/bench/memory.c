#include "memory.h"

#include "support.h"

#include <stdio.h>
#include <string.h>

static char *file_of(unsigned service, const char *name)
{
    return g_strdup_printf("/proc/%" G_GINT64_FORMAT "/%s", pid_of(cpu_process_names[service]),
                           name);
}

void memory_reset_peaks(void)
{
    for (unsigned i = 0; i < SERVICES; i++) {
        g_autofree char *path = file_of(i, "clear_refs");
        FILE *file = fopen(path, "we");
        if (file == NULL || fputs("5", file) < 0 || fclose(file) != 0)
            fail("cannot write %s", path);
    }
}

struct memory memory_peaks(void)
{
    static const char label[] = "\nVmHWM:";
    struct memory memory;
    for (unsigned i = 0; i < SERVICES; i++) {
        g_autofree char *path = file_of(i, "status");
        g_autofree char *status = NULL;
        if (!g_file_get_contents(path, &status, NULL, NULL) || strstr(status, label) == NULL)
            fail("%s is not running", cpu_process_names[i]);
        memory.mib[i] = g_ascii_strtod(strstr(status, label) + strlen(label), NULL) / 1024;
    }
    return memory;
}
