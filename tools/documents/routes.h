/* What a route's declaration says of it, added to what its feature's openapi.yaml says. */
#pragma once

#include "api/feature.h"
#include "documents/draft.h"

void describe_write(const struct draft *draft, const struct operation *operation);
void describe_read(const struct draft *draft, const struct read_route *read);

/* Adds what every route has, declared or not: the `id` in its path, and its errors. */
void finish_routes(const struct draft *draft);
