/* The driver's children. Each dies with the thread that started it, so only threads that last to
 * the end of the run may start one. One thread at a time acts on a process. */
#pragma once

#include "layout.h"

#include <glib.h>
#include <stdbool.h>

struct process {
    enum service service;
    char *name, *log_path;
    char **arguments, **environment;
    int admin_port;
    GPid pid;    /* 0 unless it is running */
    bool doomed; /* its end is no surprise */
};

/* Makes an interrupted run thaw what it froze, which could not otherwise follow it. */
void processes_end_with_the_run(void);

void process_start(struct process *process);
/* With kill -9. These three take PostgreSQL's backends along. */
void process_kill(struct process *process);
void process_freeze(struct process *process);
void process_thaw(struct process *process);
/* Kills one child of PostgreSQL's, which makes the server end the rest and recover. */
void process_kill_a_child(struct process *process, GRand *luck);

/* Asks it to stop; then gives up unless it does so cleanly. */
void process_dismiss(struct process *process);
void process_await_exit(struct process *process);

/* From any thread: gives up if it has ended by itself. */
void process_check(struct process *process);
