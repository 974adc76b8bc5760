#include "layout.h"

#include "support/stack.h"

const char *const service_names[SERVICES] = {"postgres", "kafka", "ingress", "billing",
                                             "payment",  "sms",   "webhook", "sms-gateway"};

int port_at(enum port port, int copy)
{
    return api_port() + (int)port + copy;
}
