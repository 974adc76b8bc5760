/* How an operation ended, as a receipt or a reply has it. Whoever hands one over owns its parts. */
#pragma once

#include "api/problems.h"

#include <protobuf-c/protobuf-c.h>

struct outcome {
    int status;                 /* 0 while there is none */
    const char *code;           /* NULL if it was applied */
    ProtobufCBinaryData answer; /* the operation's answer message, or a Refusal */
    bool stored;                /* in a receipt, so it will never change */
    bool replayed;
};

/* One that no receipt records. */
static inline struct outcome outcome_unstored(enum problem problem)
{
    return (struct outcome){.status = problem_info(problem)->status,
                            .code = problem_info(problem)->code};
}

/* Whether it was decided and stored just now. */
static inline bool outcome_is_new(const struct outcome *outcome)
{
    return outcome->stored && !outcome->replayed;
}
