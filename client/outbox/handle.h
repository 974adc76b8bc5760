/* What a handle holds, and how a call fails.
 *
 * A call's first failure sticks: statements after it do nothing and its transaction rolls back. So
 * code reads straight through, and asks once, at the end, how it went. */
#pragma once

#include "sanad/outbox.h"

#include <jansson.h>
#include <sqlite3.h>
#include <stdbool.h>

#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum {
    MOST_STATEMENTS = 48
};

struct sanad_outbox {
    sqlite3 *db;
    struct {
        const char *sql;
        sqlite3_stmt *prepared;
    } statements[MOST_STATEMENTS];

    enum sanad_result result;
    char error[256];

    char *url, *token, *language;
    sanad_transport transport;
    sanad_clock clock;
    sanad_jitter jitter;
    void *transport_context, *clock_context, *jitter_context;
};

/* Each public function begins with this. It clears `json`, if that is given. */
void call_begin(sanad_outbox *outbox, char **json);
/* Returns the call's result, which is an earlier failure if there was one. */
int32_t call_fail(sanad_outbox *outbox, enum sanad_result result, const char *why);
/* Ends a call by handing `document`, which stays the caller's, to the app. */
int32_t call_answer(sanad_outbox *outbox, const json_t *document, char **json);

static inline bool call_is_sound(const sanad_outbox *outbox)
{
    return outbox->result == SANAD_OK;
}

/* The calendar's time, and one for deadlines that setting the calendar does not move. */
int64_t now_ms(const sanad_outbox *outbox);
int64_t steady_ms(const sanad_outbox *outbox);

/* For text from sqlite3_mprintf and from json_dumps. */
static inline void release_formatted(char **text)
{
    sqlite3_free(*text);
}
static inline void release_dumped(char **text)
{
    sanad_free(*text);
}
#define formatted_auto __attribute__((cleanup(release_formatted))) char
#define dumped_auto __attribute__((cleanup(release_dumped))) char
