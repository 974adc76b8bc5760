/* The catalogue of errors. One list yields each code, its status, what a client should do next,
 * its words in English and Arabic, and its label in the metrics. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum problem {
    PROBLEM_NONE,
#define PROBLEM(code, ...) code,
#include "api/problems.def"
#undef PROBLEM
    PROBLEM_COUNT
};

enum language {
    LANGUAGE_ENGLISH,
    LANGUAGE_ARABIC,
    LANGUAGE_COUNT
};

struct problem_info {
    const char *code;
    int status;
    const char *detail[LANGUAGE_COUNT];
};

/* A problem with its cause. Where the catalogue's words say {field} or {limit}, these fill in. */
struct complaint {
    enum problem problem;
    char field[80];
    char limit[176];
};

const struct problem_info *problem_info(enum problem problem);
/* PROBLEM_NONE for a code that this release does not know. */
enum problem problem_named(const char *code);
/* "wait", "retry" or "stop". */
const char *problem_action(int status, enum problem problem);
const char *status_phrase(int status);

/* Fills `complaint` and returns false, so that a check can end with `return complain(...)`. */
bool complain(struct complaint *complaint, enum problem problem, const char *field,
              const char *limit);
/* The caller frees it. */
char *complaint_detail(const struct complaint *complaint, enum language language);
