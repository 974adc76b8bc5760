/* The features' rules, on books that are only in memory. Each story is a table of commands at a new
 * station, whose keys count from 01. Its manager is ff, its collector fe, and it charges nothing
 * yet. */
#include "api/render.h"
#include "commands.h"
#include "commands/receipts.h"

#define NOW ((int64_t)1780000000 * SECOND) /* in May 2026 */

enum sender {
    MANAGER = 0xff,
    COLLECTOR = 0xfe
};

struct step {
    enum sender sender;
    const char *operation;
    unsigned path_id;
    const char *body;
    const char *expected; /* a refusal's code, or a part of the answer */
};

static void add_member(struct books *books, enum sender number, enum member_role role)
{
    struct id id = numbered(number);
    books_add(books, TABLE_member, &NEW_ROW(member, .station = 1, .id = id, .role = role));
    books_add(books, TABLE_device,
              &NEW_ROW(device, .station = 1, .id = id, .member_id = id, .state = STATE_APPROVED));
}

static struct books *new_station(void)
{
    struct books *books = books_new(4096);
    books_add(books, TABLE_station,
              &NEW_ROW(station, .station = 1, .id = numbered(1), .currency = "YER",
                       .currency_digits = 2, .timezone = "Asia/Aden", .cycle = CYCLE_MONTH));
    add_member(books, MANAGER, ROLE_MANAGER);
    add_member(books, COLLECTOR, ROLE_COLLECTOR);
    return books;
}

/* No row is anywhere else, so each that a rule asks for is then known to be absent. */
static void decide(struct books *books, struct task *task)
{
    for (task_decide(books, task, PROBLEM_NONE); books_want_rows(books);
         task_decide(books, task, PROBLEM_NONE)) {
        books_undo(books);
        books_settle_wants(books);
    }
}

static GString *outcome_of(struct arena *arena, const struct task *task)
{
    if (task->outcome.code != NULL)
        return g_string_new(task->outcome.code);
    GString *answer = g_string_new("{");
    render_fields(
        answer, arena_unpack(arena, command_operation(task->command)->answer, task->outcome.answer),
        (struct style){2, ABSENT_OMITTED});
    g_strdelimit(answer->str, "\"", '\'');
    return answer;
}

static void assert_story(const struct step *steps, size_t count)
{
    g_autoptr(Arena) arena = arena_new(4096);
    g_autoptr(Books) books = new_station();
    struct run run = {1, numbered(1), STALL_NONE};
    for (unsigned key = 1; key <= count; key++) {
        const struct step *step = &steps[key - 1];
        Sanad__Command *command =
            command_from(arena, (struct sketch){step->operation, key, step->path_id, step->body});
        command->member_id = command->device_id = numbered_field(arena, step->sender);
        command->arrived_at = NOW + key;
        struct task task = {.command = command, .run = &run};
        decide(books, &task);
        g_autoptr(GString) outcome = outcome_of(arena, &task);
        check(strstr(outcome->str, step->expected) != NULL, "step %02x gave %s, not %s", key,
              outcome->str, step->expected);
    }
}

#define STORY(name, ...)                                  \
    static void name(void **state G_GNUC_UNUSED)          \
    {                                                     \
        static const struct step steps[] = {__VA_ARGS__}; \
        assert_story(steps, G_N_ELEMENTS(steps));         \
    }

/* clang-format off */
/* Subscriber 02 with meter 03, at 300 a kWh and a fee of 1,000. */
#define A_METER \
    {MANAGER, "tariff.save", 0, "{'price_per_kwh':300,'fixed_fee':1000}", "'fixed_fee':'1000.00'"}, \
    {COLLECTOR, "subscriber.add", 0, "{'name':'Ali'}", "'balance':'0.00'"}, \
    {COLLECTOR, "meter.add", 0, "{'subscriber_id':'#02','serial':'M','initial_reading':0,'digits':3}", "'reading':'0'"}
#define CASH(fields) COLLECTOR, "payment.take", 0, "{'subscriber_id':'#02','method':'cash'," fields "}"
#define READ(fields) COLLECTOR, "invoice.issue", 0, "{'meter_id':'#03'," fields "}"

STORY(readings_are_billed_with_one_fee_a_cycle, A_METER,
    {READ("'reading':50"), "'amount':'16000.00'"},
    {READ("'reading':60"), "'amount':'3000.00','arrears':'16000.00'"},
    {READ("'reading':59"), "READING_BELOW_PREVIOUS"},
    {READ("'reading':70,'previous_reading':50"), "READING_SUPERSEDED"},
    {READ("'reading':1000"), "READING_EXCEEDS_DIGITS"},
    {READ("'reading':10,'rollover':true"), "'consumption':'950'"})

STORY(only_a_meters_latest_invoice_is_voided_or_corrected, A_METER,
    {READ("'reading':50"), "'amount':'16000.00'"},
    {READ("'reading':60"), "'amount':'3000.00'"},
    {MANAGER, "invoice.void", 4, "{'reason':'r'}", "INVOICE_NOT_LATEST"},
    {COLLECTOR, "invoice.void", 5, "{'reason':'r'}", "FORBIDDEN"},
    {MANAGER, "invoice.void", 5, "{'reason':'r'}", "'balance':'16000.00'"},
    {MANAGER, "invoice.correct", 4, "{'reading':40,'reason':'r'}", "'balance':'13000.00'"},
    {MANAGER, "invoice.void", 4, "{'reason':'r'}", "INVOICE_ALREADY_VOID"})

STORY(a_correction_rolls_over_only_when_told, A_METER,
    {READ("'reading':980"), "'consumption':'980'"},
    {READ("'reading':30,'rollover':true"), "'consumption':'50'"},
    {MANAGER, "invoice.correct", 5, "{'reading':979,'reason':'r'}", "READING_BELOW_PREVIOUS"},
    {MANAGER, "invoice.correct", 5, "{'reading':20,'rollover':true,'reason':'r'}", "'consumption':'40'"})

#define PRICE(fields) MANAGER, "tariff.save", 0, "{'price_per_kwh':400" fields "}"
STORY(a_new_station_price_keeps_the_fee_until_it_is_0, A_METER,
    {PRICE(",'fixed_fee':2000,'effective_from':'2027-01-01','effective_until':'2028-01-01'"), "'fixed_fee':'2000.00'"},
    {PRICE(""), "'fixed_fee':'1000.00'"},
    {READ("'reading':50"), "'amount':'21000.00'"},
    {PRICE(",'effective_from':'2027-06-01'"), "'fixed_fee':'2000.00'"},
    {PRICE(",'fixed_fee':800"), "'fixed_fee':'800.00'"},
    {PRICE(",'effective_from':'2026-05-28'"), "'fixed_fee':'800.00'"},
    {PRICE(",'fixed_fee':0"), "'fixed_fee':'0.00'"},
    {PRICE(""), "'fixed_fee':'0.00'"})

STORY(an_ended_fee_does_not_come_back, A_METER,
    {MANAGER, "tariff.end", 1, "{}", "'effective_until'"},
    {PRICE(""), "'price_per_kwh':'400'"},
    {READ("'reading':10"), "'amount':'4000.00'"})

STORY(a_tariff_is_ended_or_cancelled, A_METER,
    {MANAGER, "tariff.save", 0, "{'subscriber_id':'#02','price_per_kwh':0}", "'price_per_kwh':'0'"},
    {READ("'reading':10"), "'amount':'1000.00'"},
    {MANAGER, "tariff.end", 4, "{}", "'effective_until':'2026-05-28T20:26:40.000006Z'"},
    {READ("'reading':20"), "'amount':'3000.00'"},
    {MANAGER, "tariff.end", 4, "{}", "TARIFF_ENDS_SOONER"},
    {PRICE(",'effective_from':'2027-01-01'"), "'price_per_kwh':'400'"},
    {MANAGER, "tariff.end", 9, "{}", "'effective_until':'2026-12-31T21:00:00Z'"},
    {MANAGER, "tariff.end", 3, "{}", "TARIFF_NOT_FOUND"})

STORY(a_price_from_today_beats_one_saved_earlier_today, A_METER,
    {PRICE(",'effective_from':'2026-05-28'"), "'effective_from':'2026-05-27T21:00:00Z'"},
    {READ("'reading':10"), "'amount':'5000.00'"},
    {MANAGER, "tariff.save", 0, "{'price_per_kwh':9,'effective_from':'2026-05-27T20:59:59Z'}", "'price_per_kwh':'9'"},
    {READ("'reading':20"), "'amount':'4000.00'"})

STORY(a_replaced_meters_use_is_billed_with_the_next, A_METER,
    {COLLECTOR, "meter.replace", 3, "{'final_reading':30,'serial':'N','initial_reading':5}", "'unbilled_consumption':'30'"},
    {READ("'reading':40"), "METER_REMOVED"},
    {MANAGER, "meter.remove", 4, "{}", "METER_HAS_UNBILLED"},
    {COLLECTOR, "invoice.issue", 0, "{'meter_id':'#04','reading':25}", "'amount':'16000.00'"})

STORY(a_payment_is_capped_unless_credit_is_allowed, A_METER,
    {READ("'reading':50"), "'amount':'16000.00'"},
    {CASH("'amount':16001"), "PAYMENT_EXCEEDS_BALANCE"},
    {CASH("'amount':16001,'invoice_id':'#04'"), "PAYMENT_EXCEEDS_REMAINING"},
    {CASH("'amount':16500,'allow_credit':true"), "'balance':'-500.00'"},
    {MANAGER, "payment.reverse", 7, "{'reason':'r'}", "'balance':'16000.00'"},
    {MANAGER, "payment.reverse", 7, "{'reason':'r'}", "PAYMENT_ALREADY_REVERSED"})

STORY(refused_cash_is_posted_once, A_METER,
    {CASH("'amount':700"), "PAYMENT_EXCEEDS_BALANCE"},
    {MANAGER, "review.resolve", 4, "{'decision':'post','reason':'r'}", "'balance':'-700.00'"},
    {MANAGER, "review.resolve", 4, "{'decision':'post','reason':'r'}", "REVIEW_ALREADY_RESOLVED"},
    {CASH("'amount':700,'allow_credit':true,'replaces':'#04'"), "REVIEW_ALREADY_RESOLVED"})

STORY(relief_never_becomes_credit, A_METER,
    {READ("'reading':50"), "'amount':'16000.00'"},
    {MANAGER, "adjustment.post", 0, "{'subscriber_id':'#02','kind':'discount','amount':16001,'reason':'r'}", "ADJUSTMENT_EXCEEDS_BALANCE"},
    {MANAGER, "adjustment.post", 0, "{'subscriber_id':'#02','kind':'discount','amount':1000,'reason':'r'}", "'balance':'15000.00'"},
    {MANAGER, "invoice.void", 4, "{'reason':'r'}", "ADJUSTMENT_WOULD_BECOME_CREDIT"},
    {MANAGER, "adjustment.reverse", 6, "{'reason':'r'}", "'balance':'16000.00'"},
    {MANAGER, "invoice.void", 4, "{'reason':'r'}", "'balance':'0.00'"})

STORY(a_handover_moves_cash_and_is_reversed_once, A_METER,
    {CASH("'amount':8000,'allow_credit':true"), "'balance':'-8000.00'"},
    {MANAGER, "handover.record", 0, "{'member_id':'#ff','amount':1}", "HANDOVER_TO_SELF"},
    {MANAGER, "handover.record", 0, "{'member_id':'#fe','amount':80000}", "'cash_held':'-72000.00'"},
    {MANAGER, "handover.reverse", 6, "{'reason':'r'}", "'cash_held':'8000.00'"},
    {MANAGER, "handover.reverse", 6, "{'reason':'r'}", "HANDOVER_ALREADY_REVERSED"},
    {MANAGER, "handover.reverse", 5, "{'reason':'r'}", "HANDOVER_NOT_FOUND"})

STORY(a_period_is_closed_only_in_the_past,
    {MANAGER, "period.close", 0, "{'until':'2026-06-01'}", "PERIOD_IN_FUTURE"},
    {MANAGER, "period.close", 0, "{'until':'2026-05-01'}", "'until':'2026-04-30T21:00:00Z'"})
/* clang-format on */

TESTS(RUN(readings_are_billed_with_one_fee_a_cycle),
      RUN(only_a_meters_latest_invoice_is_voided_or_corrected),
      RUN(a_correction_rolls_over_only_when_told),
      RUN(a_new_station_price_keeps_the_fee_until_it_is_0), RUN(an_ended_fee_does_not_come_back),
      RUN(a_tariff_is_ended_or_cancelled), RUN(a_price_from_today_beats_one_saved_earlier_today),
      RUN(a_replaced_meters_use_is_billed_with_the_next),
      RUN(a_payment_is_capped_unless_credit_is_allowed), RUN(refused_cash_is_posted_once),
      RUN(relief_never_becomes_credit), RUN(a_handover_moves_cash_and_is_reversed_once),
      RUN(a_period_is_closed_only_in_the_past))
