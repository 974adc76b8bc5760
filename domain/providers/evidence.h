/* The rule for what a call or a notice found, which sanad-payment's two workers share. */
#pragma once

#include "books/decision.h"

enum problem decide_evidence(struct decision *decision);
