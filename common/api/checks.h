/* What must hold between the fields of one request. These look at nothing else, so the ingress
 * can refuse without spending the key. */
#pragma once

#include "api/problems.h"
#include "commands.pb-c.h"

bool check_tariff(const Sanad__Command *command, struct complaint *complaint);
bool check_device(const Sanad__Command *command, struct complaint *complaint);
