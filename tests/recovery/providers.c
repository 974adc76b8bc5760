#include "providers.h"

int port_of(enum fake fake)
{
    return api_port() + FIRST_FAKE_PORT + (int)fake;
}

void start_providers(void)
{
    for (enum fake fake = 0; fake < FAKES; fake++)
        fake_start(fake, port_of(fake));
    g_setenv("SANAD_PUBLIC_URL", PUBLIC_URL, TRUE);
    point_providers_at(port_of(STRIPE), port_of(MOMO));
}
