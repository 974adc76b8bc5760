#include "service/lane.h"

#include "base/settings.h"
#include "service/bell.h"

struct lane {
    struct db_options options;
    GPtrArray *threads;
    GAsyncQueue *waiting, *finished;
    struct bell *bell;
    size_t load;
};

static struct errand last_errand;

static void *run_errands(void *pointer)
{
    struct lane *lane = pointer;
    g_autoptr(Db) db = db_new(lane->options);
    for (struct errand *errand; (errand = g_async_queue_pop(lane->waiting)) != &last_errand;) {
        errand->work(errand, db);
        g_async_queue_push(lane->finished, errand);
        bell_ring(lane->bell);
    }
    return NULL;
}

static void hand_back(void *pointer)
{
    struct lane *lane = pointer;
    for (struct errand *errand; (errand = g_async_queue_try_pop(lane->finished)) != NULL;) {
        lane->load--;
        errand->done(errand);
    }
}

struct lane *lane_new(size_t threads, const char *db_settings)
{
    struct lane *lane = g_new0(struct lane, 1);
    lane->options = (struct db_options){.url = setting_required(SETTING_DATABASE_URL),
                                        .application = g_get_prgname(),
                                        .settings = db_settings};
    lane->waiting = g_async_queue_new();
    lane->finished = g_async_queue_new();
    lane->bell = bell_new(hand_back, lane);
    lane->threads = g_ptr_array_new();
    while (lane->threads->len < threads)
        g_ptr_array_add(lane->threads, g_thread_new("lane", run_errands, lane));
    return lane;
}

void lane_free(struct lane *lane)
{
    for (unsigned i = 0; i < lane->threads->len; i++)
        g_async_queue_push(lane->waiting, &last_errand);
    for (unsigned i = 0; i < lane->threads->len; i++)
        g_thread_join(lane->threads->pdata[i]);
    g_ptr_array_unref(lane->threads);
    hand_back(lane);
    bell_free(lane->bell);
    g_async_queue_unref(lane->waiting);
    g_async_queue_unref(lane->finished);
    g_free(lane);
}

void lane_submit(struct lane *lane, struct errand *errand)
{
    lane->load++;
    g_async_queue_push(lane->waiting, errand);
}

size_t lane_load(const struct lane *lane)
{
    return lane->load;
}
