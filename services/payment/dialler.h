/* Makes the calls that providers are due, on the event loop, with no transaction open. It decides
 * nothing: each call ends in a report on sanad.commands.payment, and the rules say what comes next.
 * A report that is lost runs out its lease, and then counts as a call that was not answered. */
#pragma once

struct dialler;

/* Adds a part to the service. */
struct dialler *dialler_new(void);
void dialler_free(struct dialler *dialler);
