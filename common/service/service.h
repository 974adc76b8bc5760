/* What every service has, once for each process: settings, logs, an event loop, the admin port and
 * a drain on SIGTERM. All of it belongs to the main thread. */
#pragma once

#include "service/metrics.h"

#include <event2/event.h>

/* Answers --help and --version itself, and exits. */
void service_start(const char *name, enum service_kind kind, int argc, char **argv);
struct event_base *service_loop(void);

/* What /readyz says, until the drain begins. */
void service_set_ready(bool ready);
bool service_is_draining(void);

/* Runs the loop until service_stop. On SIGTERM or SIGINT it calls `drain`, which should finish the
 * work in hand and then stop; a process that cannot is ended 25 seconds later. */
void service_run(void (*drain)(void *context), void *context);
void service_stop(void);

/* The last call of main. */
int service_finish(void);
