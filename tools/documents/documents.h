/* The committed files that follow, wholly or in part, from the code's declarations. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct document {
    const char *path; /* under the source directory */
    /* What it should hold, which the caller frees; or NULL, with a line in `faults` for each thing
     * that must be mended first. */
    char *(*make)(const char *root, GString *faults);
};

/* Ends with a row of zeros. */
extern const struct document documents[];
