/* The order of a replay, and what a worker remembers so as to notice that one is needed. */
#include "cli/lost_command.h"
#include "worker/witnesses.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Each loss is a letter, in the order of its sending; `turns` has a 0 for one with no reply, or
 * a ? if it is also still queued. Each reply comes just after the next is sent. */
static void assert_sorted(int64_t last_turn, const char *turns, const char *expected, int64_t empty)
{
    struct lost_command losses[10];
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (int i = (int)strlen(turns) - 1; i >= 0; i--) {
        losses[i] = (struct lost_command){.turn = turns[i] == '?' ? 0 : turns[i] - '0',
                                          .still_queued = turns[i] == '?',
                                          .sent_at = i,
                                          .turn_given_at = i + 1,
                                          .place = i};
        g_ptr_array_add(all, &losses[i]);
    }
    assert_int_equal(sort_by_commit(all, last_turn), empty);
    char order[11] = "";
    for (unsigned i = 0; i < all->len; i++)
        order[i] = (char)('a' + ((struct lost_command *)all->pdata[i])->place);
    assert_string_equal(order, expected);
}

static void lost_commands_go_in_the_order_of_their_commits(void **state G_GNUC_UNUSED)
{
    assert_sorted(0, "", "", 0);
    assert_sorted(2, "5346", "bcad", 0);
    assert_sorted(2, "3060", "abdc", 0);
    assert_sorted(2, "460", "acb", 1);
    assert_sorted(2, "450", "abc", 1); /* sent too late for turn 3 */
    assert_sorted(2, "?4?", "ab", 0);
    assert_sorted(2, "?04", "bc", 0);
    assert_sorted(2, "0030", "cabd", 0);
    assert_sorted(0, "205", "bac", 2);
    assert_sorted(4, "3406", "abcd", 0); /* its turns 3 and 4 were given out again */
}

static struct id key_numbered(int number)
{
    return (struct id){{(uint8_t)number}};
}

static void learn(GArray *witnesses, const GArray *heard, int key_number, bool replayed)
{
    struct id key = key_numbered(key_number);
    struct task task = {.command = &(Sanad__Command){.key = id_field(&key)},
                        .run = &(struct run){.station = 7},
                        .outcome = {.status = 201, .stored = true, .replayed = replayed}};
    struct task unstored = {.command = task.command, .run = task.run, .outcome = {.status = 409}};
    struct witness_check witness_check = {(const struct witness *)heard->data, heard->len,
                                          .epoch = 99};
    witnesses_learn(witnesses, &witness_check, (struct task *[]){&task, &unstored}, 2);
}

static void learn_alone(GArray *witnesses, int key_number, bool replayed)
{
    g_autoptr(GArray) heard = g_array_copy(witnesses);
    learn(witnesses, heard, key_number, replayed);
}

static void assert_witnesses(const GArray *witnesses, const char *expected)
{
    g_autoptr(GString) keys = g_string_new(NULL);
    for (unsigned i = 0; i < witnesses->len; i++)
        g_string_append_printf(keys, "%d",
                               g_array_index(witnesses, struct witness, i).key.bytes[0]);
    assert_string_equal(keys->str, expected);
}

static void a_commit_replaces_only_those_that_were_before_it(void **state G_GNUC_UNUSED)
{
    g_autoptr(GArray) witnesses = witnesses_new();
    learn_alone(witnesses, 1, false);
    g_autoptr(GArray) heard_by_both = g_array_copy(witnesses);
    learn(witnesses, heard_by_both, 2, false);
    learn(witnesses, heard_by_both, 3, false);
    assert_witnesses(witnesses, "23");
    learn_alone(witnesses, 4, true);
    learn_alone(witnesses, 5, true);
    assert_witnesses(witnesses, "235");
    learn_alone(witnesses, 6, false);
    assert_witnesses(witnesses, "6");
}

static void witnesses_pass_to_the_next_owner(void **state G_GNUC_UNUSED)
{
    g_autoptr(GArray) witnesses = witnesses_new();
    learn_alone(witnesses, 1, false);
    learn_alone(witnesses, 2, true);
    g_autofree char *text = witnesses_text(witnesses);
    assert_string_equal(text, "99/7/01000000-0000-0000-0000-000000000000 "
                              "99/7/02000000-0000-0000-0000-000000000000 ");

    g_autoptr(GArray) inherited = witnesses_new();
    witnesses_inherit(inherited, "reset by hand 1/2/3 //");
    witnesses_inherit(inherited, text);
    witnesses_inherit(inherited, text);
    assert_witnesses(inherited, "12");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lost_commands_go_in_the_order_of_their_commits),
        cmocka_unit_test(a_commit_replaces_only_those_that_were_before_it),
        cmocka_unit_test(witnesses_pass_to_the_next_owner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
