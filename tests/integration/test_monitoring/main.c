/* The alerts and the dashboard, against promtool, the running services and the runbook. */
#include "support/harness.h"

#include "health/figures.h"

#define ALERTS SANAD_SOURCE_DIR "/deploy/monitoring/alerts.yaml"
#define DASHBOARD SANAD_SOURCE_DIR "/deploy/monitoring/dashboard.json"
#define ALERT_TESTS SANAD_SOURCE_DIR "/tests/integration/test_monitoring/alerts.yaml"

static const char *promtool(void)
{
    return text("'%s/promtool'", from_environment("SANAD_CHECKERS"));
}

static const char *scratch_file(const char *name, const char *contents)
{
    const char *path = stack_path(name);
    assert_true(g_file_set_contents(path, contents, -1, NULL));
    return path;
}

/* The first group of each match, then NULL. There must be one. */
static char **matches(const char *pattern, const char *within)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    for (g_regex_match(regex, within, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_strv_builder_add(found, keep(g_match_info_fetch(match, 1), g_free));
    char **all = keep(g_strv_builder_end(found), (GDestroyNotify)g_strfreev);
    assert_that(all[0] != NULL, "nothing matches %s", pattern);
    return all;
}

static char **alert_names(void)
{
    return matches("- alert: (\\w+)$", file_text(ALERTS));
}

static void every_alert_is_seen_firing_and_quiet(void **state G_GNUC_UNUSED)
{
    run_ok("%s check rules --lint-fatal '%s'", promtool(), ALERTS);
    run_ok("%s test rules '%s'", promtool(), ALERT_TESTS);

    const char *cases = file_text(ALERT_TESTS);
    for (char **name = alert_names(); *name != NULL; name++) {
        matches(text("- {alertname: (%s), eval_time: \\w+}$", *name), cases);
        matches(text("- alertname: (%s)\\n +eval_time: \\w+\\n +exp_alerts:\\n +- ", *name), cases);
    }
}

static void the_runbook_has_an_entry_for_each_alert_and_no_other(void **state G_GNUC_UNUSED)
{
    char **entries = matches("^### (Sanad\\w+)$", file_text(SANAD_SOURCE_DIR "/docs/runbook.md"));

    assert_string_equal(keep(g_strjoinv(" ", entries), g_free),
                        keep(g_strjoinv(" ", alert_names()), g_free));
}

static void sanad_status_has_the_alerts_limits(void **state G_GNUC_UNUSED)
{
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        const struct gauge *gauge = figure_infos[figure].gauge;
        if (gauge->alert != NULL)
            matches(text("- alert: (%s)\\n +expr: max by .* \\(sanad_%s\\) > %g$", gauge->alert,
                         gauge->name, gauge->limit),
                    file_text(ALERTS));
    }
}

/* As rules, which promtool can check without a server, and with what Grafana would fill in. */
static const char *dashboard_as_rules(void)
{
    struct answer dashboard = {0};
    answer_set_body(&dashboard, file_text(DASHBOARD));
    const json_t *panels = json_at(dashboard.json, "panels");
    g_autoptr(GString) rules = g_string_new("groups:\n- name: dashboard\n  rules:\n");
    for (size_t i = 0; i < json_array_size(panels); i++) {
        json_t *panel = json_array_get(panels, i);
        size_t queries = json_array_size(json_at(panel, "targets"));
        assert_true(queries > 0 || g_str_equal(json_field(panel, "type"), "row"));
        for (size_t j = 0; j < queries; j++)
            g_string_append_printf(rules, "  - record: panel_%zu_%zu\n    expr: '%s'\n", i, j,
                                   json_field(panel, text("targets.%zu.expr", j)));
    }
    g_string_replace(rules, "$__rate_interval", "1m", 0);
    g_string_replace(rules, "$namespace", ".*", 0);
    return text("%s", rules->str);
}

static void the_dashboards_queries_parse(void **state G_GNUC_UNUSED)
{
    const char *rules = dashboard_as_rules();

    assert_null(strchr(rules, '$'));
    matches("SUCCESS: ([1-9]\\d+) rules found",
            run_ok("%s check rules '%s'", promtool(), scratch_file("dashboard.yaml", rules)));
}

static const char *checked_metrics_of(const char *service)
{
    const char *body = assert_status(admin_get(service, "/metrics"), 200)->body;
    run_ok("sh -c \"%s check metrics <'%s'\"", promtool(), scratch_file("metrics.txt", body));
    return body;
}

static void assert_exported(const char *file, const char *samples)
{
    for (char **name = matches("\\b(sanad_\\w+)", file_text(file)); *name != NULL; name++)
        matches(text("^(%s)[ {]", *name), samples);
}

/* With neither Kafka nor Kannel, so that it takes none of the other tests' messages. */
static const struct extra *gateway_alone(void)
{
    const int closed_port = api_port() + 9;
    const struct extra *gateway = spawn_extra(
        "sms-gateway",
        text("SANAD_KAFKA_BROKERS=127.0.0.1:%d SANAD_KANNEL_URL=http://127.0.0.1:%d/?from=Sanad"
             " SANAD_REPORT_LISTEN=127.0.0.1:%d SANAD_REPORT_KEY=a-key-for-the-tests",
             closed_port, closed_port, api_port() + 19));
    eventually(admin_get(gateway->name, "/healthz")->status == 200);
    return gateway;
}

static void every_metric_that_is_asked_for_is_exported(void **state G_GNUC_UNUSED)
{
    given_subscriber(new_station(), 100);
    const struct extra *gateway = gateway_alone();
    const char *services[] = {"ingress",    "billing", "payment",
                              "sms",        "webhook", start_extra("monitor", "")->name,
                              gateway->name};
    const char *samples = "";

    for (size_t i = 0; i < G_N_ELEMENTS(services); i++)
        samples = text("%s%s", samples, checked_metrics_of(services[i]));

    crash(gateway->name); /* it would otherwise wait for Kafka's farewell */
    exit_status_of(gateway);
    assert_exported(ALERTS, samples);
    assert_exported(DASHBOARD, samples);
    assert_contains(samples, "sanad_ready{program=\"sanad-ingress\"} 1\n");
    assert_contains(samples, "sanad_reachable{dependency=\"postgresql\"} 1\n");
}

static void server_errors_are_counted_from_zero(void **state G_GNUC_UNUSED)
{
    const char *fresh = admin_get(start_extra("ingress", "")->name, "/metrics")->body;

    matches("^sanad_http_responses_total{status=\"(500)\",code=\"\\w+\"} 0$", fresh);
    matches("^sanad_http_responses_total{status=\"(503)\",code=\"\\w+\"} 0$", fresh);
}

STORIES(STORY(every_alert_is_seen_firing_and_quiet),
        STORY(the_runbook_has_an_entry_for_each_alert_and_no_other),
        STORY(sanad_status_has_the_alerts_limits), STORY(the_dashboards_queries_parse),
        STORY(every_metric_that_is_asked_for_is_exported),
        STORY(server_errors_are_counted_from_zero))
