#include "billing/rules.h"

#include "billing/messaging.h"
#include "books/members.h"

const struct handler billing_handlers[OPERATION_KINDS] = {
    [SANAD__COMMAND__BODY_SAVE_TARIFF] = {.decide = decide_save_tariff},
    [SANAD__COMMAND__BODY_ADD_SUBSCRIBER] = {.decide = decide_add_subscriber},
    [SANAD__COMMAND__BODY_EDIT_SUBSCRIBER] = {.decide = decide_edit_subscriber},
    [SANAD__COMMAND__BODY_ARCHIVE_SUBSCRIBER] = {.decide = decide_archive_subscriber},
    [SANAD__COMMAND__BODY_RESTORE_SUBSCRIBER] = {.decide = decide_restore_subscriber},
    [SANAD__COMMAND__BODY_ADD_METER] = {.decide = decide_add_meter},
    [SANAD__COMMAND__BODY_REPLACE_METER] = {.decide = decide_replace_meter},
    [SANAD__COMMAND__BODY_REMOVE_METER] = {.decide = decide_remove_meter},
    [SANAD__COMMAND__BODY_ISSUE_INVOICE] = {.decide = decide_issue_invoice,
                                            .prefetch = prefetch_invoice},
    [SANAD__COMMAND__BODY_VOID_INVOICE] = {.decide = decide_void_invoice},
    [SANAD__COMMAND__BODY_CORRECT_INVOICE] = {.decide = decide_correct_invoice},
    [SANAD__COMMAND__BODY_ADJUST] = {.decide = decide_adjust},
    [SANAD__COMMAND__BODY_REVERSE_ADJUSTMENT] = {.decide = decide_reverse_adjustment},
    [SANAD__COMMAND__BODY_CLOSE_PERIOD] = {.decide = decide_close_period,
                                           .bulk = queue_closing_entries},
    MEMBER_HANDLERS,
    MESSAGING_HANDLERS,
};
