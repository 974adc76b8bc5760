/* Everything that is made to go wrong. */
#pragma once

#include "process.h"

struct blow {
    const struct fault *fault;
    enum service service;
    struct process *victim; /* one copy of the service; of Kafka, a partition's leader */
    GRand *luck;
};

struct fault {
    const char *name;
    unsigned services; /* a bit for each that it applies to */
    void (*strike)(const struct blow *blow);
    void (*mend)(const struct blow *blow); /* may be NULL */
    bool outlived;  /* it is mended only once the work goes on in spite of it */
    double least_s; /* and no sooner than this */
};

extern const struct fault faults[];
extern const size_t fault_count;

struct process *pick_victim(enum service service, GRand *luck);
