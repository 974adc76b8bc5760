/* Phones that are real processes, on a bad network, killed at random. */
#include "phone.h"
#include "proxy.h"

#include <signal.h>
#include <sys/wait.h>

enum {
    PHONES = 20,
    OPENING = 10000,
    SCRIPT_LENGTH = 101,
    SEED = 18,
    TRY_LATER = 75
};

struct collector {
    struct phone *phone;
    const char *regular; /* a subscriber who pays this phone alone */
    int taken;           /* from them */
    size_t saved;

    GPid pid; /* 0 between rounds */
    size_t dies_at_request;
    bool done;
};

struct chaos {
    struct collector collectors[PHONES];
    struct proxy *proxy;
    GRand *dice;
    int kills;
};

static void work_offline(struct collector *collector, int number, const char *shared)
{
    const struct phone *phone = collector->phone;
    for (int house = 0; house < 3; house++) {
        const char *who = save(phone, "/v1/subscribers", "{'name':'House %d-%d'}", number, house);
        const char *meter =
            save(phone, "/v1/meters", "{'subscriber_id':'%s','serial':'%d-%d','initial_reading':0}",
                 who, number, house);
        for (int visit = 1; visit <= 2; visit++) {
            const char *invoice =
                save(phone, "/v1/invoices", "{'meter_id':'%s','reading':%d}", meter, 10 * visit);
            save(phone, "/v1/payments",
                 "{'subscriber_id':'%s','invoice_id':'%s','amount':900,'method':'cash'}", who,
                 invoice);
        }
        save_cash(phone, collector->regular, number + 1);
        collector->taken += number + 1;
    }
    /* The voucher that every phone has, of which the server takes one. */
    save(phone, "/v1/payments",
         "{'subscriber_id':'%s','amount':7,'method':'transfer','provider':'kuraimi',"
         "'provider_reference':'105'}",
         shared);
    save_cash(phone, collector->regular, 2 * OPENING);
    collector->saved = json_array_size(operations_on(phone, "pending"));
}

static void end_process(void *pointer)
{
    const struct collector *collector = pointer;
    if (collector->pid != 0 && kill(collector->pid, SIGKILL) == 0)
        waitpid(collector->pid, NULL, 0);
}

/* A death is timed by the network's traffic, so that it comes mid-round on any machine. */
static void start_round(struct chaos *chaos, struct collector *collector)
{
    const char *command[] = {"sanad-phone",          "sync", "--now", "--file",
                             collector->phone->file, NULL};
    g_auto(GStrv) settings = g_get_environ();
    settings = g_environ_setenv(settings, "SANAD_URL", proxy_url(chaos->proxy), TRUE);
    settings = g_environ_setenv(settings, "SANAD_TOKEN", collector->phone->member->token, TRUE);
    assert_true(
        g_spawn_async(NULL, (char **)command, settings,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL,
                      NULL, NULL, &collector->pid, NULL));
    collector->dies_at_request =
        proxy_requests(chaos->proxy) + (size_t)g_rand_int_range(chaos->dice, 1, 2 * PHONES);
}

static void inspect_between_rounds(const struct chaos *chaos, const struct collector *collector)
{
    json_t *blocked = operations_on(collector->phone, "blocked");
    int overpaid = 2 * OPENING;
    for (size_t i = 0; i < json_array_size(blocked); i++) {
        json_t *operation = json_array_get(blocked, i);
        proxy_forbid(chaos->proxy, json_field(operation, "key"));
        if (g_str_equal(json_field(operation, "subscriber_id"), collector->regular))
            overpaid = 0;
    }
    json_t *account = account_on(collector->phone, collector->regular);
    if (account != NULL)
        assert_string_equal(json_field(account, "balance"),
                            text("%d.00", OPENING - collector->taken - overpaid));
}

static void tend(struct chaos *chaos, struct collector *collector)
{
    int status = 0;
    if (collector->pid == 0) {
        start_round(chaos, collector);
    } else if (waitpid(collector->pid, &status, WNOHANG) == collector->pid) {
        collector->pid = 0;
        chaos->kills += WIFSIGNALED(status);
        assert_true(WIFSIGNALED(status) ? WTERMSIG(status) == SIGKILL
                                        : status == 0 || WEXITSTATUS(status) == TRY_LATER);
        collector->done = status == 0;
        inspect_between_rounds(chaos, collector);
    } else if (proxy_requests(chaos->proxy) >= collector->dies_at_request) {
        kill(collector->pid, SIGKILL);
    }
}

static void sync_everyone(struct chaos *chaos)
{
    for (int i = 0; i < PHONES; i++)
        chaos->collectors[i].done = false;
    for (int finished = 0, before = 0; finished < PHONES; before = finished) {
        int64_t since = g_get_monotonic_time();
        while (finished == before) {
            wait_a_moment(since, "another phone has finished");
            for (int i = 0; i < PHONES; i++)
                if (!chaos->collectors[i].done) {
                    tend(chaos, &chaos->collectors[i]);
                    finished += chaos->collectors[i].done;
                }
        }
    }
}

/* Returns how many were blocked. */
static size_t assert_settled_as_the_server_says(const struct station *station,
                                                const struct collector *collector)
{
    static const char *const states[] = {"applied", "blocked"};
    size_t counts[2];
    for (int refused = 0; refused < 2; refused++) {
        json_t *operations = operations_on(collector->phone, states[refused]);
        g_autoptr(GString) keys = g_string_new(NULL);
        counts[refused] = json_array_size(operations);
        for (size_t i = 0; i < counts[refused]; i++)
            g_string_append_printf(keys, "%s%s", i == 0 ? "" : ",",
                                   json_field(json_array_get(operations, i), "key"));
        assert_sql(text("%zu", counts[refused]),
                   "SELECT count(*) FROM receipts WHERE station = %d AND id = ANY ('{%s}')"
                   " AND (code IS NOT NULL)::integer = %d",
                   station->number, keys->str, refused);
    }
    assert_int_equal(counts[0] + counts[1], collector->saved);
    return counts[1];
}

static const enum fault *random_script(GRand *dice)
{
    enum fault *script = keep_new(enum fault, SCRIPT_LENGTH);
    for (unsigned i = 0; i < SCRIPT_LENGTH; i++)
        script[i] = g_rand_int_range(dice, 0, 5) < 2 ? 1 + i % (FAULT_COUNT - 1) : FAULT_NONE;
    return script;
}

void twenty_phones_survive_a_bad_network_and_being_killed(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff(station, 100);
    const char *shared = given_subscriber(station, OPENING);
    struct chaos *chaos = keep_new(struct chaos, 1);
    chaos->dice = keep(g_rand_new_with_seed(SEED), (GDestroyNotify)g_rand_free);
    chaos->proxy = start_proxy(random_script(chaos->dice), SCRIPT_LENGTH);
    for (int i = 0; i < PHONES; i++) {
        struct collector *collector = &chaos->collectors[i];
        collector->phone = new_phone(new_member(station, "collector"));
        collector->regular = given_subscriber(station, OPENING);
        keep(collector, end_process);
        if (i % 2 == 0) /* the others have never been online */
            sync_fully(collector->phone);
        work_offline(collector, i, shared);
    }

    sync_everyone(chaos);
    sync_everyone(chaos); /* for what the others did */

    size_t blocked = 0;
    for (int i = 0; i < PHONES; i++) {
        blocked += assert_settled_as_the_server_says(station, &chaos->collectors[i]);
        assert_copy_is_the_servers(chaos->collectors[i].phone);
    }
    assert_int_equal(blocked, 2 * PHONES - 1);
    assert_int_equal(rows_in(station, "refusals"), blocked);
    assert_int_equal(rows_in(station, "invoices"), 6 * PHONES);
    assert_int_equal(rows_in(station, "payments"), 9 * PHONES + 1);
    assert_int_equal(proxy_offences(chaos->proxy), 0);
    assert_books_sound(station);
    assert_true(chaos->kills > 0 && proxy_requests(chaos->proxy) > SCRIPT_LENGTH);
    print_message("%zu requests, %d kills\n", proxy_requests(chaos->proxy), chaos->kills);
}

void libcurl_does_not_resend_on_a_dead_connection(void **state G_GNUC_UNUSED)
{
    static const enum fault script[] = {FAULT_NONE, FAULT_DROP_REPLY, FAULT_NONE, FAULT_NONE};
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 100);
    struct proxy *proxy = start_proxy(script, G_N_ELEMENTS(script));
    const struct phone *phone = new_phone(station->collector);
    sanad_outbox_set_server(phone->outbox, proxy_url(proxy), phone->member->token, NULL);
    save_cash(phone, ali, 1);

    assert_string_equal(sync_with(phone, 0), "retryable");
    assert_int_equal(proxy_requests(proxy), 2);
    assert_string_equal(sync_with(phone, 0), "done");
    assert_balance(station, ali, "99.00");
}
