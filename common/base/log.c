#include "base/log.h"

#include "base/settings.h"
#include "base/text.h"
#include "base/times.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum {
    FLUSH_BYTES = 64 * 1024
};

static const char *const level_names[] = {"info", "warning", "error"};

static struct {
    GMutex lock;
    GString *lines; /* only whole ones, so that a crash leaves no half */
    const char *service;
    enum log_level least;
    int64_t stamped_at;
    struct time_text stamp;
} logger = {.least = LOG_LEVEL_WARNING};

void log_start(const char *service)
{
    logger.service = service;
    logger.lines = g_string_new(NULL);
    const char *wanted = setting_text(SETTING_LOG_LEVEL);
    for (enum log_level level = 0; level < G_N_ELEMENTS(level_names); level++)
        if (g_str_equal(wanted, level_names[level])) {
            logger.least = level;
            return;
        }
    log_fatal("SANAD_LOG_LEVEL must be info, warning or error");
}

static void write_lines(void)
{
    (void)fwrite(logger.lines->str, 1, logger.lines->len, stderr);
    g_string_truncate(logger.lines, 0);
}

void log_flush(void)
{
    g_mutex_lock(&logger.lock);
    if (logger.lines != NULL)
        write_lines();
    g_mutex_unlock(&logger.lock);
}

static void append_all(const char *const *pieces)
{
    for (; *pieces != NULL; pieces++)
        g_string_append(logger.lines, *pieces);
}

#define APPEND(...) append_all((const char *const[]){__VA_ARGS__, NULL})

static void begin_line(enum log_level level)
{
    g_mutex_lock(&logger.lock);
    int64_t now = g_get_real_time() / MILLISECOND * MILLISECOND;
    if (now != logger.stamped_at) {
        logger.stamped_at = now;
        logger.stamp = time_text(now);
    }
    APPEND("{\"time\":\"", logger.stamp.text, "\",\"level\":\"", level_names[level],
           "\",\"service\":\"", logger.service, "\",\"message\":");
}

static void end_line(enum log_level level)
{
    APPEND("}\n");
    if (level > LOG_LEVEL_INFO || logger.lines->len >= FLUSH_BYTES)
        write_lines();
    g_mutex_unlock(&logger.lock);
}

static void write_json(enum log_level level, const char *message, va_list fields)
{
    begin_line(level);
    text_append_json(logger.lines, message);
    for (const char *name; (name = va_arg(fields, const char *)) != NULL;) {
        const char *value = va_arg(fields, const char *);
        if (value != NULL) {
            APPEND(",\"", name, "\":");
            text_append_json(logger.lines, value);
        }
    }
    end_line(level);
}

static void write_plain(const char *message, va_list fields)
{
    (void)fprintf(stderr, "%s: %s", g_get_prgname() != NULL ? g_get_prgname() : "sanad", message);
    for (const char *name; (name = va_arg(fields, const char *)) != NULL;) {
        const char *value = va_arg(fields, const char *);
        if (value != NULL)
            (void)fprintf(stderr, "; %s: %s", name, value);
    }
    (void)fputc('\n', stderr);
}

void log_line(enum log_level level, const char *message, ...)
{
    if (level < logger.least)
        return;
    va_list fields;
    va_start(fields, message);
    if (logger.service != NULL)
        write_json(level, message, fields);
    else
        write_plain(message, fields);
    va_end(fields);
}

void log_exit(void)
{
    (void)fflush(stdout);
    _exit(1); /* other threads may still be using what exit() would tear down */
}

void log_operation(struct id station_id, struct id key, const char *operation, int status,
                   const char *code, bool replayed)
{
    if (logger.least > LOG_LEVEL_INFO)
        return;
    char status_text[sizeof "-2147483648"];
    (void)snprintf(status_text, sizeof status_text, "%d", status);
    begin_line(LOG_LEVEL_INFO);
    APPEND("\"operation\",\"station\":\"", id_text(station_id).text, "\",\"key\":\"",
           id_text(key).text, "\",\"operation\":\"", operation, "\",\"status\":", status_text);
    if (code != NULL)
        APPEND(",\"code\":\"", code, "\"");
    if (replayed)
        APPEND(",\"replayed\":true");
    end_line(LOG_LEVEL_INFO);
}
