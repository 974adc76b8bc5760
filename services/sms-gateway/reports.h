/* Takes Kannel's delivery reports. Each is answered once it is committed, so that Kannel repeats
 * any that was not. */
#pragma once

#include "sms-gateway/outcomes.h"

/* Borrows both. */
struct reports *reports_new(const struct kannel *kannel, struct outcomes *outcomes);
void reports_free(struct reports *reports);
