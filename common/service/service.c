#include "service/service.h"

#include "base/log.h"
#include "base/settings.h"
#include "base/times.h"
#include "http/status.h"
#include "service/listener.h"
#include "service/timer.h"

#include <event2/buffer.h>
#include <event2/http.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* Inside Kubernetes's grace period. A Kafka client can hang while closing. */
enum {
    DRAIN_DEADLINE_S = 25
};

enum {
    MOST_PARTS = 8
};

struct part {
    void (*drain)(void *context);
    void *context;
    bool ready, drained;
};

static struct {
    unsigned kinds;
    struct event_base *loop;
    struct evhttp *admin;
    struct timer *log_flusher;
    struct event *signals[2];
    struct part parts[MOST_PARTS];
    size_t part_count, parts_ready, parts_drained;
    bool draining;
    void (*render_more)(void *context, GString *out);
    void *render_context;
} service;

static void answer_arguments(const char *name, int argc, char **argv)
{
    if (argc == 1)
        return;
    if (g_str_equal(argv[1], "--version")) {
        printf("%s %s\n", name, SANAD_VERSION);
        exit(0);
    }
    bool asked = g_str_equal(argv[1], "--help");
    FILE *out = asked ? stdout : stderr;
    (void)fprintf(out, "Usage: %s [--help | --version]\n\n", name);
    settings_print_help(out);
    exit(asked ? 0 : 2);
}

bool service_is_ready(void)
{
    return service.parts_ready == service.part_count && !service.draining;
}

static void render_metrics(GString *out)
{
    metrics_introduce(out, "ready", "gauge", "1 while /readyz says yes");
    g_string_append_printf(out, "sanad_ready{program=\"%s\"} %d\n", g_get_prgname(),
                           service_is_ready());
    metrics_render(out, service.kinds);
    if (service.render_more != NULL)
        service.render_more(service.render_context, out);
}

static void answer_admin(struct evhttp_request *request, G_GNUC_UNUSED void *unused)
{
    const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request));
    g_autoptr(GString) body = g_string_new(NULL);
    int status = 200;
    if (g_strcmp0(path, "/metrics") == 0)
        render_metrics(body);
    else if (g_strcmp0(path, "/readyz") == 0)
        status = service_is_ready() ? 200 : 503;
    else if (g_strcmp0(path, "/healthz") != 0)
        status = 404;
    if (body->len == 0)
        g_string_printf(body, "%s\n", status_phrase(status));

    evhttp_add_header(evhttp_request_get_output_headers(request), "Content-Type",
                      "text/plain; version=0.0.4; charset=utf-8");
    evbuffer_add(evhttp_request_get_output_buffer(request), body->str, body->len);
    evhttp_send_reply(request, status, status_phrase(status), NULL);
}

static struct evhttp *open_admin_port(void)
{
    struct evhttp *admin = evhttp_new(service.loop);
    evhttp_set_allowed_methods(admin, EVHTTP_REQ_GET);
    evhttp_set_max_headers_size(admin, 8192);
    evhttp_set_max_body_size(admin, 0);
    evhttp_set_timeout(admin, 60);
    evhttp_set_gencb(admin, answer_admin, NULL);
    evhttp_bind_listener(admin, listener_open(SETTING_ADMIN_LISTEN));
    return admin;
}

static struct event_base *open_loop(void)
{
    struct event_config *config = event_config_new();
    /* The change list saves a request most of its epoll_ctl calls. */
    event_config_set_flag(config, EVENT_BASE_FLAG_EPOLL_USE_CHANGELIST);
    event_config_set_flag(config, EVENT_BASE_FLAG_PRECISE_TIMER);
    struct event_base *loop = event_base_new_with_config(config);
    event_config_free(config);
    if (loop == NULL)
        log_fatal("cannot start the event loop");
    return loop;
}

/* The signal's default action would also end the process, but not a container's process 1. */
static void give_up_draining(int signal)
{
    _exit(128 + signal);
}

static void begin_drain(G_GNUC_UNUSED int signal, G_GNUC_UNUSED short what,
                        G_GNUC_UNUSED void *unused)
{
    if (service.draining)
        return;
    service.draining = true;
    log_info("draining");
    alarm(DRAIN_DEADLINE_S);
    for (struct part *part = service.parts; part < service.parts + service.part_count; part++)
        if (part->drain != NULL)
            part->drain(part->context);
        else
            part_drained(part);
}

static void flush_logs(G_GNUC_UNUSED void *unused)
{
    log_flush();
}

static void log_from_libevent(G_GNUC_UNUSED int severity, const char *text)
{
    log_warning("libevent", "cause", text);
}

void service_start(const char *name, unsigned kinds, int argc, char **argv)
{
    g_set_prgname(name);
    answer_arguments(name, argc, argv);
    settings_load();
    log_start(name);
    event_set_log_callback(log_from_libevent);
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGALRM, give_up_draining);

    service.kinds = kinds;
    service.loop = open_loop();
    service.admin = open_admin_port();
    service.log_flusher = timer_every(100 * MILLISECOND, flush_logs, NULL);
    service.signals[0] = evsignal_new(service.loop, SIGTERM, begin_drain, NULL);
    service.signals[1] = evsignal_new(service.loop, SIGINT, begin_drain, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(service.signals); i++)
        event_add(service.signals[i], NULL);
    log_info("started", "version", SANAD_VERSION);
}

struct event_base *service_loop(void)
{
    return service.loop;
}

struct part *service_add_part(void (*drain)(void *context), void *context)
{
    g_assert(service.part_count < MOST_PARTS);
    service.parts[service.part_count] = (struct part){.drain = drain, .context = context};
    return &service.parts[service.part_count++];
}

void part_set_ready(struct part *part, bool ready)
{
    if (ready == part->ready)
        return;
    part->ready = ready;
    if (ready ? ++service.parts_ready == service.part_count
              : service.parts_ready-- == service.part_count)
        log_info(ready ? "ready" : "not ready");
}

void part_drained(struct part *part)
{
    if (!part->drained && ++service.parts_drained == service.part_count)
        event_base_loopbreak(service.loop);
    part->drained = true;
}

bool service_is_draining(void)
{
    return service.draining;
}

void service_show_metrics(void (*render)(void *context, GString *out), void *context)
{
    service.render_more = render;
    service.render_context = context;
}

void service_run(void)
{
    event_base_dispatch(service.loop);
    log_flush();
}

int service_finish(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(service.signals); i++)
        event_free(service.signals[i]);
    timer_free(service.log_flusher);
    evhttp_free(service.admin);
    event_base_free(service.loop);
    log_info("stopped");
    log_flush();
    return 0;
}
