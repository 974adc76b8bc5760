/* The pure parts of provider payments: transitions, the retry schedule, the breaker and Stripe's
 * conventions. */
#include "base/times.h"
#include "books/rows.h"
#include "payment/breaker.h"
#include "providers/attempts.h"
#include "providers/requirements.h"
#include "providers/stripe.h"
#include "unit.h"

static void only_these_transitions_are_allowed(void **state G_GNUC_UNUSED)
{
    static const char *const successors[provider_state_COUNT] = {
        [RECEIVED] = "processing succeeded failed outcome_unknown ",
        [PROCESSING] = "succeeded failed outcome_unknown ",
        [OUTCOME_UNKNOWN] = "processing succeeded failed ",
        [FAILED] = "succeeded ",
        [SUCCEEDED] = "refunded ",
        [REFUNDED] = "",
    };
    for (enum provider_state from = RECEIVED; from < provider_state_COUNT; from++) {
        g_autoptr(GString) found = g_string_new("");
        for (enum provider_state to = RECEIVED; to < provider_state_COUNT; to++)
            if (state_may_become(from, to))
                g_string_append_printf(found, "%s ", label_name(&provider_state_labels, to));
        assert_string_equal(found->str, successors[from]);
    }
}

static struct attempt any_attempt(GRand *dice)
{
    struct attempt attempt = {.provider = g_rand_boolean(dice) ? PROVIDER_STRIPE : PROVIDER_MOMO,
                              .refund_key = g_rand_boolean(dice) ? id_digest("r", 1) : NO_ID,
                              .state = RECEIVED,
                              .deadline = g_rand_int_range(dice, 1, 3600) * SECOND,
                              .escalate_at = g_rand_int_range(dice, 1, 86400) * SECOND,
                              .unknown_since = NONE,
                              .prompted_at = NONE};
    attempt.step = attempt_first_step(&attempt);
    return attempt;
}

/* Half are `usual`, so that runs of one finding get tried. */
static struct call_report any_report(GRand *dice, const struct attempt *attempt, enum finding usual)
{
    return (struct call_report){
        .step = attempt->step,
        .finding = g_rand_boolean(dice)
                       ? usual
                       : (enum finding)g_rand_int_range(dice, FOUND_HELD_BACK, FOUND_STALLED + 1),
        .now = attempt->next_call_at + g_rand_int_range(dice, 0, 1000) * MILLISECOND,
        .retry_after =
            g_rand_int_range(dice, 0, 8) == 0 ? g_rand_int_range(dice, 1, 900) * SECOND : 0,
        .never_resend = g_rand_int_range(dice, 0, 50) == 0,
        .jitter_seed = g_rand_int(dice)};
}

static void assert_next_call_is_sound(const struct attempt *attempt,
                                      const struct call_report *report)
{
    bool follows_at_once = attempt->step == STEP_CANCEL ||
                           (report->step == STEP_PREPARE && attempt->step == STEP_SUBMIT);
    assert_true(state_is_open(attempt->state));
    assert_true(attempt->next_call_at != NONE);
    assert_true(follows_at_once ||
                attempt->next_call_at >= report->now + MAX(report->retry_after, 1));
    assert_false(report->step == STEP_CANCEL && attempt->step != STEP_QUERY);
    if (attempt->step <= STEP_SUBMIT)
        assert_true(attempt->next_call_at < attempt->deadline);
    if (attempt->step == STEP_QUERY && !attempt->escalated)
        assert_true(attempt->next_call_at <= attempt->escalate_at);
    if (report->step == STEP_SUBMIT && report->finding == FOUND_NO_ANSWER)
        assert_int_equal(attempt->step, STEP_QUERY);
}

static void follow_an_attempt(GRand *dice)
{
    struct attempt attempt = any_attempt(dice);
    enum finding usual = (enum finding)g_rand_int_range(dice, FOUND_HELD_BACK, FOUND_STALLED + 1);
    bool possibly_taken = false;
    int submissions = 0;
    while (!attempt.escalated || attempt.calls < 50) {
        struct call_report report = any_report(dice, &attempt, usual);
        bool submitted = report.step == STEP_SUBMIT && report.finding >= FOUND_NOT_SENT;
        submissions += submitted;
        possibly_taken |=
            submitted && report.finding != FOUND_NOT_SENT && report.finding != FOUND_REJECTED;
        attempt.calls++;
        enum attempt_progress progress = attempt_advance(&attempt, &report);
        assert_in_range(submissions, 0, MOST_SENDS);
        if (progress == ATTEMPT_NEVER_TAKEN) {
            assert_false(possibly_taken);
            return;
        }
        attempt.escalated |= progress == ATTEMPT_ESCALATES;
        assert_next_call_is_sound(&attempt, &report);
        assert_in_range(attempt.calls, 1, 10 * MOST_QUERIES);
    }
    assert_int_equal(attempt.state, OUTCOME_UNKNOWN);
}

static void an_order_that_may_have_been_sent_is_never_given_up(void **state G_GNUC_UNUSED)
{
    const char *given = g_getenv("SANAD_TEST_SEED");
    guint32 seed = given != NULL ? (guint32)g_ascii_strtoull(given, NULL, 10) : 1;
    print_message("SANAD_TEST_SEED=%u\n", seed);
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    for (int i = 0; i < 20000; i++)
        follow_an_attempt(dice);
}

static void prompted_queries_are_five_seconds_apart_and_none_is_dropped(void **state G_GNUC_UNUSED)
{
    struct attempt attempt = {.state = PROCESSING,
                              .step = STEP_QUERY,
                              .maybe_sent = true,
                              .next_call_at = 900 * SECOND,
                              .prompted_at = NONE};
    g_autoptr(GString) queried_at = g_string_new("");
    for (int64_t now = 0; now < 60 * SECOND; now += 100 * MILLISECOND) {
        if (now < 12 * SECOND || now == 31 * SECOND)
            attempt_prompt(&attempt, now);
        if (attempt.next_call_at <= now) {
            g_string_append_printf(queried_at, "%g ", (double)now / SECOND);
            attempt.next_call_at = 900 * SECOND;
        }
    }
    assert_string_equal(queried_at->str, "0 5 10 15 31 ");
}

static void a_query_in_flight_does_not_swallow_a_later_prompt(void **state G_GNUC_UNUSED)
{
    struct attempt attempt = {.state = OUTCOME_UNKNOWN,
                              .step = STEP_QUERY,
                              .maybe_sent = true,
                              .escalated = true,
                              .next_call_at = 900 * SECOND,
                              .prompted_at = NONE};
    struct call_report pending = {STEP_QUERY, FOUND_PENDING, .now = 2 * SECOND,
                                  .duration = 2 * SECOND};
    attempt_prompt(&attempt, 0);
    attempt_prompt(&attempt, SECOND);
    attempt_advance(&attempt, &pending);
    assert_int_equal(attempt.next_call_at, 5 * SECOND);

    pending.now = 7 * SECOND;
    attempt_advance(&attempt, &pending);
    assert_true(attempt.next_call_at > 3600 * SECOND);
}

static void make_calls(struct breaker *breaker, int count, bool answered, int64_t now)
{
    for (int i = 0; i < count; i++) {
        struct permit permit = breaker_acquire(breaker, false, now);
        assert_int_equal(permit.wait, 0);
        breaker_record(breaker, permit, answered, now);
    }
}

static void the_breaker_opens_and_lets_one_probe_through(void **state G_GNUC_UNUSED)
{
    struct breaker breaker = {.failures_to_open = 3, .open_for = 10 * SECOND};
    struct permit straggler = breaker_acquire(&breaker, false, 0);
    make_calls(&breaker, 2, false, 0);
    make_calls(&breaker, 1, true, 0);
    make_calls(&breaker, 3, false, 0);
    breaker_record(&breaker, straggler, true, SECOND);
    assert_int_equal(breaker_state(&breaker, SECOND), BREAKER_OPEN);
    assert_int_equal(breaker_acquire(&breaker, false, SECOND).wait, 9 * SECOND);

    struct permit probe = breaker_acquire(&breaker, false, 10 * SECOND);
    assert_true(probe.is_probe);
    assert_true(breaker_acquire(&breaker, false, 10 * SECOND).wait > 0);
    breaker_record(&breaker, probe, false, 11 * SECOND);
    assert_int_equal(breaker_state(&breaker, 21 * SECOND - 1), BREAKER_OPEN);
    assert_int_equal(breaker_state(&breaker, 21 * SECOND), BREAKER_HALF_OPEN);

    make_calls(&breaker, 1, true, 21 * SECOND);
    assert_int_equal(breaker_state(&breaker, 21 * SECOND), BREAKER_CLOSED);
}

static void a_withdrawn_probe_makes_way_for_another(void **state G_GNUC_UNUSED)
{
    struct breaker breaker = {.failures_to_open = 1, .open_for = SECOND};
    struct permit straggler = breaker_acquire(&breaker, false, 0);
    make_calls(&breaker, 1, false, 0);
    struct permit probe = breaker_acquire(&breaker, false, SECOND);
    breaker_release(&breaker, straggler);
    assert_true(breaker_acquire(&breaker, false, SECOND).wait > 0);

    breaker_release(&breaker, probe);
    assert_true(breaker_acquire(&breaker, false, SECOND).is_probe);
}

static int retries_allowed(struct breaker *breaker, int64_t now)
{
    int count = 0;
    while (breaker_acquire(breaker, true, now).wait == 0)
        count++;
    return count;
}

static void retries_get_a_burst_of_twenty_then_two_a_second(void **state G_GNUC_UNUSED)
{
    struct breaker breaker = {.failures_to_open = 5, .open_for = SECOND};
    assert_int_equal(retries_allowed(&breaker, 100 * SECOND), 20);
    make_calls(&breaker, 100, true, 100 * SECOND);
    assert_int_equal(retries_allowed(&breaker, 103 * SECOND), 6);
    assert_int_equal(retries_allowed(&breaker, 9000 * SECOND), 20);
}

static void stripe_is_asked_only_for_exact_amounts(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *currency;
        int digits;
        int64_t amount, units; /* 0 if refused */
    } cases[] = {
        {"USD", 2, 1050, 1050},   {"USD", 2, 99999999, 99999999},
        {"USD", 2, 100000000, 0}, {"USD", 2, INT64_MAX, 0},
        {"JPY", 0, 500, 500},     {"ISK", 0, 5, 500},
        {"MGA", 2, 500, 5},       {"MGA", 2, 501, 0},
        {"KWD", 3, 5120, 5120},   {"KWD", 3, 5124, 0},
        {"UGX", 0, 5000, 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        int64_t units = 0;
        bool exact = stripe_amount(cases[i].currency, cases[i].digits, cases[i].amount, &units);
        assert_int_equal(exact ? units : 0, cases[i].units);
    }
}

static void a_signature_holds_for_five_minutes(void **state G_GNUC_UNUSED)
{
    const char *header =
        "t=1700000000,v1=3500e4cbdbe983dfd06e403872463b7fdd63367811622e0b0ff04bf7aa1f839f";
    ProtobufCBinaryData body = {7, (uint8_t *)"{\"a\":1}"};
    int64_t then = 1700000000 * SECOND;
    assert_true(stripe_signature_holds(header, body, "whsec_example", then + 300 * SECOND));
    assert_false(stripe_signature_holds(header, body, "whsec_example", then + 301 * SECOND));
    assert_false(stripe_signature_holds(header, body, "example", then));
    body.len--;
    assert_false(stripe_signature_holds(header, body, "whsec_example", then));
}

TESTS(RUN(only_these_transitions_are_allowed),
      RUN(an_order_that_may_have_been_sent_is_never_given_up),
      RUN(prompted_queries_are_five_seconds_apart_and_none_is_dropped),
      RUN(a_query_in_flight_does_not_swallow_a_later_prompt),
      RUN(a_withdrawn_probe_makes_way_for_another),
      RUN(the_breaker_opens_and_lets_one_probe_through),
      RUN(retries_get_a_burst_of_twenty_then_two_a_second),
      RUN(stripe_is_asked_only_for_exact_amounts), RUN(a_signature_holds_for_five_minutes))
