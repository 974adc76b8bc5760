/* The rules that feature.c names. */
#pragma once

#include "books/decision.h"

enum problem decide_add_meter(struct decision *decision);
enum problem decide_replace_meter(struct decision *decision);
enum problem decide_remove_meter(struct decision *decision);
