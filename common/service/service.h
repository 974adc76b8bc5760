/* What every service has, once for each process: settings, logs, an event loop, the admin port and
 * a drain on SIGTERM. All of it belongs to the main thread. */
#pragma once

#include "service/metrics.h"

#include <event2/event.h>

/* `kinds` is the service_kinds whose metrics it has. Answers --help and --version itself, and
 * exits. */
void service_start(const char *name, unsigned kinds, int argc, char **argv);
struct event_base *service_loop(void);

/* One component of a service. /readyz says yes while every part is ready. */
struct part;

/* On SIGTERM or SIGINT `drain` is called, to finish the work in progress and then call
 * part_drained. A part that has none to finish passes NULL. */
struct part *service_add_part(void (*drain)(void *context), void *context);
void part_set_ready(struct part *part, bool ready);
bool service_is_ready(void);
void part_drained(struct part *part);

bool service_is_draining(void);

/* /metrics then ends with what `render` appends. */
void service_show_metrics(void (*render)(void *context, GString *out), void *context);

/* Runs the loop until every part has drained. A process that cannot is ended after 25 seconds. */
void service_run(void);

/* The last call of main. */
int service_finish(void);
