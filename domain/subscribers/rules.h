/* The rules that feature.c names. */
#pragma once

#include "books/decision.h"

enum problem decide_add_subscriber(struct decision *decision);
enum problem decide_edit_subscriber(struct decision *decision);
enum problem decide_archive_subscriber(struct decision *decision);
enum problem decide_restore_subscriber(struct decision *decision);
