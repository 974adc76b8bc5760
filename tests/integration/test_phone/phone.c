#include "phone.h"

#include <unistd.h>

static void remove_tree(void *path)
{
    run_ok("rm -r %s", (char *)path);
}

const char *scratch_directory(const char *parent)
{
    char *path = g_mkdtemp(text("%s/sanad-phone-XXXXXX", parent));
    assert_non_null(path);
    return keep(path, remove_tree);
}

/* Each save waits for the disk, and no story here cuts the power. */
static const char *quickest_disk(void)
{
    return access("/dev/shm", W_OK) == 0 ? "/dev/shm" : g_get_tmp_dir();
}

static void require(const struct phone *phone, int32_t result)
{
    assert_that(result == SANAD_OK, "%s", sanad_outbox_error(phone->outbox));
}

struct phone *new_phone(const struct member *member)
{
    struct phone *phone = keep_new(struct phone, 1);
    *phone = (struct phone){member, text("%s/phone.db", scratch_directory(quickest_disk())), NULL};
    require(phone, sanad_outbox_open(phone->file, &phone->outbox));
    keep(phone->outbox, (GDestroyNotify)sanad_outbox_close);
    require(phone, sanad_outbox_set_server(phone->outbox, from_environment("SANAD_URL"),
                                           member->token, NULL));
    return phone;
}

json_t *taken(const struct phone *phone, int32_t result, char **json)
{
    require(phone, result);
    json_t *document = keep(json_loads(*json, 0, NULL), (GDestroyNotify)json_decref);
    sanad_free(*json);
    return document;
}

const char *save(const struct phone *phone, const char *path, const char *body, ...)
{
    FORMATTED(whole, body);
    char key[SANAD_KEY_SIZE];
    require(phone, sanad_outbox_save(phone->outbox, path, json("%s", whole), key));
    return text("%s", key);
}

const char *save_cash(const struct phone *phone, const char *subscriber, int amount)
{
    return save(phone, "/v1/payments", "{'subscriber_id':'%s','amount':%d,'method':'cash'}",
                subscriber, amount);
}

const char *sync_with(const struct phone *phone, uint32_t flags)
{
    char *report = NULL;
    int32_t result = sanad_outbox_sync(phone->outbox, flags | SANAD_SYNC_NOW, 0, &report);
    return json_field(taken(phone, result, &report), "outcome");
}

void sync_fully(const struct phone *phone)
{
    eventually(g_str_equal(sync_with(phone, 0), "done"));
}

json_t *account_on(const struct phone *phone, const char *subscriber)
{
    char *account = NULL;
    int32_t result = sanad_outbox_account(phone->outbox, subscriber, &account);
    return result == SANAD_NOT_FOUND ? NULL : taken(phone, result, &account);
}

json_t *operations_on(const struct phone *phone, const char *state)
{
    char *list = NULL;
    return taken(phone, sanad_outbox_operations(phone->outbox, state, 0, INT32_MAX, &list), &list);
}

static void assert_same_account(const struct phone *phone, json_t *item)
{
    static const char *const parts[] = {"subscriber", "meters", "invoices", "reversals"};
    json_t *account = account_on(phone, json_field(item, "id"));
    assert_non_null(account);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        assert_string_equal(json_field(account, parts[i]), json_field(item, parts[i]));
    assert_string_equal(json_field(account, "balance"), json_field(item, "subscriber.balance"));
    assert_string_equal(json_field(account, "pending"), "[]");
}

void assert_copy_is_the_servers(const struct phone *phone)
{
    const struct answer *fresh = get(phone->member, "/v1/changes?limit=1000");
    json_t *items = json_at(assert_field(fresh, "more", "false")->json, "items");
    char *found = NULL;
    const char *tariffs =
        keep(json_dumps(taken(phone, sanad_outbox_tariffs(phone->outbox, NULL, &found), &found), 0),
             free);
    int accounts = 0;
    for (size_t i = 0; i < json_array_size(items); i++) {
        json_t *item = json_array_get(items, i);
        bool is_account = g_str_equal(json_field(item, "type"), "account");
        accounts += is_account;
        if (is_account)
            assert_same_account(phone, item);
        else if (json_is_null(json_at(item, "tariff.subscriber_id")))
            assert_contains(tariffs, json_field(item, "id"));
    }
    json_t *status = taken(phone, sanad_outbox_status(phone->outbox, &found), &found);
    assert_string_equal(json_field(status, "copy.accounts"), text("%d", accounts));
}

STORIES(STORY(a_balance_is_right_at_every_step_of_a_moving_snapshot),
        STORY(an_estimate_is_what_the_server_then_bills),
        STORY(cycles_are_counted_alike_on_the_phone_and_the_server),
        STORY(an_ended_tariff_reaches_the_phone),
        STORY(a_tariffs_first_day_is_the_stations_in_any_season),
        STORY(twenty_phones_survive_a_bad_network_and_being_killed),
        STORY(libcurl_does_not_resend_on_a_dead_connection),
        STORY(a_collectors_day_on_the_command_line),
        STORY(an_old_queue_is_imported_without_charging_twice),
        STORY(a_long_backlog_uploads_in_bounded_memory),
        STORY(the_installed_library_links_both_ways))
