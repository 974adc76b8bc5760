/* The routes that write. Each takes an authenticated exchange and ends it, now or later. */
#pragma once

#include "ingress/commands/upload.h"

/* The exchange's route is the operation. */
void serve_write(struct exchange *exchange);
void serve_sync(struct exchange *exchange);

/* For a write that was read from something other than JSON. `answer` has render_write add the
 * headers and the body, and then responds. */
void start_write(struct upload *upload, void (*answer)(struct upload *upload), const void *context);
struct verdict render_write(const struct upload *upload, GString *body);
