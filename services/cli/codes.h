/* ISO's codes, in capitals. */
#pragma once

#include <stdbool.h>

/* -1 if there is no such currency. */
int currency_digits(const char *code);
bool is_country(const char *code);
