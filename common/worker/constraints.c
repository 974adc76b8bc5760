#include "worker/constraints.h"

#define AS_TEST(constraint, problem)   \
    if (g_str_equal(name, constraint)) \
        return problem;

enum problem constraint_refusal(const char *name)
{
    REQUEST_CONSTRAINTS(AS_TEST)
    return PROBLEM_NONE;
}
