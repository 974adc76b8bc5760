/* Refused cash is still cash: every stored refusal goes to the station's review queue. */
#pragma once

#include "books/decision.h"

void file_refusal(struct decision *decision, enum problem problem);
