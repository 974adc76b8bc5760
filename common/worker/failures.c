#include "worker/failures.h"

struct failures {
    GMutex lock;
    GHashTable *in_a_row; /* station -> its failures since its own last success */
    GHashTable *stations; /* those that have failed since anyone's last success */
    bool widespread;
};

static void *as_key(int64_t station)
{
    return GINT_TO_POINTER((int)station); /* NOLINT(performance-no-int-to-ptr) */
}

struct failures *failures_new(void)
{
    struct failures *failures = g_new0(struct failures, 1);
    g_mutex_init(&failures->lock);
    failures->in_a_row = g_hash_table_new(NULL, NULL);
    failures->stations = g_hash_table_new(NULL, NULL);
    return failures;
}

void failures_free(struct failures *failures)
{
    g_mutex_clear(&failures->lock);
    g_hash_table_unref(failures->in_a_row);
    g_hash_table_unref(failures->stations);
    g_free(failures);
}

static int count_of(const struct failures *failures, int64_t station)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(failures->in_a_row, as_key(station)));
}

bool failures_allow_another(struct failures *failures, int64_t station)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&failures->lock);
    if (count_of(failures, station) >= MOST_FAILURES_IN_A_ROW)
        return false;
    failures->widespread |= g_hash_table_size(failures->stations) >= MOST_FAILURES_IN_A_ROW &&
                            !g_hash_table_contains(failures->stations, as_key(station));
    return !failures->widespread;
}

void failures_note(struct failures *failures, int64_t station)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&failures->lock);
    g_hash_table_insert(failures->in_a_row, as_key(station),
                        as_key(count_of(failures, station) + 1));
    g_hash_table_add(failures->stations, as_key(station));
}

void failures_note_success(struct failures *failures, int64_t station)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&failures->lock);
    g_hash_table_remove(failures->in_a_row, as_key(station));
    g_hash_table_remove_all(failures->stations);
}

bool failures_are_widespread(struct failures *failures)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&failures->lock);
    return failures->widespread;
}
