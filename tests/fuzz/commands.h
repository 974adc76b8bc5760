/* From a request's JSON to a worker's record, for the targets on either side of Kafka. */
#pragma once

#include "api/operations.h"
#include "fuzz.h"

/* Reads an upload's item, `{"key", "path", "body"}`. NULL if the ingress would refuse it. */
Sanad__Command *command_of_item(const struct reader *reader, const json_t *item);
/* Gives a command all that the ingress adds. */
void address_command(struct arena *arena, Sanad__Command *command, struct id key);

ProtobufCBinaryData record_of(struct arena *arena, Sanad__Command **commands, size_t count);

/* It must arrive sound and unchanged: what the ingress accepts, no worker calls broken. */
void check_command_travels(struct arena *arena, Sanad__Command *command);

/* As JSON, in the arena. */
const char *rendered(struct arena *arena, const ProtobufCMessage *message, int currency_digits);
