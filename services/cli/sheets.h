/* What the commands that send a sheet share. */
#pragma once

#include "cli/api.h"
#include "cli/cli.h"

/* The operand's bytes. The caller frees them. */
GBytes *load_sheet(const struct options *options);
/* Appends the options that say how to read it. */
void add_sheet_parameters(GString *path, const struct options *options);

/* How its columns were understood, and its errors. Nothing, if the answer has no report. */
void print_sheet_report(const json_t *report);
