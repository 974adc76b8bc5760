#pragma once

#include <stdio.h>
#include <stdlib.h>

/* Ends without a verdict. The format is a literal, and has arguments. */
#define cannot(format, ...) \
    (fprintf(stderr, "chaos-checker: cannot " format "\n", __VA_ARGS__), _Exit(2))
