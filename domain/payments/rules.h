/* The rules that feature.c names. */
#pragma once

#include "books/decision.h"

void prefetch_payment(struct books *books, int64_t station, const Sanad__Command *command);
enum problem decide_take_payment(struct decision *decision);
enum problem decide_reverse_payment(struct decision *decision);
