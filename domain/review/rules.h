/* The rules that feature.c names. */
#pragma once

#include "books/decision.h"

enum problem decide_resolve(struct decision *decision);
