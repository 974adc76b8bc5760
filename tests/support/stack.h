/* The stack's processes, by name: "postgres", "kafka", "ingress", "billing", "payment", "sms",
 * "webhook", or an extra service's. Whatever a story stops is running and ready again after it. */
#pragma once

#include "support/answer.h"

struct output {
    int status; /* the exit status, or 128 plus the signal */
    const char *out;
    const char *err;
};

/* Runs a command line, split as a shell would but with no expansion. */
const struct output *run(const char *command, ...) G_GNUC_PRINTF(1, 2);
/* The same, where it must succeed. Returns its standard output. */
const char *run_ok(const char *command, ...) G_GNUC_PRINTF(1, 2);

/* A path under the stack's directory. */
const char *stack_path(const char *relative);
char *file_text(const char *path);
int api_port(void);
/* Nothing listens at this offset from it. */
enum {
    CLOSED_PORT = 9
};
/* Skips the story when the broker is the embedded one, which keeps nothing across a restart. */
void needs_apache_kafka(void);

void stop(const char *name);   /* cleanly */
void crash(const char *name);  /* kill -9 */
void freeze(const char *name); /* SIGSTOP */
void thaw(const char *name);
/* Returns once it is ready. */
void start(const char *name);
/* Stops and starts it now. With `keep`, it does so when the story ends. */
void restart(void *name);
/* Restarts the payment worker with its providers on these ports of loopback. */
void point_providers_at(int stripe_port, int momo_port);
/* The same, on a port where nothing listens. */
void cut_off_providers(void);
/* Returns at once, without waiting for the effect. */
void send_signal(const char *name, int signal);

int pid_of(const char *name);

/* GET from a service's admin port. */
const struct answer *admin_get(const char *name, const char *path);
bool is_ready(const char *name);
/* The sum of the series whose name and labels begin with `prefix`. */
double metric(const char *name, const char *prefix);
const char *log_of(const char *name);

struct extra {
    const char *name;
    const char *url; /* an ingress's API */
    int port;
};

/* Runs one more "ingress", "billing", ... with settings such as "SANAD_WRITERS=1 SANAD_X=y". */
const struct extra *spawn_extra(const char *service, const char *settings);
/* The same, and waits until it is ready. */
const struct extra *start_extra(const char *service, const char *settings);
/* Waits for it to end, and returns its status as in struct output. */
int exit_status_of(const struct extra *extra);
