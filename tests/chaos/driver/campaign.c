#include "campaign.h"

#include "client.h"
#include "faults.h"
#include "fleet.h"
#include "progress.h"
#include "town.h"
#include "waiting.h"

#include <stdatomic.h>
#include <stdio.h>

enum {
    SIGN_OF_LIFE = 50 /* final answers */
};

/* One fault of one service. Its thread owns the rest while it is `underway`. */
struct card {
    struct blow blow;
    GArray *resumed_s, *caught_up_s;
    atomic_bool underway;
};

static struct campaign plan;
static GPtrArray *cards;
static _Atomic double latest_fault_s;
static GThreadPool *saboteurs; /* never freed: their children would die with them */

static bool is_store(enum service service)
{
    return service == POSTGRES || service == KAFKA;
}

static bool bears_on(const struct blow *one, const struct blow *other)
{
    if (!plan.timed)
        return one->service == other->service || one->fault != other->fault;
    return one->service == other->service || is_store(one->service) ||
           (one->service == INGRESS && other->service <= PAYMENT);
}

static bool may_play(const struct card *card)
{
    for (unsigned i = 0; i < cards->len; i++) {
        const struct card *other = cards->pdata[i];
        if (other->underway &&
            (bears_on(&card->blow, &other->blow) || bears_on(&other->blow, &card->blow)))
            return false;
    }
    return true;
}

static void await_catching_up(const struct blow *blow)
{
    for (enum service service = 0; service < SERVICES; service++)
        if (service == blow->service || is_store(blow->service))
            fleet_await_ready(service);
    if (blow->fault->outlived) /* its return may cause a stall of its own */
        await_progress(blow->service);
    if (is_store(blow->service))
        await_all_progress();
}

/* So that the next fault finds the phones at work. */
static void await_going_on(enum service struck)
{
    fleet_await_ready(struck);
    int64_t settled = tally.settled;
    AWAIT(tally.settled > settled + SIGN_OF_LIFE, "the phones had answers again");
}

static void play(void *pointer, G_GNUC_UNUSED void *unused)
{
    struct card *card = pointer;
    struct blow *blow = &card->blow;
    const struct fault *fault = blow->fault;
    blow->victim = pick_victim(blow->service, blow->luck);
    town_stir();
    pause_s(g_rand_double_range(blow->luck, 0, 0.05));

    double struck_s = now_s();
    latest_fault_s = struck_s;
    fault->strike(blow);
    if (fault->outlived)
        await_progress(blow->service);
    double mended_s = now_s();
    pause_s(MAX(struck_s + fault->least_s - mended_s, 0));
    if (fault->mend != NULL)
        fault->mend(blow);
    if (!fault->outlived && plan.timed)
        await_progress(blow->service);
    double resumed_s = (fault->outlived ? mended_s : now_s()) - struck_s;
    if (plan.timed)
        await_catching_up(blow);
    else
        await_going_on(blow->service);
    double caught_up_s = now_s() - struck_s;

    g_array_append_val(card->resumed_s, resumed_s);
    g_array_append_val(card->caught_up_s, caught_up_s);
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc((gint64)struck_s);
    g_autofree char *clock = g_date_time_format(time, "%T");
    printf("%s %-14s %-23s resumed %5.1f s, over %5.1f s; %" PRId64 " operations so far\n", clock,
           blow->victim->name, fault->name, resumed_s, caught_up_s, (int64_t)tally.operations);
    card->underway = false;
}

static void make_cards(GRand *luck)
{
    cards = g_ptr_array_new();
    for (const struct fault *fault = faults; fault < faults + fault_count; fault++)
        for (enum service service = 0; service < SERVICES; service++)
            if (fault->services & 1U << service) {
                struct card *card = g_new0(struct card, 1);
                card->blow =
                    (struct blow){fault, service, .luck = g_rand_new_with_seed(g_rand_int(luck))};
                card->resumed_s = g_array_new(FALSE, FALSE, sizeof(double));
                card->caught_up_s = g_array_new(FALSE, FALSE, sizeof(double));
                g_ptr_array_add(cards, card);
            }
}

static int compare_faults(const void *one, const void *other, void *ranks)
{
    const int *rank = ranks;
    return rank[(*(struct card *const *)one)->blow.fault - faults] -
           rank[(*(struct card *const *)other)->blow.fault - faults];
}

/* Untimed, a fault strikes all its services together, so that they sit out one timeout. */
static void shuffle_into(GPtrArray *deck, GRand *luck)
{
    for (unsigned i = 0; i < cards->len; i++)
        g_ptr_array_insert(deck, g_rand_int_range(luck, 0, (int)i + 1), cards->pdata[i]);
    int *ranks = g_new(int, fault_count);
    for (size_t i = 0; i < fault_count; i++)
        ranks[i] = g_rand_int_range(luck, 0, G_MAXINT32);
    if (!plan.timed)
        g_ptr_array_sort_with_data(deck, compare_faults, ranks);
    g_free(ranks);
}

static bool play_first_possible(GPtrArray *deck)
{
    for (unsigned i = 0; i < deck->len; i++) {
        struct card *card = deck->pdata[i];
        if (may_play(card)) {
            card->underway = true;
            return g_thread_pool_push(saboteurs, g_ptr_array_remove_index(deck, i), NULL);
        }
        if (!plan.timed)
            break;
    }
    return false;
}

int campaign_wage(struct campaign campaign)
{
    plan = campaign;
    double began_s = now_s();
    saboteurs = g_thread_pool_new(play, NULL, SERVICES, TRUE, NULL);
    g_autoptr(GRand) luck = g_rand_new_with_seed(plan.seed);
    g_autoptr(GPtrArray) deck = g_ptr_array_new();
    make_cards(luck);
    plan.faults = MAX(plan.faults, (int)cards->len);

    int dealt = 0;
    for (; now_s() - began_s < plan.minutes * 60; pause_s(0.05)) {
        if (dealt >= plan.faults && tally.operations >= plan.operations)
            break;
        /* Spread over the run, and a little ahead, so that both are reached together. */
        town_demand((int64_t)plan.operations * (dealt + 1 + plan.faults / 10) / plan.faults);
        if (deck->len == 0)
            shuffle_into(deck, luck);
        dealt += play_first_possible(deck);
        fleet_check();
    }
    town_demand(0);
    for (unsigned i = 0; i < cards->len; i++)
        for (const struct card *card = cards->pdata[i]; card->underway; pause_s(0.05))
            fleet_check();
    return dealt;
}

double campaign_latest_fault_s(void)
{
    return latest_fault_s;
}

static int compare_times(const void *one, const void *other)
{
    return (*(const double *)one > *(const double *)other) -
           (*(const double *)one < *(const double *)other);
}

static void print_times(GArray *times)
{
    g_array_sort(times, compare_times);
    const double *sorted = (const double *)times->data;
    printf(" %.1f | %.1f | %.1f |", sorted[0],
           (sorted[(times->len - 1) / 2] + sorted[times->len / 2]) / 2, sorted[times->len - 1]);
}

void campaign_report(void)
{
    printf("| Fault | Of | Times | Resumed, best | median | worst | Over, best | median | worst |\n"
           "|---|---|--:|--:|--:|--:|--:|--:|--:|\n");
    for (unsigned i = 0; i < cards->len; i++) {
        const struct card *card = cards->pdata[i];
        if (card->resumed_s->len == 0)
            continue;
        printf("| %s | %s | %u |", card->blow.fault->name, service_names[card->blow.service],
               card->resumed_s->len);
        print_times(card->resumed_s);
        print_times(card->caught_up_s);
        printf("\n");
    }
}
