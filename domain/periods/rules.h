/* The rules that feature.c names. */
#pragma once

#include "books/decision.h"
#include "db/db.h"

enum problem decide_close_period(struct decision *decision);
void queue_closing_entries(struct db *db, int64_t station, const Sanad__Command *command);
