/* Payments through providers, against the fakes of fake.h.
 * Usage: integration_providers [PATTERN] */
#include "sale.h"

int port_of(enum fake fake)
{
    return api_port() + FIRST_FAKE_PORT + (int)fake;
}

/* Unset, these are the live services. */
static void restart_worker(int stripe_port, int momo_port)
{
    g_setenv("SANAD_STRIPE_URL", text("http://127.0.0.1:%d", stripe_port), TRUE);
    g_setenv("SANAD_MOMO_URL", text("http://127.0.0.1:%d", momo_port), TRUE);
    g_setenv("SANAD_MOMO_SANDBOX_URL", text("http://127.0.0.1:%d", momo_port), TRUE);
    restart("payment");
}

void point_worker_at(int stripe_port)
{
    restart_worker(stripe_port, port_of(MOMO));
}

int main(int argc, char **argv)
{
    stories_begin(argc > 1 ? argv[1] : NULL);
    g_setenv("no_proxy", "127.0.0.1", TRUE);
    g_setenv("SANAD_PUBLIC_URL", PUBLIC_URL "/", TRUE);
    g_setenv("SANAD_BREAKER_OPEN_MS", "2000", TRUE);
    for (enum fake fake = 0; fake < FAKES; fake++)
        fake_start(fake, port_of(fake));
    point_worker_at(port_of(STRIPE));

    int failed = run_cuts() + run_retries() + run_notices() + run_decisions() + run_statements() +
                 run_outsiders();

    g_unsetenv("SANAD_PUBLIC_URL");
    g_unsetenv("SANAD_BREAKER_OPEN_MS");
    restart_worker(api_port() + CLOSED_PORT, api_port() + CLOSED_PORT);
    fakes_stop();
    story_end(NULL);
    return failed != 0;
}
