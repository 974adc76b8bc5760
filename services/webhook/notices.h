/* The one command of sanad.provider.notices. */
#pragma once

#include "worker/handler.h"

extern const struct handler notice_handlers[OPERATION_KINDS];
