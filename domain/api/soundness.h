/* A worker trusts nothing about a record but what it has checked here. Pure. */
#pragma once

#include "api/operations.h"

enum soundness {
    COMMAND_SOUND,
    COMMAND_NEWER, /* from a later release: wait for the upgrade */
    COMMAND_BROKEN,
};

/* For a broken command, `field` names what is wrong with it. */
enum soundness command_soundness(const Sanad__Command *command, const char **field);
