/* PostgreSQL, three brokers and two of every service, each reached through the network's proxies.
 */
#pragma once

#include "process.h"

/* Returns once all are ready. Sets the environment that the harness and the checker read. */
void fleet_start(void);
/* Gives up unless each of Sanad's services exits cleanly. */
void fleet_stop(void);

/* A worker also has a copy number COPIES, which runs only while it is scaled up. */
struct process *fleet_process(enum service service, int copy);
/* Each stops, or starts, the service's usual copies together. */
void fleet_stop_service(enum service service);
void fleet_start_service(enum service service);
void fleet_replace_program(enum service service, const char *program);

/* Waits for each running copy. Gives up if one reports that it has halted. */
void fleet_await_ready(enum service service);
/* Whether a payment worker may report that it holds one station. */
void fleet_allow_a_hold(bool allowed);
/* Prints the most memory that each service has had so far, and gives up if that is too much. */
void fleet_check_memory(void);
/* Gives up if any process has ended by itself. */
void fleet_check(void);
