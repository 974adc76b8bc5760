/* What it means when a constraint of the schema fires. Each one is listed: either a request can
 * break it, and gets a named refusal, or only a bug of ours can. */
#pragma once

#include "api/problems.h"

bool constraint_known(const char *name);
/* PROBLEM_NONE unless a request can break it. */
enum problem constraint_refusal(const char *name);

/* Ends with NULL. */
const char *const *constraint_names(void);
