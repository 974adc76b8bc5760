#include "cli/loss.h"

static int compare(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

/* Those without a turn come last. */
static int by_turn_then_sending(const void *left, const void *right)
{
    const struct loss *a = *(const struct loss *const *)left;
    const struct loss *b = *(const struct loss *const *)right;
    if (a->turn != b->turn)
        return compare(a->turn == 0 ? INT64_MAX : a->turn, b->turn == 0 ? INT64_MAX : b->turn);
    return a->sent_at != b->sent_at ? compare(a->sent_at, b->sent_at) : compare(a->place, b->place);
}

int64_t sort_by_commit(GPtrArray *losses, int64_t last_turn)
{
    g_ptr_array_sort(losses, by_turn_then_sending);
    g_autofree struct loss **sorted = g_memdup2(losses->pdata, losses->len * sizeof(void *));
    unsigned known = 0;
    while (known < losses->len && sorted[known]->turn != 0)
        known++;

    int64_t empty = 0;
    unsigned guess = known;
    unsigned placed = 0;
    for (unsigned i = 0; i < known; i++) {
        for (; last_turn + 1 < sorted[i]->turn && guess < losses->len; last_turn++)
            losses->pdata[placed++] = sorted[guess++];
        empty += MAX(sorted[i]->turn - last_turn - 1, 0);
        last_turn = MAX(last_turn, sorted[i]->turn);
        losses->pdata[placed++] = sorted[i];
    }
    return empty; /* the guesses that are left are in their places already */
}
