#include "support/stack.h"

#include "support/database.h"
#include "support/http.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* Ports, as offsets from the API's. An extra service takes two: its API's, then its admin port. */
enum {
    FIRST_ADMIN_PORT = 4,
    FIRST_EXTRA_PORT = 10,
    MAX_EXTRAS = 5
};

static const char *const services[] = {"ingress", "billing", "payment", "sms", "webhook"};

static struct child {
    struct extra extra; /* first, so that each points to the other */
    GPid pid;           /* 0 once it has ended */
    int status;
} children[MAX_EXTRAS];
static int child_count;

static char **words_of(const char *command)
{
    char **words = NULL;
    if (!g_shell_parse_argv(command, NULL, &words, NULL))
        story_fail("cannot split: %s", command);
    return keep(words, (GDestroyNotify)g_strfreev);
}

static int shell_status(int wait_status)
{
    return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}

const struct output *run(const char *command, ...)
{
    FORMATTED(whole, command);
    char *out = NULL;
    char *err = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, words_of(whole), NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &err,
                      &status, NULL))
        story_fail("cannot run: %s", whole);
    struct output *output = keep_new(struct output, 1);
    *output = (struct output){shell_status(status), keep(out, g_free), keep(err, g_free)};
    return output;
}

const char *run_ok(const char *command, ...)
{
    FORMATTED(whole, command);
    const struct output *output = run("%s", whole);
    if (output->status != 0)
        story_fail("%s\nexited with %d\n%s%s", whole, output->status, output->out, output->err);
    return output->out;
}

const char *stack_path(const char *relative)
{
    return text("%s/%s", from_environment("SANAD_LOCAL_DIR"), relative);
}

char *file_text(const char *path)
{
    char *contents = NULL;
    if (!g_file_get_contents(path, &contents, NULL, NULL))
        story_fail("cannot read %s", path);
    return keep(contents, g_free);
}

int api_port(void)
{
    return (int)strtol(from_environment("SANAD_LOCAL_PORT"), NULL, 10);
}

void needs_apache_kafka(void)
{
    if (g_str_equal(from_environment("SANAD_LOCAL_BROKER"), "embedded"))
        skip();
}

static struct child *child_named(const char *name)
{
    for (int i = 0; i < child_count; i++)
        if (g_str_equal(children[i].extra.name, name))
            return &children[i];
    return NULL;
}

static int admin_port(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(services); i++)
        if (g_str_equal(services[i], name))
            return api_port() + FIRST_ADMIN_PORT + (int)i;
    const struct child *child = child_named(name);
    if (child == NULL)
        story_fail("%s has no admin port", name);
    return child->extra.port + 1;
}

const struct answer *admin_get(const char *name, const char *path)
{
    return ask(
        (struct request){.server = text("http://127.0.0.1:%d", admin_port(name)), .path = path});
}

bool is_ready(const char *name)
{
    return admin_get(name, "/readyz")->status == 200;
}

double metric(const char *name, const char *prefix)
{
    double sum = 0;
    for (char **line = lines_of(assert_status(admin_get(name, "/metrics"), 200)->body);
         *line != NULL; line++)
        if (g_str_has_prefix(*line, prefix))
            sum += g_ascii_strtod(strrchr(*line, ' '), NULL);
    return sum;
}

const char *log_of(const char *name)
{
    return file_text(stack_path(text("log/%s.log", name)));
}

int pid_of(const char *name)
{
    const struct child *child = child_named(name);
    pid_t pid = child != NULL
                    ? child->pid
                    : (pid_t)strtol(file_text(stack_path(text("run/%s.pid", name))), NULL, 10);
    if (pid <= 1)
        story_fail("%s is not running", name);
    return pid;
}

/* The state letter of /proc/PID/stat, with a process that is gone shown as a zombie. */
static char state_of(pid_t pid)
{
    g_autofree char *stat = NULL;
    if (!g_file_get_contents(text("/proc/%d/stat", pid), &stat, NULL, NULL) || *stat == '\0')
        return 'Z';
    return strrchr(stat, ')')[2];
}

static void sanad_local(const char *verb, const char *name)
{
    run_ok("'%s/deploy/sanad-local' %s %s --dir '%s'", SANAD_SOURCE_DIR, verb, name,
           from_environment("SANAD_LOCAL_DIR"));
}

void start(const char *name)
{
    sanad_local("start", name);
}

void restart(void *name)
{
    sanad_local("stop", name);
    start(name);
}

/* Unset, these are the live services. */
void point_providers_at(int stripe_port, int momo_port)
{
    g_setenv("SANAD_STRIPE_URL", text("http://127.0.0.1:%d", stripe_port), TRUE);
    g_setenv("SANAD_MOMO_URL", text("http://127.0.0.1:%d", momo_port), TRUE);
    g_setenv("SANAD_MOMO_SANDBOX_URL", text("http://127.0.0.1:%d", momo_port), TRUE);
    g_setenv("no_proxy", "*", TRUE);
    restart("payment");
}

void cut_off_providers(void)
{
    point_providers_at(api_port() + CLOSED_PORT, api_port() + CLOSED_PORT);
}

static void restore(void *name)
{
    start(name);
    bool shared = g_str_equal(name, "postgres") || g_str_equal(name, "kafka");
    for (size_t i = 0; shared && i < G_N_ELEMENTS(services); i++)
        eventually(is_ready(services[i]));
}

void stop(const char *name)
{
    keep(text("%s", name), restore);
    sanad_local("stop", name);
}

void send_signal(const char *name, int signal)
{
    if (kill(pid_of(name), signal) != 0)
        story_fail("%s is not running", name);
}

void crash(const char *name)
{
    pid_t pid = pid_of(name);
    if (child_named(name) == NULL)
        keep(text("%s", name), restore);
    send_signal(name, SIGKILL);
    eventually(state_of(pid) == 'Z');
}

static void thaw_if_frozen(void *pid)
{
    if (state_of(GPOINTER_TO_INT(pid)) == 'T')
        kill(GPOINTER_TO_INT(pid), SIGCONT);
}

void freeze(const char *name)
{
    pid_t pid = pid_of(name);
    keep(GINT_TO_POINTER(pid), thaw_if_frozen);
    send_signal(name, SIGSTOP);
    eventually(state_of(pid) == 'T');
}

void thaw(const char *name)
{
    send_signal(name, SIGCONT);
}

static bool has_ended(struct child *child)
{
    int status = 0;
    if (child->pid != 0 && waitpid(child->pid, &status, WNOHANG) == child->pid) {
        child->pid = 0;
        child->status = shell_status(status);
    }
    return child->pid == 0;
}

int exit_status_of(const struct extra *extra)
{
    struct child *child = child_named(extra->name);
    eventually(has_ended(child));
    return child->status;
}

/* A service that the story left running must drain cleanly, which a sanitizer's report spoils. */
static void end_child(void *argument)
{
    struct child *child = argument;
    bool ended_in_story = child->pid == 0;
    if (!has_ended(child))
        kill(child->pid, SIGTERM);
    for (int tenths = 0; tenths < PATIENCE_S * 10 && !has_ended(child); tenths++)
        g_usleep(G_TIME_SPAN_SECOND / 10);
    if (!has_ended(child))
        kill(child->pid, SIGKILL);
    int status = exit_status_of(&child->extra);
    child_count--;
    if (!ended_in_story && status != 0)
        story_fail("%s exited with %d:\n%s", child->extra.name, status, log_of(child->extra.name));
}

static char **environment_for(const char *service, int port)
{
    bool is_worker = g_str_equal(service, "billing") || g_str_equal(service, "payment");
    char **variables = g_get_environ();
    variables = g_environ_setenv(variables, "SANAD_DATABASE_URL",
                                 database_url(is_worker ? "worker" : service), TRUE);
    variables = g_environ_setenv(variables, "SANAD_LISTEN", text("127.0.0.1:%d", port), TRUE);
    variables =
        g_environ_setenv(variables, "SANAD_ADMIN_LISTEN", text("127.0.0.1:%d", port + 1), TRUE);
    return keep(variables, (GDestroyNotify)g_strfreev);
}

const struct extra *spawn_extra(const char *service, const char *settings)
{
    assert_true(child_count < MAX_EXTRAS);
    int port = api_port() + FIRST_EXTRA_PORT + 2 * child_count;
    struct child *child = &children[child_count];
    *child = (struct child){
        .extra = {text("extra-%s-%d", service, port), text("http://127.0.0.1:%d", port), port}};

    int log = open(stack_path(text("log/%s.log", child->extra.name)),
                   O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    bool spawned = g_spawn_async_with_fds(
        NULL, words_of(text("env %s sanad-%s", settings, service)), environment_for(service, port),
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &child->pid, -1, log, log,
        NULL);
    close(log);
    if (!spawned)
        story_fail("cannot run sanad-%s", service);
    child_count++;
    return keep(child, end_child);
}

const struct extra *start_extra(const char *service, const char *settings)
{
    const struct extra *extra = spawn_extra(service, settings);
    struct child *child = child_named(extra->name);
    eventually(has_ended(child) || is_ready(extra->name));
    if (has_ended(child))
        story_fail("%s exited with %d:\n%s", extra->name, child->status, log_of(extra->name));
    return extra;
}
