#include "service/lane.h"

#include "base/settings.h"
#include "service/bell.h"
#include "service/fair_queue.h"
#include "service/shares.h"

struct lane {
    struct db_options options;
    GPtrArray *threads;
    GAsyncQueue *finished;
    struct bell *bell;
    size_t load;

    GMutex lock; /* of what follows */
    GCond changed;
    struct fair_queue *waiting;
    bool closing;
};

/* NULL once the lane is closing and has no more for this thread. */
static struct errand *await_errand(struct lane *lane, int32_t *station)
{
    struct errand *errand = NULL;
    g_mutex_lock(&lane->lock);
    while ((errand = fair_queue_start(lane->waiting, station)) == NULL && !lane->closing)
        g_cond_wait(&lane->changed, &lane->lock);
    g_mutex_unlock(&lane->lock);
    return errand;
}

/* No other thread need wake: one more free thread lets one more errand start, and this takes it. */
static void finish_errand(struct lane *lane, struct errand *errand, int32_t station)
{
    g_mutex_lock(&lane->lock);
    fair_queue_finish(lane->waiting, station);
    g_mutex_unlock(&lane->lock);
    g_async_queue_push(lane->finished, errand);
    bell_ring(lane->bell);
}

static void *run_errands(void *pointer)
{
    struct lane *lane = pointer;
    g_autoptr(Db) db = db_new(lane->options);
    int32_t station = NO_STATION;
    for (struct errand *errand; (errand = await_errand(lane, &station)) != NULL;) {
        errand->work(errand, db);
        finish_errand(lane, errand, station);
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

static struct lane *open_lane(size_t threads, const char *db_settings, enum db_access access)
{
    struct lane *lane = g_new0(struct lane, 1);
    lane->options = (struct db_options){.url = setting_required(SETTING_DATABASE_URL),
                                        .application = g_get_prgname(),
                                        .settings = db_settings,
                                        .access = access};
    g_mutex_init(&lane->lock);
    g_cond_init(&lane->changed);
    lane->waiting = fair_queue_new(threads);
    lane->finished = g_async_queue_new();
    lane->bell = bell_new(hand_back, lane);
    lane->threads = g_ptr_array_new();
    while (lane->threads->len < threads)
        g_ptr_array_add(lane->threads, g_thread_new("lane", run_errands, lane));
    return lane;
}

struct lane *lane_new(size_t threads, const char *db_settings)
{
    return open_lane(threads, db_settings, DB_READ_WRITE);
}

struct lane *lane_new_read_only(size_t threads, const char *db_settings)
{
    return open_lane(threads, db_settings, DB_READ_ONLY);
}

void lane_free(struct lane *lane)
{
    g_mutex_lock(&lane->lock);
    lane->closing = true;
    g_cond_broadcast(&lane->changed);
    g_mutex_unlock(&lane->lock);
    for (unsigned i = 0; i < lane->threads->len; i++)
        g_thread_join(lane->threads->pdata[i]);
    g_ptr_array_unref(lane->threads);
    hand_back(lane);
    bell_free(lane->bell);
    fair_queue_free(lane->waiting);
    g_async_queue_unref(lane->finished);
    g_cond_clear(&lane->changed);
    g_mutex_clear(&lane->lock);
    g_free(lane);
}

void lane_submit_for(struct lane *lane, int32_t station, struct errand *errand)
{
    lane->load++;
    g_mutex_lock(&lane->lock);
    fair_queue_add(lane->waiting, station, errand);
    g_mutex_unlock(&lane->lock);
    g_cond_signal(&lane->changed);
}

void lane_submit(struct lane *lane, struct errand *errand)
{
    lane_submit_for(lane, NO_STATION, errand);
}

bool lane_has_room(struct lane *lane, int32_t station, size_t most)
{
    g_mutex_lock(&lane->lock);
    size_t held = fair_queue_load(lane->waiting, station);
    g_mutex_unlock(&lane->lock);
    return share_has_room(held, lane->load, most);
}

size_t lane_load(const struct lane *lane)
{
    return lane->load;
}
