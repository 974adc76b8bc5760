/* The features' rules, as a worker takes them. */
#pragma once

#include "worker/rules.h"

/* For one of the command topics. */
const struct rules *rules_for(enum topic topic);
