/* What the fuzz targets share. Each defines `fuzz`, and is given one input at a time. */
#pragma once

#include "api/values.h"

/* The bytes are allocated to their exact size, so that reading past them is caught. */
struct input {
    const char *bytes;
    size_t size;
    struct arena *arena; /* for the input's length */
    struct reader reader;
};

void fuzz(struct input *input);

/* Takes the next line from the input, as far as any U+0000. Empty at the end. */
char *next_line(struct input *input);
/* The same, made valid UTF-8. */
char *next_text(struct input *input);

#define HOLDS(property) ((property) ? (void)0 : fails(#property, __FILE__, __LINE__))
_Noreturn void fails(const char *property, const char *file, int line);

bool is_json(const char *text);
/* A complaint must make a problem document, in either language. */
void check_complaint(const struct complaint *complaint);

/* 2026-10-18T00:00:00Z */
#define FUZZ_NOW ((int64_t)1792281600 * 1000000)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
