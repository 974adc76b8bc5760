/* What must hold between the fields of a request of messaging.proto. Pure. */
#pragma once

#include "api/problems.h"
#include "commands.pb-c.h"

bool check_sms_settings(const Sanad__Command *command, struct complaint *complaint);
bool check_sms_template(const Sanad__Command *command, struct complaint *complaint);
bool check_new_webhook(const Sanad__Command *command, struct complaint *complaint);
bool check_webhook_edit(const Sanad__Command *command, struct complaint *complaint);
bool check_replay(const Sanad__Command *command, struct complaint *complaint);
enum problem check_signing_secret(const char *text);

/* The patterns in a request's `event_types`, which commas or spaces separate. */
GStrv event_patterns(const char *event_types);
