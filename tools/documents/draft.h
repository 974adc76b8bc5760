/* The OpenAPI document while it is put together. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* It borrows all of these. */
struct draft {
    json_t *paths;
    json_t *schemas;
    json_t *described; /* the name of each message's schema, and its enum message_use */
    GString *faults;   /* a line for each thing that the author must mend */
};

#define FOR_EACH_MEMBER(at, object)                           \
    for (void *(at) = json_object_iter(object); (at) != NULL; \
         (at) = json_object_iter_next(object, at))

void add_fault(GString *faults, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds the members of `more`, and releases it. Objects are merged and arrays joined. Any other
 * value that both have is a fault, since each fact has one source. `place` is for its message. */
void merge(json_t *object, json_t *more, const char *place, GString *faults);

/* The object under `key`, borrowed. It is added if there is none. */
json_t *member_object(json_t *object, const char *key);
/* Borrowed; NULL if there is no such text. */
const char *member_text(const json_t *object, const char *key);

/* A new {$ref: '#/components/KIND/NAME'}. */
json_t *reference(const char *kind, const char *name);
