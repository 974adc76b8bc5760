/* sanad-phone, and the library as someone else would install it. */
#include "phone.h"

enum {
    BACKLOG = 10000
};

/* Held at once, that backlog would not fit. The sanitizer's own memory would not either. */
#ifdef __SANITIZE_ADDRESS__
#define IN_LITTLE_MEMORY ""
#else
#define IN_LITTLE_MEMORY "prlimit --data=10000000 "
#endif

static const char *program(const struct phone *phone)
{
    return text("env SANAD_TOKEN=%s SANAD_PHONE_FILE=%s sanad-phone", phone->member->token,
                phone->file);
}

static void assert_refused(const char *sanad_phone, const char *words, int status, const char *why)
{
    const struct output *output = run("%s %s", sanad_phone, words);
    assert_int_equal(output->status, status);
    assert_contains(output->err, why);
}

void a_collectors_day_on_the_command_line(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff(station, 300);
    const struct phone *phone = new_phone(station->collector);
    const char *run_it = program(phone);
    assert_contains(run_ok("%s sync", run_it), "done");

    run_ok("%s add 'أحمد صالح' --account A-1", run_it);
    run_ok("%s add 'أحمد علي' --account A-10", run_it);
    run_ok("%s meter A-1 SN9 1200", run_it);
    assert_contains(run_ok("%s read sn9 ١٢٥٠", run_it), "balance 15000.00 (estimated)");
    assert_contains(run_ok("%s pay 'احمد صالح' 10000 --voucher ١", run_it), "balance 5000.00");
    run_ok("%s pay A-1 50000", run_it);
    assert_refused(run_it, "pay احمد 5", 1, "several subscribers");
    assert_refused(run_it, "pay صالح 5", 1, "whole name");
    assert_refused(run_it, "pay SN 5", 1, "nobody on this phone");
    assert_refused(run_it, "pay A-1 1,500", 1, "amount must be");
    assert_refused(run_it, "read A-10 5", 1, "no meter");
    assert_refused(run_it, "pay A-1", 2, "Usage");
    assert_contains(run_ok("%s status", run_it), "6 pending");

    assert_contains(run_ok("%s sync", run_it), "5 applied, 1 blocked");
    assert_contains(run_ok("%s review", run_it), "PAYMENT_EXCEEDS_BALANCE");
    const char *refused = json_field(operations_on(phone, "blocked"), "0.key");
    run_ok("%s correct %s amount=5000", run_it, refused);
    run_ok("%s sync", run_it);

    assert_contains(run_ok("%s find صالح", run_it), "balance 0.00\n");
    assert_string_equal(run_ok("%s review --json", run_it), "[]\n");
    assert_field(get(station->manager, "/v1/review/%s", refused), "resolution", "replaced");

    run_ok("%s pay A-1 70", run_it);
    run_ok("%s sync", run_it);
    refused = json_field(operations_on(phone, "blocked"), "0.key");
    assert_applied(post(station->manager, text("/v1/review/%s/resolve", refused),
                        "{'decision':'post','reason':'in advance'}"));
    run_ok("%s sync", run_it);
    assert_string_equal(run_ok("%s review --json", run_it), "[]\n");
    assert_contains(run_ok("%s find صالح", run_it), "balance -70.00\n");

    run_ok("sanad device revoke --station %s --device %s", station->id, phone->member->device_id);
    eventually(run("%s sync --now", run_it)->status == 75);
    assert_contains(run_ok("%s status", run_it), "deferred");
}

void an_old_queue_is_imported_without_charging_twice(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    const struct phone *phone = new_phone(station->collector);
    struct request sent = cash_from(station, ali, 100);
    assert_applied(ask(sent)); /* by the old app, which never heard so */
    const char *queue = text("%s.jsonl", phone->file);
    const char *items = json("{'id':1,'key':'%s','path':'/v1/payments','body':%s}\n"
                             "{'id':2,'path':'/v1/payments','body':%s}\n",
                             sent.key, sent.body, cash_from(station, ali, 10).body);
    assert_true(g_file_set_contents(queue, items, -1, NULL));

    for (int pass = 0; pass < 2; pass++) {
        run_ok("sh -c '%s import old-phone < %s'", program(phone), queue);
        assert_string_equal(sync_with(phone, SANAD_SYNC_NO_UPLOAD), "done");
        assert_string_equal(json_field(account_on(phone, ali), "balance"), "890.00");
        sync_fully(phone);
    }
    assert_balance(station, ali, "890.00");
    assert_copy_is_the_servers(phone);
}

void a_long_backlog_uploads_in_bounded_memory(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, BACKLOG + 1);
    const struct phone *phone = new_phone(station->collector);
    for (int i = 0; i < BACKLOG; i++)
        save_cash(phone, ali, 1);

    assert_contains(run_ok(IN_LITTLE_MEMORY "%s sync --deadline 300", program(phone)),
                    text("%d applied", BACKLOG));
    assert_balance(station, ali, "1.00");
    assert_copy_is_the_servers(phone);
}

void the_installed_library_links_both_ways(void **state G_GNUC_UNUSED)
{
    const char *at = scratch_directory(g_get_tmp_dir()),
               *example = SANAD_SOURCE_DIR "/client/example";
    const char *built = "-DCMAKE_BUILD_TYPE=None -DCMAKE_INSTALL_LIBDIR=lib";
    run_ok("cmake -S '%s/client' -B %s/library %s", SANAD_SOURCE_DIR, at, built);
    run_ok("cmake --build %s/library --parallel 2", at);
    run_ok("cmake --install %s/library --prefix %s/prefix", at, at);

    run_ok("cmake -S '%s' -B %s/app -DCMAKE_PREFIX_PATH=%s/prefix", example, at, at);
    run_ok("cmake --build %s/app", at);
    const char *flags = run_ok(
        "env PKG_CONFIG_PATH=%s/prefix/lib/pkgconfig pkg-config --cflags --libs sanad-outbox", at);
    run_ok("cc '%s/collect.c' -o %s/collect -Wl,-rpath,%s/prefix/lib %s", example, at, at, flags);

    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    const char *const apps[] = {"app/collect", "collect"};
    for (size_t i = 0; i < G_N_ELEMENTS(apps); i++)
        assert_contains(run_ok("%s/%s %s/%zu.db %s %s %s", at, apps[i], at, i,
                               from_environment("SANAD_URL"), station->collector->token, ali),
                        "\"applied\":1");
    assert_balance(station, ali, "800.00");
    assert_contains(run_ok("%s/prefix/bin/sanad-phone status --file %s/0.db", at, at), "1 applied");
}
