/* Real Kannel on loopback, with fakesmsc in the place of the operator, for the story's length. */
#pragma once

#include "support/story.h"

/* Returns the URL for SANAD_KANNEL_URL. */
const char *start_kannel(void);

/* The whole texts that have reached the operator for this number, in UTF-8, then NULL. A text of
 * several parts begins with their count, as in "3 parts: ". */
char **texts_for(const char *recipient);
