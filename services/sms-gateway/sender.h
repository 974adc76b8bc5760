/* Hands messages to Kannel, which cannot tell a repeat from a new one. So `sending` is committed
 * before each call, and only a certain refusal leads to another: a message may be lost to a crash,
 * and is then reported as unknown, but is never sent twice. */
#pragma once

#include "sms-gateway/outcomes.h"

/* Adds parts to the service. Borrows `kannel`. */
struct sender *sender_new(const struct kannel *kannel);
void sender_free(struct sender *sender);

struct outcomes *sender_outcomes(const struct sender *sender);
