/* Reads sanad.dead-letters, with whether each letter has been replayed or dismissed. Exits if Kafka
 * or PostgreSQL fails. */
#pragma once

#include "cli/topic_reader.h"
#include "commands.pb-c.h"
#include "db/db.h"

enum dead_letter_state {
    DEAD_LETTER_OPEN,
    DEAD_LETTER_REPLAYED,
    DEAD_LETTER_DISMISSED,
};

extern const char *const dead_letter_state_names[];

struct dead_letter {
    char id[32]; /* PARTITION:OFFSET */
    const struct topic_record *record;
    const Sanad__DeadLetter *contents;
    enum topic source;               /* TOPIC_COUNT unless it is one that Sanad reads */
    const Sanad__Commands *commands; /* if its value can be read as such */
    enum dead_letter_state state;
    const char *note;
};

struct dead_letter_reader;

/* `which` is a letter's id, or "all". */
struct dead_letter_reader *dead_letter_reader_open(const char *which, enum db_access access);
void dead_letter_reader_free(struct dead_letter_reader *reader);

typedef struct dead_letter_reader DeadLetterReader;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DeadLetterReader, dead_letter_reader_free)

/* Valid until the next call; NULL after the last. */
const struct dead_letter *dead_letter_reader_next(struct dead_letter_reader *reader);
/* Records what was done with the letter last given. */
void dead_letter_close(struct dead_letter_reader *reader, enum dead_letter_state state,
                       const char *note);
