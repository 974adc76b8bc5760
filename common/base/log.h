/* One JSON object a line on standard error. Safe on any thread. Information is buffered until
 * log_flush; warnings and errors go out at once. Before log_start, as in the command line, lines
 * are plain text and information is dropped. */
#pragma once

#include "base/id.h"

#include <glib.h>

enum log_level {
    LOG_LEVEL_INFO,
    LOG_LEVEL_WARNING,
    LOG_LEVEL_ERROR,
};

void log_start(const char *service);
void log_flush(void);

/* After the message come names and their values, all strings. A NULL value is left out. */
void log_line(enum log_level level, const char *message, ...) G_GNUC_NULL_TERMINATED;

#define log_info(...) log_line(LOG_LEVEL_INFO, __VA_ARGS__, NULL)
#define log_warning(...) log_line(LOG_LEVEL_WARNING, __VA_ARGS__, NULL)
#define log_error(...) log_line(LOG_LEVEL_ERROR, __VA_ARGS__, NULL)

/* For what an operator must mend before the program can run: logs an error and exits with 1. */
#define log_fatal(...) (log_error(__VA_ARGS__), log_exit())
_Noreturn void log_exit(void);

/* The line written for every operation. Its texts are our own names, so need no escaping. */
void log_operation(struct id station_id, struct id key, const char *operation, int status,
                   const char *code, bool replayed);
