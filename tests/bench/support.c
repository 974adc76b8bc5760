#include "support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    note("sanad-bench: %s", g_strdup_vprintf(format, arguments));
    va_end(arguments);
    _exit(EXIT_FAILURE);
}

void note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "%s\n", line);
}

const char *stack_variable(const char *name)
{
    const char *value = g_getenv(name);
    if (value == NULL)
        fail("%s is not set; use tests/bench/run, or source a stack's env file", name);
    return value;
}

char *run_program(const char *const *argv)
{
    char *output = NULL;
    g_autofree char *complaints = NULL;
    g_autoptr(GError) error = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output,
                      &complaints, &status, &error))
        fail("%s", error->message);
    if (!g_spawn_check_wait_status(status, NULL))
        fail("%s %s failed:\n%s%s", argv[0], argv[1], output, complaints);
    return output;
}

/* GLib's global generator would take a lock for every number. */
static guint32 random_word(void)
{
    static GRand *generator;
    if (generator == NULL)
        generator = g_rand_new();
    return g_rand_int(generator);
}

unsigned random_below(unsigned bound)
{
    return (unsigned)((guint64)random_word() * bound >> 32);
}

struct uuid random_uuid(void)
{
    struct uuid uuid = {"xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx"};
    guint32 bits = 0;
    for (unsigned i = 0; i < UUID_LENGTH; i++, bits >>= 4) {
        if (i % 8 == 0)
            bits = random_word();
        if (uuid.text[i] == 'x')
            uuid.text[i] = "0123456789abcdef"[bits & 15];
        else if (uuid.text[i] == 'y')
            uuid.text[i] = "89ab"[bits & 3];
    }
    return uuid;
}

double seconds_since(gint64 monotonic_us)
{
    return (double)(g_get_monotonic_time() - monotonic_us) / G_USEC_PER_SEC;
}
