/* The rules that feature.c names. */
#pragma once

#include "books/decision.h"

enum problem decide_hand_over(struct decision *decision);
enum problem decide_reverse_handover(struct decision *decision);
