/* Admission control: limits each station to its share (service/shares.h) of the unanswered
 * requests, each of which holds a connection and memory. Loop thread only. */
#pragma once

#include "ingress/http/exchange.h"

struct admission *admission_new(void);
void admission_free(struct admission *admission);

/* For a request whose station has just become known. False, having answered 503 and ended the
 * exchange, if the station has its share. */
G_GNUC_WARN_UNUSED_RESULT bool admission_enter(struct exchange *exchange);
/* Counts an admitted request's memory again, before it waits. */
void admission_recount(struct exchange *exchange);
/* Counts memory that an admitted request is about to take elsewhere, in place of its body. False if
 * that puts the station past its share; the request must then be refused. */
G_GNUC_WARN_UNUSED_RESULT bool admission_reserve(struct exchange *exchange, size_t bytes);
/* For every exchange as it ends, admitted or not. */
void admission_leave(struct exchange *exchange);
