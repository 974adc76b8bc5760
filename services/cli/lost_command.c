#include "cli/lost_command.h"

static int compare(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int by_turn_then_sending(const void *left, const void *right)
{
    const struct lost_command *a = *(const struct lost_command *const *)left;
    const struct lost_command *b = *(const struct lost_command *const *)right;
    if (a->turn != b->turn)
        return compare(a->turn, b->turn);
    return a->sent_at != b->sent_at ? compare(a->sent_at, b->sent_at) : compare(a->place, b->place);
}

/* Moves the first of `guesses` to `order`, if it was sent before `next` was answered. */
static bool take_guess(GQueue *guesses, const struct lost_command *next, GPtrArray *order)
{
    const struct lost_command *first = g_queue_peek_head(guesses);
    if (first == NULL || first->sent_at > next->turn_given_at)
        return false;
    g_ptr_array_add(order, g_queue_pop_head(guesses));
    return true;
}

int64_t sort_by_commit(GPtrArray *losses, int64_t last_turn)
{
    g_ptr_array_sort(losses, by_turn_then_sending);
    size_t count = 0;
    g_autofree struct lost_command **sorted =
        (struct lost_command **)g_ptr_array_steal(losses, &count);
    GQueue finished = G_QUEUE_INIT;
    GQueue queued = G_QUEUE_INIT;
    int64_t empty = 0;
    for (size_t i = 0; i < count; i++) {
        struct lost_command *loss = sorted[i];
        if (loss->turn == 0) {
            g_queue_push_tail(loss->still_queued ? &queued : &finished, loss);
            continue;
        }
        while (last_turn + 1 < loss->turn &&
               (take_guess(&finished, loss, losses) || take_guess(&queued, loss, losses)))
            last_turn++;
        empty += MAX(loss->turn - last_turn - 1, 0);
        last_turn = MAX(last_turn, loss->turn);
        g_ptr_array_add(losses, loss);
    }
    while (finished.length > 0)
        g_ptr_array_add(losses, g_queue_pop_head(&finished));
    g_queue_clear(&queued);
    return empty;
}
