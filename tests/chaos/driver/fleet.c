#include "fleet.h"

#include "brokers.h"
#include "integration/test_providers/fake.h"
#include "network.h"
#include "peaks.h"
#include "support/harness.h"
#include "support/receiver.h"
#include "waiting.h"
#include "web.h"

enum {
    MOST_COPIES = 3
};

static struct process processes[SERVICES][MOST_COPIES];
static atomic_bool hold_allowed;

struct process *fleet_process(enum service service, int copy)
{
    return &processes[service][copy];
}

static int usual_copies(enum service service)
{
    return service == POSTGRES ? 1 : service == KAFKA ? BROKERS : COPIES;
}

static const char *address(enum port port, int copy)
{
    return text("127.0.0.1:%d", port_at(port, copy));
}

static struct process *describe(enum service service, int copy, const char *command)
{
    struct process *process = &processes[service][copy];
    process->service = service;
    process->name = g_strdup_printf("%s-%d", service_names[service], copy);
    process->log_path = g_strdup(stack_path(text("log/%s.log", process->name)));
    process->environment = g_get_environ();
    g_shell_parse_argv(command, NULL, &process->arguments, NULL);
    return process;
}

static void describe_broker(int node)
{
    describe(KAFKA, node,
             text("launch kafka %d listeners=CLIENTS://%s,PEERS://%s,CONTROLLER://%s"
                  " advertised.listeners=CLIENTS://%s,PEERS://%s"
                  " controller.quorum.voters=0@%s,1@%s,2@%s",
                  node, address(PORT_BROKER, node), address(PORT_BROKER_PEERS, node),
                  address(PORT_CONTROLLER, node), address(PORT_BROKER_PROXY, node),
                  address(PORT_BROKER_PEERS, node), address(PORT_CONTROLLER, 0),
                  address(PORT_CONTROLLER, 1), address(PORT_CONTROLLER, 2)));
}

static void give_setting(struct process *process, const char *name, const char *value)
{
    process->environment = g_environ_setenv(process->environment, name, value, TRUE);
}

static bool is_worker(enum service service)
{
    return service == BILLING || service == PAYMENT;
}

static void describe_service(enum service service, int copy, int admin_port)
{
    const char *url = database_url(is_worker(service) ? "worker" : service_names[service]);
    struct process *process = describe(service, copy, text("sanad-%s", service_names[service]));
    process->admin_port = admin_port;
    give_setting(process, "SANAD_DATABASE_URL",
                 text("%s&port=%d", url, port_at(PORT_POSTGRES_PROXY, 0)));
    give_setting(process, "SANAD_ADMIN_LISTEN", text("127.0.0.1:%d", admin_port));
    give_setting(process, "SANAD_LISTEN", address(PORT_API, copy));
    give_setting(process, "SANAD_REPORT_LISTEN", address(PORT_SMS_REPORTS, copy));
}

static void set_environment(void)
{
    const char *const settings[][2] = {
        {"no_proxy", "127.0.0.1"},
        {"SANAD_URL", text("http://%s", address(PORT_API, 0))},
        {"SANAD_KAFKA_BROKERS", text("%s,%s,%s", address(PORT_BROKER_PROXY, 0),
                                     address(PORT_BROKER_PROXY, 1), address(PORT_BROKER_PROXY, 2))},
        {"SANAD_PARTITIONS", text("%d", PARTITIONS)},
        {"SANAD_LOG_LEVEL", "warning"},
        {"SANAD_PUBLIC_URL", PUBLIC_URL},
        {"SANAD_STRIPE_URL", text("http://%s", address(PORT_PROVIDERS, STRIPE))},
        {"SANAD_MOMO_URL", text("http://%s", address(PORT_PROVIDERS, MOMO))},
        {"SANAD_MOMO_SANDBOX_URL", text("http://%s", address(PORT_PROVIDERS, MOMO))},
        {"SANAD_BREAKER_OPEN_MS", "1000"},
        {"SANAD_KANNEL_URL", receiver_url("/kannel?username=sanad")},
        {"SANAD_REPORT_KEY", "no-report-ever-comes"},
        {"SANAD_WEBHOOK_TRUSTED_NETWORKS", "127.0.0.1"},
        {"SANAD_WEBHOOK_TIMEOUT_S", "2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        g_setenv(settings[i][0], settings[i][1], TRUE);
}

static bool postgres_is_ready(void)
{
    g_autofree char *where = g_strdup_printf("host=127.0.0.1 port=%d user=sanad dbname=postgres",
                                             port_at(PORT_POSTGRES, 0));
    return PQping(where) == PQPING_OK;
}

void fleet_allow_a_hold(bool allowed)
{
    hold_allowed = allowed;
}

static void refuse_halted(const struct process *process, const char *metrics)
{
    const struct {
        const char *name;
        int most;
    } alarms[] = {{"\nsanad_halted ", 0},
                  {"\nsanad_database_rewound ", 0},
                  {"\nsanad_stations_held ", hold_allowed && process->service == PAYMENT}};
    for (size_t i = 0; i < G_N_ELEMENTS(alarms); i++) {
        const char *line = strstr(metrics, alarms[i].name);
        if (line != NULL && g_ascii_strtod(line + strlen(alarms[i].name), NULL) > alarms[i].most)
            give_up("%s has raised %s", process->name, alarms[i].name + 1);
    }
}

static bool is_serving(struct process *process)
{
    process_check(process);
    if (process->service == POSTGRES)
        return postgres_is_ready();
    if (process->service == KAFKA)
        return brokers_are_in_sync();
    g_autoptr(Web) web = web_new();
    if (web_ask(web, process->admin_port, "/metrics", NULL, NULL) == 200)
        refuse_halted(process, web->body->str);
    return web_ask(web, process->admin_port, "/readyz", NULL, NULL) == 200;
}

void fleet_await_ready(enum service service)
{
    for (int copy = 0; copy < MOST_COPIES; copy++) {
        struct process *process = &processes[service][copy];
        AWAIT(process->pid == 0 || is_serving(process), "%s was ready", process->name);
    }
}

void fleet_check(void)
{
    for (enum service service = 0; service < SERVICES; service++)
        for (int copy = 0; copy < MOST_COPIES; copy++)
            process_check(&processes[service][copy]);
}

void fleet_check_memory(void)
{
    for (enum service service = 0; service < SERVICES; service++)
        for (int copy = 0; copy < MOST_COPIES; copy++)
            peaks_note(&processes[service][copy]);
    peaks_check();
}

void fleet_start_service(enum service service)
{
    for (int copy = 0; copy < usual_copies(service); copy++)
        process_start(&processes[service][copy]);
}

static void stop_services(enum service first, enum service last)
{
    for (enum service service = first; service <= last; service++)
        for (int copy = 0; copy < usual_copies(service); copy++)
            process_dismiss(&processes[service][copy]);
    for (enum service service = first; service <= last; service++)
        for (int copy = 0; copy < usual_copies(service); copy++)
            process_await_exit(&processes[service][copy]);
}

void fleet_stop_service(enum service service)
{
    stop_services(service, service);
}

void fleet_replace_program(enum service service, const char *program)
{
    fleet_stop_service(service);
    for (int copy = 0; copy < usual_copies(service); copy++) {
        g_free(processes[service][copy].arguments[0]);
        processes[service][copy].arguments[0] = g_strdup(program);
    }
    fleet_start_service(service);
    fleet_await_ready(service);
}

static void start_stores(void)
{
    describe(POSTGRES, 0, "launch postgres");
    for (int node = 0; node < BROKERS; node++)
        describe_broker(node);
    fleet_start_service(POSTGRES);
    fleet_start_service(KAFKA);
    brokers_connect();
    fleet_await_ready(POSTGRES);
    fleet_await_ready(KAFKA);

    char **printed = lines_of(run_ok("launch migrate"));
    g_setenv("SANAD_DATABASE_URL", printed[0], TRUE);
    g_setenv("SANAD_SECRET_KEYS_FILE", printed[1], TRUE);
}

void fleet_start(void)
{
    set_environment();
    processes_end_with_the_run();
    network_start();
    start_stores();
    int described = 0;
    for (enum service service = INGRESS; service < SERVICES; service++) {
        for (int copy = 0; copy < COPIES + is_worker(service); copy++)
            describe_service(service, copy, port_at(PORT_ADMIN, described++));
        fleet_start_service(service);
    }
    for (enum service service = 0; service < SERVICES; service++)
        fleet_await_ready(service);
}

void fleet_stop(void)
{
    stop_services(INGRESS, GATEWAY);
    brokers_disconnect();
    for (int node = 0; node < BROKERS; node++)
        process_kill(&processes[KAFKA][node]);
    fleet_stop_service(POSTGRES);
}
