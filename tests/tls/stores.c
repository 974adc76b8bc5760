/* The services and the command line, against the Kafka and the PostgreSQL of tests/tls/run. */
#include "support/certificates.h"
#include "support/harness.h"

/* As offsets from the API's port. */
enum listener {
    MUTUAL_TLS = 2,
    SASL_PLAIN = 9
};

struct way_to_kafka {
    enum listener listener;
    const char *host, *trusted;
    const char *proof; /* the name of a certificate, or a password */
};

static const struct way_to_kafka by_certificate = {MUTUAL_TLS, "127.0.0.1", "authority", "client"};
static const struct way_to_kafka by_password = {SASL_PLAIN, "127.0.0.1", "authority", "sesame"};

static const char *kafka_settings(struct way_to_kafka way)
{
    const char *proof =
        way.listener == MUTUAL_TLS
            ? text("security.protocol=ssl\nssl.certificate.location=%s\nssl.key.location=%s",
                   certificate(way.proof), private_key(way.proof))
            : text("security.protocol=sasl_ssl\nsasl.mechanisms=PLAIN\nsasl.username=sanad\n"
                   "sasl.password=%s",
                   way.proof);
    return text("SANAD_KAFKA_BROKERS=%s:%d SANAD_KAFKA_CONFIG='%s\nssl.ca.location=%s'", way.host,
                api_port() + (int)way.listener, proof, certificate(way.trusted));
}

static void assert_a_payment_goes_the_whole_way(struct way_to_kafka way)
{
    const char *settings = kafka_settings(way);
    run_ok("env %s sanad migrate", settings);
    const struct station *station = new_station();
    const struct extra *services[] = {
        spawn_extra("ingress", text("%s %s", settings, serving_tls_as("server"))),
        spawn_extra("billing", settings), spawn_extra("payment", settings),
        spawn_extra("sms", settings), spawn_extra("webhook", settings)};
    for (size_t i = 0; i < G_N_ELEMENTS(services); i++)
        eventually(is_ready(services[i]->name));

    struct request day[2] = {prepare(station->manager, "/v1/subscribers",
                                     "{'name':'Ali','phone':'771234567','opening_balance':1000}")};
    day[1] = cash_from(station, day[0].key, 400);
    for (size_t i = 0; i < G_N_ELEMENTS(day); i++) {
        day[i].server = https_url("127.0.0.1", services[0]->port);
        day[i].trusted_certificate = certificate("authority");
        assert_field(assert_applied(ask_until_settled(day[i])), "balance",
                     i == 0 ? "1000.00" : "600.00");
    }

    for (size_t relay = 3; relay < G_N_ELEMENTS(services); relay++)
        eventually(metric(services[relay]->name, "sanad_records_published_total") > 0);
    assert_books_sound(station);
    assert_sql(
        "sanad_ingress t\nsanad_sms t\nsanad_webhook t\nsanad_worker t",
        "SELECT usename || ' ' || left(bool_and(ssl)::text, 1) FROM pg_stat_activity"
        " JOIN pg_stat_ssl USING (pid) WHERE usename <> 'sanad' GROUP BY usename ORDER BY 1");
}

static void a_payment_goes_through_with_mutual_tls(void **state G_GNUC_UNUSED)
{
    assert_a_payment_goes_the_whole_way(by_certificate);
}

static void a_payment_goes_through_with_a_password_over_tls(void **state G_GNUC_UNUSED)
{
    assert_a_payment_goes_the_whole_way(by_password);
}

/* The command line stops. A service keeps trying, since the fault may be the server's. */
static void assert_cause_is_named(const char *settings, const char *cause, const char *secret)
{
    const struct extra *worker = spawn_extra("payment", settings);
    const struct output *migration = run("env %s sanad migrate", settings);

    assert_int_equal(migration->status, 1);
    assert_contains(migration->err, cause);
    eventually(strstr(log_of(worker->name), cause) != NULL);
    assert_false(is_ready(worker->name));
    assert_null(strstr(text("%s%s", migration->err, log_of(worker->name)), secret));
    crash(worker->name); /* a consumer that never joined would wait for Kafka's farewell */
    exit_status_of(worker);
}

static void a_wrong_way_to_kafka_names_its_cause(void **state G_GNUC_UNUSED)
{
    static const struct {
        struct way_to_kafka way;
        const char *cause;
    } cases[] = {
        {{MUTUAL_TLS, "127.0.0.1", "stranger", "client"}, "unable to get local issuer"},
        {{SASL_PLAIN, "localhost", "authority", "sesame"}, "hostname mismatch"},
        {{MUTUAL_TLS, "127.0.0.1", "authority", "impostor"}, "alert certificate unknown"},
        {{SASL_PLAIN, "127.0.0.1", "authority", "not-sesame"}, "Invalid username or password"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_cause_is_named(kafka_settings(cases[i].way), cases[i].cause, "sesame");
}

static void scram_is_refused_where_it_cannot_work(void **state G_GNUC_UNUSED)
{
    struct way_to_kafka way = by_password;
    way.proof = "sesame\nsasl.mechanisms=SCRAM-SHA-512";

    assert_contains(run("env %s sanad migrate", kafka_settings(way))->err, "SCRAM");
}

static void a_wrong_way_to_postgresql_names_its_cause(void **state G_GNUC_UNUSED)
{
    const char *cases[][2] = {
        {text("sslrootcert=%s", certificate("stranger")), "certificate verify failed"},
        {"host=localhost&hostaddr=127.0.0.1", "does not match host name"},
        {"password=not-sesame", "password authentication failed"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_cause_is_named(text("%s SANAD_DATABASE_URL='%s&%s'", kafka_settings(by_password),
                                   database_url("owner"), cases[i][0]),
                              cases[i][1], "sesame");
}

STORIES(STORY(a_payment_goes_through_with_mutual_tls),
        STORY(a_payment_goes_through_with_a_password_over_tls),
        STORY(a_wrong_way_to_kafka_names_its_cause), STORY(scram_is_refused_where_it_cannot_work),
        STORY(a_wrong_way_to_postgresql_names_its_cause))
