/* A story is one cmocka test. What it allocates, starts or breaks is given to `keep`, and is freed,
 * stopped or mended when it ends, in reverse order, even after a failed assertion. */
#pragma once

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define STORY(function) cmocka_unit_test_teardown(function, story_end)

/* The program's main. Its one optional argument picks stories by name, with * and ?. */
#define STORIES(...)                                        \
    int main(int argc, char **argv)                         \
    {                                                       \
        const struct CMUnitTest stories[] = {__VA_ARGS__};  \
        stories_begin(argc > 1 ? argv[1] : NULL);           \
        return cmocka_run_group_tests(stories, NULL, NULL); \
    }

void stories_begin(const char *filter);
int story_end(void **state);

/* Returns `thing`, and calls `release` on it when the story ends. */
void *keep(void *thing, GDestroyNotify release);
#define keep_new(type, count) ((type *)keep(g_new0(type, count), g_free))

char *text(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* As `text`, with each ' turned into ", so that JSON needs no backslashes. */
char *json(const char *format, ...) G_GNUC_PRINTF(1, 2);
char *repeated(const char *piece, size_t times);
/* NULL-terminated, without the empty line after a last newline. */
char **lines_of(const char *lines);
/* A random UUID. */
const char *new_key(void);
/* An environment variable that DIR/env must have set. */
const char *from_environment(const char *name);

/* Declares `name`: the text of a printf-like function's `format` and arguments. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define FORMATTED(name, format)                                     \
    va_list arguments;                                              \
    va_start(arguments, format);                                    \
    char *name = keep(g_strdup_vprintf(format, arguments), g_free); \
    va_end(arguments)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Fails the story, at the line that last used HERE: a helper's failure names its caller. */
_Noreturn void story_fail(const char *format, ...) G_GNUC_PRINTF(1, 2);
void story_at(const char *file, int line);
#define HERE(call) (story_at(__FILE__, __LINE__), call)

#define assert_that(condition, ...) ((condition) ? (void)0 : HERE(story_fail(__VA_ARGS__)))
#define assert_contains(...) HERE(assert_contains(__VA_ARGS__))
void(assert_contains)(const char *whole, const char *part);

/* Waits until `condition` holds, and fails if it has not within a generous deadline. */
#define eventually(condition)                                      \
    for (int64_t since_us = g_get_monotonic_time(); !(condition);) \
    HERE(wait_a_moment(since_us, #condition))
void wait_a_moment(int64_t since_us, const char *condition);

enum {
    PATIENCE_S = 60
};
