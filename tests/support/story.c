#include "support/story.h"

#include <curl/curl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

struct kept {
    void *thing;
    GDestroyNotify release;
};

static GQueue pool = G_QUEUE_INIT;
static const char *current_file = __FILE__;
static int current_line;

void stories_begin(const char *filter)
{
    (void)signal(SIGPIPE, SIG_IGN);
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    curl_global_init(CURL_GLOBAL_DEFAULT);
    cmocka_set_test_filter(filter);
}

int story_end(void **state G_GNUC_UNUSED)
{
    while (!g_queue_is_empty(&pool)) {
        g_autofree struct kept *kept = g_queue_pop_tail(&pool);
        kept->release(kept->thing);
    }
    return 0;
}

void *keep(void *thing, GDestroyNotify release)
{
    struct kept kept = {thing, release};
    if (thing != NULL)
        g_queue_push_tail(&pool, g_memdup2(&kept, sizeof kept));
    return thing;
}

char *text(const char *format, ...)
{
    FORMATTED(result, format);
    return result;
}

char *json(const char *format, ...)
{
    FORMATTED(result, format);
    return g_strdelimit(result, "'", '"');
}

char *repeated(const char *piece, size_t times)
{
    GString *result = g_string_new("");
    for (size_t i = 0; i < times; i++)
        g_string_append(result, piece);
    return keep(g_string_free(result, FALSE), g_free);
}

char **lines_of(const char *lines)
{
    /* Under ASan, g_strsplit measures all the rest of a log again for each line. */
    return keep(g_strsplit_set(g_strchomp(text("%s", lines)), "\n", -1),
                (GDestroyNotify)g_strfreev);
}

const char *new_key(void)
{
    return keep(g_uuid_string_random(), g_free);
}

const char *from_environment(const char *name)
{
    const char *value = g_getenv(name);
    if (value == NULL)
        story_fail("%s is not set: use tests/run, or source a running stack's DIR/env", name);
    return value;
}

void story_at(const char *file, int line)
{
    current_file = file;
    current_line = line;
}

void story_fail(const char *format, ...)
{
    FORMATTED(message, format);
    (void)fprintf(stderr, "%s\n", message); /* cmocka's own printing stops at 1 KiB */
    _fail(current_file, current_line);
    abort();
}

void(assert_contains)(const char *whole, const char *part)
{
    if (whole == NULL || strstr(whole, part) == NULL)
        story_fail("expected \"%s\" in: %.2000s", part, whole != NULL ? whole : "(nothing)");
}

void wait_a_moment(int64_t since_us, const char *condition)
{
    if (g_get_monotonic_time() - since_us > PATIENCE_S * G_TIME_SPAN_SECOND)
        story_fail("still false after %d s: %s", PATIENCE_S, condition);
    g_usleep(20 * G_TIME_SPAN_MILLISECOND);
}
