/* How an operation ended, as a receipt or a reply has it. Whoever hands one over owns its parts. */
#pragma once

#include <glib.h>
#include <protobuf-c/protobuf-c.h>
#include <stdbool.h>
#include <string.h>

struct outcome {
    int status;                 /* 0 while there is none */
    const char *code;           /* NULL if it was applied */
    ProtobufCBinaryData answer; /* the operation's answer message, or a Refusal */
    bool stored;                /* in a receipt, so it will never change */
    bool replayed;
};

/* Whether it was decided and stored just now. */
static inline bool outcome_is_new(const struct outcome *outcome)
{
    return outcome->stored && !outcome->replayed;
}

static inline bool outcomes_agree(const struct outcome *a, const struct outcome *b)
{
    return g_strcmp0(a->code, b->code) == 0 && a->answer.len == b->answer.len &&
           (a->answer.len == 0 || memcmp(a->answer.data, b->answer.data, a->answer.len) == 0);
}
