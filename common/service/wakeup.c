#include "service/wakeup.h"

#include "base/log.h"
#include "service/service.h"

#include <errno.h>
#include <sys/eventfd.h>
#include <unistd.h>

struct wakeup {
    int descriptor;
    struct event *event;
    void (*on_wakeup)(void *context);
    void *context;
};

static void on_signal(int descriptor, G_GNUC_UNUSED short what, void *pointer)
{
    struct wakeup *wakeup = pointer;
    eventfd_t signals;
    eventfd_read(descriptor, &signals);
    wakeup->on_wakeup(wakeup->context);
}

struct wakeup *wakeup_new(void (*on_wakeup)(void *context), void *context)
{
    struct wakeup *wakeup = g_new(struct wakeup, 1);
    *wakeup = (struct wakeup){eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC), NULL, on_wakeup, context};
    if (wakeup->descriptor < 0)
        log_fatal("cannot make an eventfd", "cause", g_strerror(errno));
    wakeup->event =
        event_new(service_loop(), wakeup->descriptor, EV_READ | EV_PERSIST, on_signal, wakeup);
    event_add(wakeup->event, NULL);
    return wakeup;
}

void wakeup_free(struct wakeup *wakeup)
{
    event_free(wakeup->event);
    close(wakeup->descriptor);
    g_free(wakeup);
}

void wakeup_signal(struct wakeup *wakeup)
{
    eventfd_write(wakeup->descriptor, 1);
}

void wakeup_watch(struct wakeup *wakeup, rd_kafka_queue_t *queue)
{
    const eventfd_t increment = 1;
    rd_kafka_queue_io_event_enable(queue, wakeup == NULL ? -1 : wakeup->descriptor, &increment,
                                   sizeof increment);
}
