/* Turns a JSON body into a command's body and fingerprint. Pure. */
#pragma once

#include "api/operations.h"
#include "api/values.h"

/* NULL, with a complaint, unless the bytes are JSON without repeated keys. The caller frees it. */
json_t *request_parse(const char *bytes, size_t size, struct complaint *complaint);

/* Sets the command's body and fingerprint, in the reader's arena. A NULL `body` is an empty one.
 *
 * The fingerprint is the SHA-256 of the operation's name and then, in the order of their names,
 * each field's name and normalised value, all ending in a zero byte. A false flag counts as absent.
 * Receipts store it, so it must never change for a request that was once valid. */
bool request_read(const struct reader *reader, const struct operation *operation, struct id path_id,
                  json_t *body, Sanad__Command *command);
