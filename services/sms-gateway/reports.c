#include "sms-gateway/reports.h"

#include "http/status.h"
#include "service/listener.h"
#include "service/service.h"

#include <event2/http.h>

enum {
    MOST_WAITING = 10000
};

struct reports {
    const struct kannel *kannel;
    struct outcomes *outcomes;
    struct evhttp *server;
};

static void answer(struct evhttp_request *request, int status)
{
    evhttp_send_reply(request, status, status_phrase(status), NULL);
}

static void acknowledge(void *request)
{
    answer(request, 200);
}

static void take_report(struct evhttp_request *request, void *pointer)
{
    struct reports *reports = pointer;
    const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request));
    struct kannel_report report;
    if (path == NULL || !kannel_read_report(reports->kannel, path, &report)) {
        answer(request, 404);
        return;
    }
    struct gateway_outcome outcome = {report.id, report.result, .reason = report.reason};
    if (service_is_draining() || outcomes_waiting(reports->outcomes) >= MOST_WAITING)
        answer(request, 503);
    else
        outcomes_add(reports->outcomes, &outcome, acknowledge, request);
    g_free(report.id);
}

struct reports *reports_new(const struct kannel *kannel, struct outcomes *outcomes)
{
    struct reports *reports = g_new(struct reports, 1);
    *reports = (struct reports){kannel, outcomes, evhttp_new(service_loop())};
    evhttp_set_allowed_methods(reports->server, EVHTTP_REQ_GET);
    evhttp_set_max_headers_size(reports->server, 8192);
    evhttp_set_max_body_size(reports->server, 0);
    evhttp_set_timeout(reports->server, 60);
    evhttp_set_gencb(reports->server, take_report, reports);
    evhttp_bind_listener(reports->server, listener_open(SETTING_REPORT_LISTEN));
    return reports;
}

void reports_free(struct reports *reports)
{
    evhttp_free(reports->server);
    g_free(reports);
}
