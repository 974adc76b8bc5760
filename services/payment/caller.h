/* Makes the calls that providers are due, on the event loop, with no transaction open. It decides
 * nothing: each call ends in a report on sanad.commands.payment, and the rules say what comes next.
 * A report that is lost runs out its lease, and then counts as a call that was not answered. */
#pragma once

struct caller;

/* Adds a part to the service. */
struct caller *caller_new(void);
void caller_free(struct caller *caller);
