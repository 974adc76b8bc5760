#include "cpu.h"

#include "support.h"

#include <string.h>
#include <unistd.h>

const char *const cpu_process_names[CPU_PROCESSES] = {
    "ingress", "billing", "payment", "sms", "webhook", "kafka", "postgres", "bench",
};

/* Fields of /proc/PID/stat, counted from the one after the program's name. */
enum {
    STAT_PARENT = 1,
    STAT_USER_TIME = 11, /* then system time, and both again for children that have ended */
    STAT_AFTER_TIMES = 15,
};

static gint64 number_in(const char *text)
{
    return g_ascii_strtoll(text, NULL, 10);
}

gint64 pid_of(const char *name)
{
    if (strcmp(name, "bench") == 0)
        return getpid();
    g_autofree char *path =
        g_strdup_printf("%s/run/%s.pid", stack_variable("SANAD_LOCAL_DIR"), name);
    g_autofree char *pid = NULL;
    if (!g_file_get_contents(path, &pid, NULL, NULL))
        fail("%s is not running: there is no %s", name, path);
    return number_in(pid);
}

static void add_process(struct cpu_times *times, const gint64 *pids, const char *pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%s/stat", pid);
    g_autofree char *stat = NULL;
    if (!g_file_get_contents(path, &stat, NULL, NULL) || strrchr(stat, ')') == NULL)
        return; /* it has just ended */
    g_auto(GStrv) fields = g_strsplit(strrchr(stat, ')') + strlen(") "), " ", -1);

    gint64 ticks = 0;
    for (unsigned field = STAT_USER_TIME; field < STAT_AFTER_TIMES; field++)
        ticks += number_in(fields[field]);
    for (unsigned i = 0; i < CPU_PROCESSES; i++)
        if (pids[i] == number_in(pid) || pids[i] == number_in(fields[STAT_PARENT]))
            times->seconds[i] += (double)ticks / (double)sysconf(_SC_CLK_TCK);
}

struct cpu_times cpu_read(void)
{
    gint64 pids[CPU_PROCESSES];
    for (unsigned i = 0; i < CPU_PROCESSES; i++)
        pids[i] = pid_of(cpu_process_names[i]);

    struct cpu_times times = {0};
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    if (processes == NULL)
        fail("cannot read /proc");
    for (const char *entry; (entry = g_dir_read_name(processes)) != NULL;)
        if (g_ascii_isdigit(entry[0]))
            add_process(&times, pids, entry);
    return times;
}
