/* A bare connection to a port on loopback, for requests that no HTTP library would send. */
#pragma once

#include "support/http.h"

/* The first lines of a POST, up to its token and key. The caller frames and sends the body. */
const char *raw_head(struct request request);

struct raw *raw_connect(int port);
/* A server that has already hung up is no failure: its answer may be waiting. */
void raw_send(struct raw *raw, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The next answer, with status 0 if the server hangs up instead. */
const struct answer *raw_answer(struct raw *raw);
/* Whether an answer or a hang-up comes within this time. */
bool raw_stirs(struct raw *raw, int timeout_ms);
void raw_close(struct raw *raw);
