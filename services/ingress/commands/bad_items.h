/* One item that is not JSON, such as a name cut in the middle of an emoji, must not cost an upload
 * its other items. Pure. */
#pragma once

#include "api/problems.h"
#include "base/arena.h"
#include "ingress/http/bounds.h"

#include <jansson.h>

/* For an upload that does not parse whole. Each item that does not parse alone gets a complaint, in
 * `arena`, and is replaced by an object with only its key. NULL if the fault lies outside the
 * items. The caller frees it. */
json_t *parse_around_bad_items(struct arena *arena, const char *bytes, size_t size,
                               const struct complaint *complaints[MOST_OPERATIONS]);
