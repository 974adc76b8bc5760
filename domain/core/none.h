#pragma once

#include <stdint.h>

/* In place of a number or a time that is absent. */
#define NONE INT64_MIN
