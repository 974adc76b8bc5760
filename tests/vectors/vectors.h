/* The files of this folder hold cases that every copy of a rule must pass: in C, SQL and
 * JavaScript. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* A list of a file such as "search". It is never empty, and lasts as long as the program. */
json_t *vectors(const char *subject, const char *list);

/* Declares `vector`, and runs the statement after it for each one of the list. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define EACH_VECTOR(vector, subject, list)                                   \
    for (json_t *vector = json_array_get(vectors(subject, list), 0); vector; \
         vector = vector_after(vectors(subject, list), vector))
/* NOLINTEND(bugprone-macro-parentheses) */
json_t *vector_after(const json_t *list, const json_t *vector);

/* NULL unless it is a string. */
const char *vector_text(const json_t *vector, const char *name);
int vector_number(const json_t *vector, const char *name);

/* Whether a query's vector lists the person of this name. */
bool vector_finds(const json_t *query, const char *name);
