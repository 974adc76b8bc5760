/* Property tests draw from a fixed seed, so that they pass or fail alike everywhere. */
#pragma once

#include <glib.h>
#include <stdint.h>

static inline uint32_t number_from_environment(const char *name, uint32_t otherwise)
{
    const char *value = g_getenv(name);
    return value == NULL ? otherwise : (uint32_t)g_ascii_strtoull(value, NULL, 10);
}

static inline uint32_t test_seed(void)
{
    return number_from_environment("SANAD_TEST_SEED", 1);
}
