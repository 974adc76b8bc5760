/* Thousands of things at once, sent through the API in uploads. */
#pragma once

#include "support/station.h"

/* Each must be applied. */
void upload_all(const struct member *as, const struct request *requests, size_t count);
/* The same request under `count` keys, where each # in its body stands for the key. Returns them.
 */
const struct request *given_many(struct request request, size_t count);

/* At a reading of 0. Beyond an account's limit they are stored as release 0.1.0 could have. */
const struct request *given_meters(const struct station *station, const char *subscriber,
                                   size_t count);
void given_readings(const struct station *station, const struct request *meters, size_t count,
                    int reading);
