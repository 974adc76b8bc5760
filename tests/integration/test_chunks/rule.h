/* A rule that works in chunks, in place of `subscriber.add`: it adds many subscribers. The linker
 * puts it there, since the product has no test hooks. */
#pragma once

enum {
    DOCUMENTS = 25,
    CHUNK = 10
};

/* Applies the command under this key once, on a new connection, as a worker that has just started
 * would. Gives its status, which is 0 while there are more chunks. */
int apply_once(int station, const char *station_id, const char *key);
