/* Composes a POST: one operation, or an upload of many through /v1/sync. The generator shares its
 * cores with the system that it measures, so this only joins strings. */
#pragma once

#include "support.h"

struct request {
    GString *head;
    GString *body;
    unsigned operations;
    gboolean is_upload;
};

struct request request_new(void);
void request_free(struct request *request);

void request_begin(struct request *request, const char *token, gboolean is_upload);

/* Adds an operation whose JSON body is the remaining strings joined. Only an upload takes more
 * than one. */
G_GNUC_NULL_TERMINATED void request_add(struct request *request, const char *path,
                                        const struct uuid *key, ...);

void request_finish(struct request *request);

/* A number as text that lives to the end of the enclosing block. */
#define DECIMAL(number) format_decimal((char[DECIMAL_SIZE]){0}, number)

enum {
    DECIMAL_SIZE = 21
};

const char *format_decimal(char buffer[DECIMAL_SIZE], guint64 number);
