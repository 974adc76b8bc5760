#include "waiting.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    LONGEST_WAIT_S = 180
};

double now_s(void)
{
    return (double)g_get_real_time() / G_USEC_PER_SEC;
}

void pause_s(double seconds)
{
    g_usleep((gulong)(seconds * G_USEC_PER_SEC));
}

void give_up(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "chaos: %s\n", g_strdup_vprintf(format, arguments));
    va_end(arguments);
    fflush(NULL);
    quick_exit(EXIT_FAILURE);
}

void keep_waiting(double since_s, const char *hope, ...)
{
    if (now_s() - since_s < LONGEST_WAIT_S) {
        pause_s(0.05);
        return;
    }
    va_list arguments;
    va_start(arguments, hope);
    char *words = g_strdup_vprintf(hope, arguments);
    va_end(arguments);
    give_up("waited %d s in vain until %s", LONGEST_WAIT_S, words);
}
