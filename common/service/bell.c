#include "service/bell.h"

#include "base/log.h"
#include "service/service.h"

#include <errno.h>
#include <sys/eventfd.h>
#include <unistd.h>

struct bell {
    int descriptor;
    struct event *event;
    void (*answer)(void *context);
    void *context;
};

static void on_ring(int descriptor, G_GNUC_UNUSED short what, void *pointer)
{
    struct bell *bell = pointer;
    eventfd_t rings;
    eventfd_read(descriptor, &rings);
    bell->answer(bell->context);
}

struct bell *bell_new(void (*answer)(void *context), void *context)
{
    struct bell *bell = g_new(struct bell, 1);
    *bell = (struct bell){eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC), NULL, answer, context};
    if (bell->descriptor < 0)
        log_fatal("cannot make an eventfd", "cause", g_strerror(errno));
    bell->event = event_new(service_loop(), bell->descriptor, EV_READ | EV_PERSIST, on_ring, bell);
    event_add(bell->event, NULL);
    return bell;
}

void bell_free(struct bell *bell)
{
    event_free(bell->event);
    close(bell->descriptor);
    g_free(bell);
}

void bell_ring(struct bell *bell)
{
    eventfd_write(bell->descriptor, 1);
}

void bell_watch(struct bell *bell, rd_kafka_queue_t *queue)
{
    const eventfd_t ring = 1;
    rd_kafka_queue_io_event_enable(queue, bell == NULL ? -1 : bell->descriptor, &ring, sizeof ring);
}
