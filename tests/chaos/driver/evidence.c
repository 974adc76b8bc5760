#include "evidence.h"

#include "waiting.h"

#include <stdio.h>

static FILE *files[EVIDENCE_FILES];

void evidence_open(void)
{
    static const char *const names[EVIDENCE_FILES] = {"history", "charges", "texts", "deliveries",
                                                      "broken_records"};
    for (enum evidence file = 0; file < EVIDENCE_FILES; file++)
        if ((files[file] = fopen(stack_path(text("evidence/%s", names[file])), "we")) == NULL)
            give_up("cannot write the evidence: %s", g_strerror(errno));
}

void evidence_add(enum evidence file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    flockfile(files[file]);
    vfprintf(files[file], format, arguments);
    fputc('\n', files[file]);
    funlockfile(files[file]);
    va_end(arguments);
}

const struct output *evidence_check(void)
{
    if (fflush(NULL) != 0)
        give_up("cannot write the evidence: %s", g_strerror(errno));
    return run("chaos-checker '%s'", stack_path("evidence"));
}
