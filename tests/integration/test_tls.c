/* TLS between the ingress and its clients. Kafka's and PostgreSQL's is in tests/tls. */
#include "support/certificates.h"
#include "support/harness.h"

#include <glib/gstdio.h>
#include <unistd.h>

static struct request over_tls(struct request request, const struct extra *ingress)
{
    request.server = https_url("127.0.0.1", ingress->port);
    request.trusted_certificate = certificate("authority");
    return request;
}

/* What OpenSSL's own client says of a handshake. */
static const char *handshake(const struct extra *ingress, const char *options)
{
    return run("openssl s_client -brief -connect 127.0.0.1:%d -CAfile '%s' %s", ingress->port,
               certificate("authority"), options)
        ->err;
}

static bool presents(const struct extra *ingress, const char *name)
{
    return strstr(handshake(ingress, ""), text("CN = %s\n", name)) != NULL;
}

static void with_a_certificate_the_api_speaks_only_tls(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    const struct extra *ingress = start_extra("ingress", serving_tls_as("server"));
    struct request payment = over_tls(cash_from(station, ali, 400), ingress);
    struct request doubting = payment;
    doubting.trusted_certificate = certificate("stranger");

    assert_status(ask(sent_to(payment, ingress->url)), 0);
    assert_status(ask(doubting), 0);
    assert_false(is_replay(assert_applied(ask(payment))));

    assert_balance(station, ali, "600.00");
    payment.method = "BREW";
    assert_problem(ask(payment), 501, "METHOD_NOT_IMPLEMENTED");
}

static void old_protocols_and_weak_ciphers_are_refused(void **state G_GNUC_UNUSED)
{
    const struct extra *ingress = start_extra("ingress", serving_tls_as("server"));

    assert_contains(handshake(ingress, "-tls1_3"), "Verification: OK");
    assert_contains(handshake(ingress, "-tls1_2"), "Verification: OK");
    assert_contains(handshake(ingress, "-tls1_1 -cipher ALL:@SECLEVEL=0"),
                    "alert protocol version");
    assert_contains(handshake(ingress, "-tls1 -cipher ALL:@SECLEVEL=0"), "alert protocol version");
    assert_contains(handshake(ingress, "-tls1_2 -cipher ECDHE-ECDSA-AES128-SHA"),
                    "alert handshake failure");
}

/* By turning a link, as certbot and Kubernetes do. */
static void put_in_place(const char *path, const char *target)
{
    const char *next = text("%s.next", path);
    assert_int_equal(symlink(target, next), 0);
    assert_int_equal(g_rename(next, path), 0);
}

static void a_renewed_certificate_is_served_without_a_restart(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    put_in_place(certificate("live"), certificate("server"));
    put_in_place(private_key("live"), private_key("server"));
    const struct extra *ingress = start_extra("ingress", serving_tls_as("live"));
    PGconn *busy = hold_station(station);
    struct flight *waiting =
        launch(with_header(over_tls(cash_from(station, ali, 1), ingress), "Prefer: wait=60"));
    await_blocked("sanad-payment", busy);

    put_in_place(certificate("live"), certificate("renewed"));
    eventually(strstr(log_of(ingress->name), "is not the key of SANAD_TLS_CERT") != NULL);
    assert_true(presents(ingress, "server"));
    put_in_place(private_key("live"), private_key("renewed"));
    eventually(presents(ingress, "renewed"));

    let_go(busy);
    assert_applied(land(waiting));
    assert_applied(ask(over_tls(cash_from(station, ali, 2), ingress)));
}

static void a_certificate_that_cannot_be_used_never_means_clear_text(void **state G_GNUC_UNUSED)
{
    run_ok("openssl pkey -in '%s' -aes128 -passout pass:sesame -out '%s'", private_key("server"),
           private_key("locked"));
    const struct {
        const char *chain, *key, *cause;
    } cases[] = {
        {certificate("missing"), private_key("server"), "No such file"},
        {certificate("server"), "", "SANAD_TLS_KEY"},
        {private_key("server"), private_key("server"), "not a readable PEM certificate"},
        {certificate("server"), private_key("renewed"), "is not the key of"},
        {certificate("server"), private_key("locked"), "without a passphrase"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct extra *ingress =
            spawn_extra("ingress", text("SANAD_TLS_CERT='%s' SANAD_TLS_KEY='%s'", cases[i].chain,
                                        cases[i].key));
        assert_int_equal(exit_status_of(ingress), 1);
        assert_contains(log_of(ingress->name), cases[i].cause);
    }
}

static const struct output *export_from(const struct station *station, const char *url,
                                        const char *trusted)
{
    return run("env no_proxy=* SANAD_URL=%s SANAD_TOKEN=%s SANAD_TLS_CA='%s' sanad export "
               "subscribers",
               url, station->manager->token, certificate(trusted));
}

static void the_command_line_checks_the_authority_and_the_name(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 0);
    int port = start_extra("ingress", serving_tls_as("server"))->port;

    assert_contains(export_from(station, https_url("127.0.0.1", port), "authority")->out, ali);
    assert_contains(export_from(station, https_url("127.0.0.1", port), "stranger")->err,
                    "unable to get local issuer certificate");
    assert_contains(export_from(station, https_url("localhost", port), "authority")->err,
                    "target host name 'localhost'");
}

STORIES(STORY(with_a_certificate_the_api_speaks_only_tls),
        STORY(old_protocols_and_weak_ciphers_are_refused),
        STORY(a_renewed_certificate_is_served_without_a_restart),
        STORY(a_certificate_that_cannot_be_used_never_means_clear_text),
        STORY(the_command_line_checks_the_authority_and_the_name))
