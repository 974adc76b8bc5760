/* What a feature tells the rest of Sanad, in its feature.c. Its tables, labels and problems make
 * structs and enums, and so are in .def files beside it. docs/adding-a-command.md has an example.
 */
#pragma once

#include "api/operations.h"
#include "api/read_routes.h"
#include "api/terms.h"

/* A constraint of the schema that a request can break. Only a bug of ours breaks any other. */
struct constraint {
    const char *name;
    enum problem refusal;
};

/* Each list ends with a row of zeros, and may be NULL. */
struct feature {
    const struct operation *operations;
    const struct read_route *reads;
    const struct term *terms;
    const struct constraint *constraints;
};

#define FEATURE(name) extern const struct feature name##_feature;
#include "all_features.def"
#undef FEATURE

/* In the order of domain/CMakeLists.txt, then NULL. */
extern const struct feature *const features[];

/* The refusal for a request that breaks it; PROBLEM_NONE if no request should. */
enum problem constraint_refusal(const char *name);
