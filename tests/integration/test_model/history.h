/* Random histories, each step with the model's verdict on it. The same seed gives the same one. */
#pragma once

#include "model.h"

struct history {
    uint32_t seed;
    GRand *random;
    struct model model; /* as it stands after the last step */
    struct step steps[MOST_STEPS];
    struct verdict verdicts[MOST_STEPS];
    int last;
};

/* It goes on until the model has both applied and refused every operation that it knows. */
const struct history *history_from(uint32_t seed);
/* NULL after the last. */
const char *modelled_operation(size_t index);
