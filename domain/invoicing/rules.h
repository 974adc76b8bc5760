/* The rules that feature.c names. */
#pragma once

#include "books/decision.h"

bool check_tariff(const Sanad__Command *command, struct complaint *complaint);
enum problem decide_save_tariff(struct decision *decision);
enum problem decide_end_tariff(struct decision *decision);

void prefetch_invoice(struct books *books, int64_t station, const Sanad__Command *command);
enum problem decide_issue_invoice(struct decision *decision);
enum problem decide_void_invoice(struct decision *decision);
enum problem decide_correct_invoice(struct decision *decision);

enum problem decide_adjust(struct decision *decision);
enum problem decide_reverse_adjustment(struct decision *decision);
