/* Payments through providers, against the fakes of fake.h.
 * Usage: integration_providers [PATTERN] */
#include "sale.h"

int port_of(enum fake fake)
{
    return api_port() + FIRST_FAKE_PORT + (int)fake;
}

void point_worker_at(int stripe_port)
{
    point_providers_at(stripe_port, port_of(MOMO));
}

int main(int argc, char **argv)
{
    stories_begin(argc > 1 ? argv[1] : NULL);
    g_setenv("SANAD_PUBLIC_URL", PUBLIC_URL "/", TRUE);
    g_setenv("SANAD_BREAKER_OPEN_MS", "2000", TRUE);
    for (enum fake fake = 0; fake < FAKES; fake++)
        fake_start(fake, port_of(fake));
    point_worker_at(port_of(STRIPE));

    int failed = run_cuts() + run_retries() + run_notices() + run_decisions() + run_statements() +
                 run_outsiders();

    g_unsetenv("SANAD_PUBLIC_URL");
    g_unsetenv("SANAD_BREAKER_OPEN_MS");
    cut_off_providers();
    fakes_stop();
    story_end(NULL);
    return failed != 0;
}
