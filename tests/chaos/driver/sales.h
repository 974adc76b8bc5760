/* Payments through the fake providers, which are slow, fail, and lose answers as the seed says. */
#pragma once

#include "client.h"
#include "integration/test_providers/fake.h"

/* A new subscriber pays, and is sometimes refunded. Returns when that has an outcome. */
void make_a_sale(struct client *client, const char *const notice_paths[FAKES]);
