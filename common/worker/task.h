/* A command on its way through a worker. */
#pragma once

#include "base/id.h"
#include "commands.pb-c.h"
#include "worker/outcome.h"

/* Why a station's commands could not all be applied. */
enum stall {
    STALL_NONE,
    STALL_LOCKED,     /* another writer has the station */
    STALL_TRANSIENT,  /* the database failed, perhaps after committing; decide again later */
    STALL_SLOW,       /* the batch took too long; it is to be split where that delays no other */
    STALL_BUG,        /* a command fails alone, and may not be at fault: hold the station */
    STALL_NEWER,      /* a command is newer than this worker: hold the station */
    STALL_REWOUND,    /* the database has lost commits, and awaits `sanad recover` */
    STALL_NO_STATION, /* the database has no such station */
};

/* One station's part in a batch. After a stall none of its later commands is tried. */
struct run {
    int64_t station;
    struct id station_id;
    enum stall stall;
};

struct task {
    const Sanad__Command *command;
    bool by_operator; /* from the command line, with no member or device */
    bool newer;       /* than this program, which can only replay or refuse it */
    bool alone;       /* it shares no batch */
    struct run *run;
    const struct outcome *told; /* in a recovery: how it ended before its commit was lost */
    struct outcome outcome;
    int64_t turn; /* of a new outcome: its receipt's place among the station's */
};

static inline bool task_went_otherwise(const struct task *task)
{
    return task->told != NULL && !outcomes_agree(task->told, &task->outcome);
}
