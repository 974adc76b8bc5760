/* Makes the provider calls that are due, on the event loop, with no transaction open. It decides
 * nothing: each call ends in a report on sanad.commands.payment, and the rules say what comes next.
 * If a report is lost, its lease expires and the call counts as unanswered. */
#pragma once

struct dispatcher;

/* Adds a part to the service. */
struct dispatcher *dispatcher_new(void);
void dispatcher_free(struct dispatcher *dispatcher);
