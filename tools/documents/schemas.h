/* The schemas that follow from messages, sets of labels and the catalogue of problems. */
#pragma once

#include "documents/draft.h"

#include <protobuf-c/protobuf-c.h>

enum message_use {
    AS_REQUEST,
    AS_ANSWER,
    AS_ANSWER_ITEM, /* within an answer, and so without the key as its `id` */
};

/* Adds the message's schema, unless it is there already, and returns a new reference to it. */
json_t *describe_message(const struct draft *draft, const ProtobufCMessageDescriptor *message,
                         enum message_use use);
/* Adds the schema of a page of these items, and returns a new reference to it. */
json_t *describe_page(const struct draft *draft, const char *item);

/* Gives each schema that has `x-labels` the words of that set. */
void describe_labels(const struct draft *draft);
void describe_problem_codes(const struct draft *draft);
