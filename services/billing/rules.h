/* The commands of sanad.commands.billing. */
#pragma once

#include "worker/handler.h"

extern const struct handler billing_handlers[OPERATION_KINDS];

enum problem decide_save_tariff(struct decision *decision);

enum problem decide_add_subscriber(struct decision *decision);
enum problem decide_edit_subscriber(struct decision *decision);
enum problem decide_archive_subscriber(struct decision *decision);
enum problem decide_restore_subscriber(struct decision *decision);

enum problem decide_add_meter(struct decision *decision);
enum problem decide_replace_meter(struct decision *decision);
enum problem decide_remove_meter(struct decision *decision);

void prefetch_invoice(struct books *books, int64_t station, const Sanad__Command *command);
enum problem decide_issue_invoice(struct decision *decision);
enum problem decide_void_invoice(struct decision *decision);
enum problem decide_correct_invoice(struct decision *decision);

enum problem decide_adjust(struct decision *decision);
enum problem decide_reverse_adjustment(struct decision *decision);

enum problem decide_close_period(struct decision *decision);
void queue_closing_entries(struct db *db, int64_t station, const Sanad__Command *command);
