/* A 200 whose body is sent piece by piece. Loop thread only. */
#pragma once

#include "ingress/http/exchange.h"

struct stream;

/* Sends the headers that have been added. It lives in the exchange's arena. */
struct stream *stream_open(struct exchange *exchange, const char *media_type);

/* `then`, unless it is NULL, is called once: when the piece has left, or never will. */
void stream_write(struct stream *stream, const GString *piece, void (*then)(void *context),
                  void *context);
/* False once the client has gone, or has long stopped reading. */
bool stream_has_reader(const struct stream *stream);

/* Each ends the exchange. A cut closes the connection, so that no client takes a part for all. */
void stream_finish(struct stream *stream);
void stream_abort(struct stream *stream);
