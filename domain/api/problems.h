/* The catalogue of errors. Each feature's problems.def has lines of
 *
 *     PROBLEM(code, status, English, Arabic)
 *
 * which yield the enum, what a client should do next, the metrics' labels and the documents.
 * Codes are stored in receipts: never rename one. */
#pragma once

#include "worker/outcome.h"

#include <glib.h>
#include <stdbool.h>

enum problem {
    PROBLEM_NONE,
#define PROBLEM(code, ...) code,
#include "all_problems.def"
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

/* An outcome that no receipt records. */
static inline struct outcome outcome_unstored(enum problem problem)
{
    return (struct outcome){.status = problem_info(problem)->status,
                            .code = problem_info(problem)->code};
}

/* Fills `complaint` and returns false, so that a check can end with `return complain(...)`. */
bool complain(struct complaint *complaint, enum problem problem, const char *field,
              const char *limit);
/* Whether just one of two fields is given; if not, it complains. */
bool exactly_one(bool has_first, const char *first, bool has_second, const char *second,
                 struct complaint *complaint);
/* The caller frees it. */
char *complaint_detail(const struct complaint *complaint, enum language language);
