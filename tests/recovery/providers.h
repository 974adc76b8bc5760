/* The fake providers, for stories that have a stack of their own. */
#pragma once

#include "integration/test_providers/sale.h"

/* Also restarts the payment worker, to call them. */
void start_providers(void);
