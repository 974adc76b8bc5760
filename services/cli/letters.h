/* Goes through sanad.dead-letters, telling for each letter whether it has been dealt with. Exits if
 * Kafka or PostgreSQL fails. */
#pragma once

#include "cli/topic_reader.h"
#include "commands.pb-c.h"

enum letter_state {
    LETTER_OPEN,
    LETTER_REPLAYED,
    LETTER_DISMISSED,
};

extern const char *const letter_state_names[];

struct letter {
    char id[32]; /* PARTITION:OFFSET */
    const struct topic_record *record;
    const Sanad__DeadLetter *contents;
    enum topic source;               /* TOPIC_COUNT unless it is one that Sanad reads */
    const Sanad__Commands *commands; /* if its value can be read as such */
    enum letter_state state;
    const char *note;
};

struct letters;

/* `which` is a letter's id, or "all". */
struct letters *letters_open(const char *which);
void letters_free(struct letters *letters);

typedef struct letters Letters;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Letters, letters_free)

/* Valid until the next call; NULL after the last. */
const struct letter *letters_next(struct letters *letters);
/* Records what was done with the letter last given. */
void letters_close(struct letters *letters, enum letter_state state, const char *note);
