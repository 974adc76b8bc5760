#include "service/pool.h"

#include "base/settings.h"
#include "service/fair_queue.h"
#include "service/shares.h"
#include "service/wakeup.h"

struct pool {
    struct db_options options;
    GPtrArray *threads;
    GAsyncQueue *finished;
    struct wakeup *wakeup;
    size_t load;

    GMutex lock; /* of what follows */
    GCond changed;
    struct fair_queue *waiting;
    bool closing;
};

/* NULL once the pool is closing and has no more for this thread. */
static struct job *await_job(struct pool *pool, int32_t *station)
{
    struct job *job = NULL;
    g_mutex_lock(&pool->lock);
    while ((job = fair_queue_start(pool->waiting, station)) == NULL && !pool->closing)
        g_cond_wait(&pool->changed, &pool->lock);
    g_mutex_unlock(&pool->lock);
    return job;
}

/* No other thread needs waking: finishing a job lets at most one more start, and this thread takes
 * it. */
static void finish_job(struct pool *pool, struct job *job, int32_t station)
{
    g_mutex_lock(&pool->lock);
    fair_queue_finish(pool->waiting, station);
    g_mutex_unlock(&pool->lock);
    g_async_queue_push(pool->finished, job);
    wakeup_signal(pool->wakeup);
}

static void *run_jobs(void *pointer)
{
    struct pool *pool = pointer;
    g_autoptr(Db) db = db_new(pool->options);
    int32_t station = NO_STATION;
    for (struct job *job; (job = await_job(pool, &station)) != NULL;) {
        job->work(job, db);
        finish_job(pool, job, station);
    }
    return NULL;
}

static void hand_back(void *pointer)
{
    struct pool *pool = pointer;
    for (struct job *job; (job = g_async_queue_try_pop(pool->finished)) != NULL;) {
        pool->load--;
        job->done(job);
    }
}

static struct pool *open_pool(size_t threads, const char *db_settings, enum db_access access)
{
    struct pool *pool = g_new0(struct pool, 1);
    pool->options = (struct db_options){.url = setting_required(SETTING_DATABASE_URL),
                                        .application = g_get_prgname(),
                                        .settings = db_settings,
                                        .access = access};
    g_mutex_init(&pool->lock);
    g_cond_init(&pool->changed);
    pool->waiting = fair_queue_new(threads);
    pool->finished = g_async_queue_new();
    pool->wakeup = wakeup_new(hand_back, pool);
    pool->threads = g_ptr_array_new();
    while (pool->threads->len < threads)
        g_ptr_array_add(pool->threads, g_thread_new("pool", run_jobs, pool));
    return pool;
}

struct pool *pool_new(size_t threads, const char *db_settings)
{
    return open_pool(threads, db_settings, DB_READ_WRITE);
}

struct pool *pool_new_read_only(size_t threads, const char *db_settings)
{
    return open_pool(threads, db_settings, DB_READ_ONLY);
}

void pool_free(struct pool *pool)
{
    g_mutex_lock(&pool->lock);
    pool->closing = true;
    g_cond_broadcast(&pool->changed);
    g_mutex_unlock(&pool->lock);
    for (unsigned i = 0; i < pool->threads->len; i++)
        g_thread_join(pool->threads->pdata[i]);
    g_ptr_array_unref(pool->threads);
    hand_back(pool);
    wakeup_free(pool->wakeup);
    fair_queue_free(pool->waiting);
    g_async_queue_unref(pool->finished);
    g_cond_clear(&pool->changed);
    g_mutex_clear(&pool->lock);
    g_free(pool);
}

void pool_submit_for(struct pool *pool, int32_t station, struct job *job)
{
    pool->load++;
    g_mutex_lock(&pool->lock);
    fair_queue_add(pool->waiting, station, job);
    g_mutex_unlock(&pool->lock);
    g_cond_signal(&pool->changed);
}

void pool_submit(struct pool *pool, struct job *job)
{
    pool_submit_for(pool, NO_STATION, job);
}

bool pool_has_room(struct pool *pool, int32_t station, size_t most)
{
    g_mutex_lock(&pool->lock);
    size_t held = fair_queue_load(pool->waiting, station);
    g_mutex_unlock(&pool->lock);
    return share_has_room(held, pool->load, most);
}

size_t pool_load(const struct pool *pool)
{
    return pool->load;
}
