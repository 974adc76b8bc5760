#include "schedule.h"

#include "../campaign.h"
#include "../fleet.h"
#include "../waiting.h"
#include "acts.h"

#include <stdatomic.h>
#include <stdio.h>

/* Once the faults have ended. An act is several waits, each of which has its own limit. */
#define LONGEST_ACT_S 400.0
/* After the first round, so that a long run's other stations have most of the machine. */
#define BETWEEN_LATER_ACTS_S 10.0

struct act {
    const char *name;
    void (*perform)(struct offender *offender);
};

static const struct act payment_acts[] = {
    {"a review item's id as a key", use_a_review_id_as_a_key},
    {"held by a corrupt page", be_held_by_a_corrupt_page},
    {"held by a constraint", be_held_by_a_constraint},
    {"held by a timeout", be_held_by_a_timeout},
    {"a batch that times out", upload_a_batch_that_times_out},
    {"copies while locked", upload_copies_while_locked},
};

static const struct act other_acts[] = {
    {"a void behind a long chain", void_behind_a_long_chain},
    {"a close that overflows", close_with_an_overflow},
    {"a large account in the feed", read_a_large_account},
    {"a flood of reads", flood_with_reads},
    {"names that expand", add_names_that_expand},
    {"large answers", ask_for_large_answers},
    {"summer time in EET", age_a_debt_in_summer_time},
};

/* Each does one act at a time, on its own thread. A hold stops only the payments' topic, so the
 * second goes on meanwhile. */
static struct actor {
    const struct act *acts;
    int act_count;
    struct offender offender;
    GThread *thread;
    _Atomic(const struct act *) current;
    _Atomic double current_since_s;
    atomic_bool stopped;
} actors[] = {{.acts = payment_acts, .act_count = G_N_ELEMENTS(payment_acts)},
              {.acts = other_acts, .act_count = G_N_ELEMENTS(other_acts)}};

static struct tally own_tally;
static atomic_bool stopping;

static void perform(struct actor *actor, const struct act *act)
{
    double began_s = now_s();
    actor->current = act;
    actor->current_since_s = began_s;
    act->perform(&actor->offender);
    if (own_tally.surprises > 0)
        give_up(
            "the misbehaving station had an answer that it did not deserve: see evidence/history");
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc((gint64)began_s);
    g_autofree char *clock = g_date_time_format(time, "%T");
    printf("%s misbehaviour   %-40s over %5.1f s\n", clock, act->name, now_s() - began_s);
}

/* Returns whether to go on. */
static bool rest(void)
{
    for (double since_s = now_s(); !stopping && now_s() - since_s < BETWEEN_LATER_ACTS_S;)
        pause_s(0.05);
    return !stopping;
}

static void perform_round(struct actor *actor, GRand *luck, bool first)
{
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (int i = 0; i < actor->act_count; i++)
        g_ptr_array_insert(order, g_rand_int_range(luck, 0, i + 1), (void *)&actor->acts[i]);
    for (unsigned i = 0; i < order->len && (first || rest()); i++)
        perform(actor, order->pdata[i]);
}

/* The order has a generator of its own, since how much an act draws depends on the faults. */
static void *misbehave(void *pointer)
{
    struct actor *actor = pointer;
    g_autoptr(GRand) luck = g_rand_new_with_seed(g_rand_int(actor->offender.client.luck));
    actor->offender.payer = add_subscriber(&actor->offender.client);
    perform_round(actor, luck, true);
    while (!stopping)
        perform_round(actor, luck, false);
    actor->stopped = true;
    return NULL;
}

void schedule_start(const struct station *station, uint32_t seed)
{
    g_autoptr(GRand) seeds = g_rand_new_with_seed(seed);
    for (size_t i = 0; i < G_N_ELEMENTS(actors); i++) {
        struct actor *actor = &actors[i];
        struct client client =
            client_new(station->id, station->manager->token, g_rand_int(seeds), (int)i % COPIES);
        client.minor_units = FILS;
        client.tally = &own_tally;
        actor->offender = (struct offender){.station = station, .client = client};
        actor->current = actor->acts;
        actor->current_since_s = now_s();
        actor->thread = g_thread_new("misbehaviour", misbehave, actor);
    }
}

void schedule_stop(void)
{
    stopping = true;
    for (struct actor *actor = actors; actor < actors + G_N_ELEMENTS(actors); actor++) {
        for (; !actor->stopped; pause_s(0.05)) {
            fleet_check();
            if (now_s() - MAX(actor->current_since_s, campaign_latest_fault_s()) > LONGEST_ACT_S)
                give_up("waited %.0f s in vain for the end of: %s", LONGEST_ACT_S,
                        actor->current->name);
        }
        g_thread_join(actor->thread);
        client_clear(&actor->offender.client);
    }
}
