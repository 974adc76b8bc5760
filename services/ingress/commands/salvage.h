/* One item that is not JSON, such as a name cut in the middle of an emoji, must not cost an upload
 * its other items. Pure. */
#pragma once

#include "api/problems.h"
#include "base/arena.h"
#include "ingress/http/bounds.h"

#include <jansson.h>

/* For an upload that does not parse whole. Each item that does not parse alone gets a complaint, in
 * `arena`, and is cut down to its key. NULL if the fault lies outside the items. */
json_t *salvage_upload(struct arena *arena, const char *bytes, size_t size,
                       const struct complaint *complaints[MOST_OPERATIONS]);
