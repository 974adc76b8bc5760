#include "service/timer.h"

#include "base/times.h"
#include "service/service.h"

#include <event2/event_struct.h>

struct timer {
    struct event event;
    void (*fire)(void *context);
    void *context;
};

static void on_time(G_GNUC_UNUSED int descriptor, G_GNUC_UNUSED short what, void *pointer)
{
    struct timer *timer = pointer;
    timer->fire(timer->context);
}

static struct timer *make(short flags, void (*fire)(void *context), void *context)
{
    struct timer *timer = g_new(struct timer, 1);
    timer->fire = fire;
    timer->context = context;
    event_assign(&timer->event, service_loop(), -1, flags, on_time, timer);
    return timer;
}

struct timer *timer_new(void (*fire)(void *context), void *context)
{
    return make(0, fire, context);
}

struct timer *timer_every(int64_t period, void (*fire)(void *context), void *context)
{
    struct timer *timer = make(EV_PERSIST, fire, context);
    timer_after(timer, period);
    return timer;
}

void timer_free(struct timer *timer)
{
    event_del(&timer->event);
    g_free(timer);
}

void timer_after(struct timer *timer, int64_t delay)
{
    if (delay > 0)
        event_add(&timer->event, &(struct timeval){delay / SECOND, delay % SECOND});
    else
        event_active(&timer->event, EV_TIMEOUT, 0);
}

bool timer_is_set(const struct timer *timer)
{
    return event_pending(&timer->event, EV_TIMEOUT, NULL) != 0;
}
