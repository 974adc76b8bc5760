#include "webhook/notices.h"

#include "providers/evidence.h"

const struct handler notice_handlers[OPERATION_KINDS] = {
    [SANAD__COMMAND__BODY_PROVIDER_NOTICE] = {.decide = decide_evidence},
};
