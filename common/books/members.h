/* The rules for members and their devices, which the billing worker and the command line share. */
#pragma once

#include "books/decision.h"

enum problem decide_add_member(struct decision *decision);
enum problem decide_edit_member(struct decision *decision);
enum problem decide_enrol_device(struct decision *decision);
enum problem decide_approve_device(struct decision *decision);
enum problem decide_revoke_device(struct decision *decision);

/* For a table of handlers. */
#define MEMBER_HANDLERS                                                        \
    [SANAD__COMMAND__BODY_ADD_MEMBER] = {.decide = decide_add_member},         \
    [SANAD__COMMAND__BODY_EDIT_MEMBER] = {.decide = decide_edit_member},       \
    [SANAD__COMMAND__BODY_ENROL_DEVICE] = {.decide = decide_enrol_device},     \
    [SANAD__COMMAND__BODY_APPROVE_DEVICE] = {.decide = decide_approve_device}, \
    [SANAD__COMMAND__BODY_REVOKE_DEVICE] = {.decide = decide_revoke_device}
