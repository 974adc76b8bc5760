#include "peaks.h"

#include "waiting.h"

#include <stdio.h>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define MOST_KIB G_MAXINT64
#else
#define MOST_KIB ((gint64)256 * 1024)
#endif

static GMutex lock;
static gint64 peaks_kib[SERVICES];

void peaks_note(const struct process *process)
{
    static const char label[] = "\nVmHWM:";
    if (process->service < INGRESS || process->pid == 0)
        return;
    g_autofree char *path = g_strdup_printf("/proc/%d/status", process->pid);
    g_autofree char *status = NULL;
    const char *line =
        g_file_get_contents(path, &status, NULL, NULL) ? strstr(status, label) : NULL;
    if (line == NULL)
        give_up("%s ended by itself", process->name);
    gint64 peak_kib = g_ascii_strtoll(line + strlen(label), NULL, 10);
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    peaks_kib[process->service] = MAX(peaks_kib[process->service], peak_kib);
}

void peaks_check(void)
{
    printf("Peak memory in MiB:");
    for (enum service service = INGRESS; service < SERVICES; service++)
        printf(" %s %" G_GINT64_FORMAT "%s", service_names[service], peaks_kib[service] / 1024,
               service + 1 < SERVICES ? "," : "\n");
    for (enum service service = INGRESS; service < SERVICES; service++)
        if (peaks_kib[service] > MOST_KIB)
            give_up("%s passed %" G_GINT64_FORMAT " MiB", service_names[service], MOST_KIB / 1024);
}
