/* Route patterns, such as "/v1/invoices/{id}/void". A pattern has at most one {id}. */
#pragma once

#include "base/id.h"

/* `id` becomes the path's, or the nil id if the pattern has none. */
bool path_match(const char *pattern, const char *path, struct id *id);
/* The caller frees it. */
char *path_fill(const char *pattern, struct id id);
