#include "process.h"

#include "peaks.h"
#include "waiting.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_BACKENDS = 256
};

static GMutex lock; /* for each `pid` and `doomed` */
/* The server first. Anything else that is frozen ends by SIGKILL, which needs no thaw. */
static atomic_int frozen_postgres[1 + MOST_BACKENDS];

static void signal_frozen_postgres(int signal)
{
    for (size_t i = G_N_ELEMENTS(frozen_postgres); i-- > 0;) {
        pid_t pid = atomic_exchange(&frozen_postgres[i], 0);
        if (pid != 0)
            kill(pid, signal);
    }
}

static void thaw_postgres(void)
{
    signal_frozen_postgres(SIGCONT);
}

static void end_the_run(int signal)
{
    quick_exit(128 + signal);
}

void processes_end_with_the_run(void)
{
    at_quick_exit(thaw_postgres);
    signal(SIGHUP, end_the_run);
    signal(SIGINT, end_the_run);
    signal(SIGTERM, end_the_run);
}

/* A session of its own keeps the terminal's signals from it. On SIGQUIT, PostgreSQL ends its
 * backends and frees its shared memory. */
static void die_with_parent(void *pointer)
{
    const struct process *process = pointer;
    if (process->service >= INGRESS) /* `launch` does the same for the stores */
        setsid();
    signal(SIGQUIT, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, process->service == POSTGRES ? SIGQUIT : SIGKILL);
}

void process_start(struct process *process)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    g_autoptr(GError) error = NULL;
    int log = open(process->log_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (!g_spawn_async_with_fds(NULL, process->arguments, process->environment,
                                G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, die_with_parent,
                                process, &process->pid, -1, log, log, &error))
        give_up("cannot start %s: %s", process->name, error->message);
    close(log);
    process->doomed = false;
}

static void doom(struct process *process, int signal)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    g_assert(process->pid > 0);
    peaks_note(process);
    process->doomed = true;
    kill(process->pid, signal);
}

static int reap(struct process *process)
{
    int status = 0;
    AWAIT(waitpid(process->pid, &status, WNOHANG) != 0, "%s had ended", process->name);
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    process->pid = 0;
    return status;
}

static pid_t parent_of(pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/stat", pid);
    g_autofree char *stat = NULL;
    if (!g_file_get_contents(path, &stat, NULL, NULL) || strrchr(stat, ')') == NULL)
        return 0;
    return (pid_t)strtol(strrchr(stat, ')') + strlen(") S"), NULL, 10);
}

/* The server goes first. It then neither forks nor reaps, so its children's ids stay theirs.
 * Returns how many children it has. */
static int freeze_postgres(const struct process *server)
{
    frozen_postgres[0] = server->pid;
    kill(server->pid, SIGSTOP);
    waitid(P_PID, (id_t)server->pid, &(siginfo_t){0}, WSTOPPED | WEXITED | WNOWAIT);
    int children = 0;
    g_autoptr(GDir) all = g_dir_open("/proc", 0, NULL);
    for (const char *name; (name = g_dir_read_name(all)) != NULL && children < MOST_BACKENDS;) {
        pid_t pid = (pid_t)strtol(name, NULL, 10);
        if (pid > 0 && parent_of(pid) == server->pid) {
            frozen_postgres[++children] = pid;
            kill(pid, SIGSTOP);
        }
    }
    return children;
}

void process_freeze(struct process *process)
{
    if (process->service == POSTGRES)
        freeze_postgres(process);
    else
        kill(process->pid, SIGSTOP);
}

void process_thaw(struct process *process)
{
    if (process->service == POSTGRES)
        thaw_postgres();
    else
        kill(process->pid, SIGCONT);
}

void process_kill(struct process *process)
{
    if (process->service == POSTGRES) {
        doom(process, 0);
        freeze_postgres(process);
        signal_frozen_postgres(SIGKILL);
    }
    doom(process, SIGKILL);
    reap(process);
}

void process_kill_a_child(struct process *process, GRand *luck)
{
    int children = freeze_postgres(process);
    if (children == 0)
        give_up("%s has no backend", process->name);
    kill(frozen_postgres[1 + g_rand_int_range(luck, 0, children)], SIGKILL);
    thaw_postgres();
}

void process_dismiss(struct process *process)
{
    doom(process, process->service == POSTGRES ? SIGINT : SIGTERM);
}

void process_await_exit(struct process *process)
{
    g_autoptr(GError) error = NULL;
    if (!g_spawn_check_wait_status(reap(process), &error))
        give_up("%s did not stop cleanly: %s", process->name, error->message);
}

void process_check(struct process *process)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    int status = 0;
    if (process->pid != 0 && !process->doomed && waitpid(process->pid, &status, WNOHANG) != 0)
        give_up("%s ended by itself, with wait status %#x", process->name, (unsigned)status);
}
