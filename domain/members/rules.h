/* The rules that feature.c names. */
#pragma once

#include "books/decision.h"

enum problem decide_add_member(struct decision *decision);
enum problem decide_edit_member(struct decision *decision);

bool check_device(const Sanad__Command *command, struct complaint *complaint);
enum problem decide_enrol_device(struct decision *decision);
enum problem decide_approve_device(struct decision *decision);
enum problem decide_revoke_device(struct decision *decision);
