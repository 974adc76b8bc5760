/* A rule that works in chunks, in place of `subscriber.add`: it adds many subscribers. The linker
 * puts it there, since the product has no test hooks. */
#pragma once

#include <stdbool.h>

enum {
    DOCUMENTS = 25,
    CHUNK = 10,
    HELD = -1
};

/* Applies the command under this key once, on a new connection, as a worker that has just started
 * would. Gives its status, which is 0 while there are more chunks, or HELD. A stranger is no
 * member. */
int apply_once(int station, const char *station_id, const char *key, bool by_stranger);
