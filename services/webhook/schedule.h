/* When a delivery that failed is tried again: the Standard Webhooks schedule. */
#pragma once

#include <stdint.h>

/* The wait after that many attempts, within a tenth either way and no less than the endpoint asked
 * for; negative once the attempts are used up. */
int64_t retry_delay(int64_t attempts, int64_t retry_after);
