/* One station takes all that it can of an ingress. Its neighbour is still served at the first try,
 * and the ingress keeps within its memory. */
#include "support/harness.h"
#include "support/memory.h"

/* AddressSanitizer keeps what is freed, so there the ingress is not weighed. */
#ifdef __SANITIZE_ADDRESS__
#define MOST_MIB INT64_MAX
#else
#define MOST_MIB 256
#endif

enum {
    UPLOAD_ITEMS = 500,
    UPLOADS = 101, /* together, more than SANAD_MAX_PENDING */
    NEARLY_A_MIB = 1000000
};

struct account {
    const struct station *station;
    const char *payer;
};

struct scene {
    struct account greedy, neighbour;
    const struct extra *ingress;
    size_t launched;
};

static struct account new_account(void)
{
    const struct station *station = new_station();
    return (struct account){station, given_subscriber(station, 1000000)};
}

static struct scene *new_scene(const char *settings)
{
    struct scene *scene = keep_new(struct scene, 1);
    *scene = (struct scene){new_account(), new_account(), start_extra("ingress", settings), 0};
    return scene;
}

static struct request voucher_of(struct account account)
{
    return cash_from(account.station, account.payer, 1);
}

static struct request vouchers_of(struct account account)
{
    struct request vouchers[UPLOAD_ITEMS];
    for (size_t i = 0; i < UPLOAD_ITEMS; i++)
        vouchers[i] = voucher_of(account);
    return upload_of(account.station->collector, vouchers, UPLOAD_ITEMS);
}

static struct request read_of(struct account account, const char *path)
{
    return (struct request){account.station->manager, .path = path};
}

static struct request sheet_of(struct account account, const char *sheet)
{
    return (struct request){account.station->manager, "/v1/imports/subscribers?dry_run=true",
                            .body = sheet};
}

static const struct answer *ask_in(struct scene *scene, struct request request)
{
    scene->launched++;
    return ask(sent_to(request, scene->ingress->url));
}

static size_t figure(const struct scene *scene, const char *name)
{
    return (size_t)metric(scene->ingress->name, text("sanad_%s", name));
}

static void await_arrivals(const struct scene *scene)
{
    eventually(figure(scene, "http_responses_total") + figure(scene, "requests_in_flight") ==
               scene->launched);
}

/* Returns once the ingress has each of them in hand, or has answered it. */
static struct flight *crowd_in(struct scene *scene, const struct request *requests, size_t count)
{
    struct request *patient = keep_new(struct request, count);
    for (size_t i = 0; i < count; i++)
        patient[i] = with_header(sent_to(requests[i], scene->ingress->url), "Prefer: wait=60");
    struct flight *flight = launch_all(patient, count, count);
    scene->launched += count;
    await_arrivals(scene);
    return flight;
}

static struct flight *repeat_in(struct scene *scene, struct request request, size_t count)
{
    return crowd_in(scene, copies_of(request, count), count);
}

static void assert_all_applied(const struct answer *upload)
{
    for (size_t i = 0; i < UPLOAD_ITEMS; i++)
        assert_applied(result_of(assert_status(upload, 200), i));
}

static void assert_neighbour_is_served(struct scene *scene)
{
    assert_applied(ask_in(scene, voucher_of(scene->neighbour)));
    assert_all_applied(ask_in(scene, vouchers_of(scene->neighbour)));
    assert_status(ask_in(scene, read_of(scene->neighbour, "/v1/changes")), 200);
    assert_status(ask_in(scene, read_of(scene->neighbour, "/v1/reports/summary")), 200);

    int64_t peak_mib = memory_kib(scene->ingress->name, "VmHWM") / 1024;
    print_message("%zu requests in hand; the ingress peaked at %d MiB\n",
                  figure(scene, "requests_in_flight"), (int)peak_mib);
    assert_in_range(peak_mib, 1, MOST_MIB);
}

static void copies_of_a_waiting_upload_take_no_more_room(void **state G_GNUC_UNUSED)
{
    struct scene *scene = new_scene("");
    struct request upload = vouchers_of(scene->greedy);
    PGconn *lock = hold_station(scene->greedy.station);
    struct flight *copies = repeat_in(scene, upload, UPLOADS);

    assert_neighbour_is_served(scene);
    assert_int_equal(figure(scene, "operations_pending"), UPLOAD_ITEMS);

    let_go(lock);
    assert_all_applied(land(copies));
    assert_all_applied(ask_in(scene, upload));
    assert_int_equal(rows_in(scene->greedy.station, "payments"), UPLOAD_ITEMS);
    assert_int_equal(figure(scene, "operations_pending"), 0);
}

/* With a tenth of the usual room, so that the worker's own backlog plays no part. */
static void a_held_station_gets_half_of_the_pending_room(void **state G_GNUC_UNUSED)
{
    struct scene *scene = new_scene("SANAD_MAX_PENDING=5000");
    struct request uploads[UPLOADS];
    for (size_t i = 0; i < UPLOADS; i++)
        uploads[i] = vouchers_of(scene->greedy);
    PGconn *lock = hold_station(scene->greedy.station);
    repeat_in(scene, uploads[0], 1);
    struct flight *rest = crowd_in(scene, uploads + 1, UPLOADS - 1);

    assert_neighbour_is_served(scene);
    assert_int_equal(figure(scene, "operations_pending"), 2500);
    assert_problem(ask_in(scene, voucher_of(scene->greedy)), 503, "OVERLOADED");
    struct flight *copy = repeat_in(scene, uploads[0], 1);

    let_go(lock);
    assert_all_applied(land(copy));
    land(rest);
    assert_int_equal(rows_in(scene->greedy.station, "payments"), 2500);
}

static void single_writes_leave_connections_for_others(void **state G_GNUC_UNUSED)
{
    struct scene *scene = new_scene("SANAD_MAX_CONNECTIONS=100");
    struct request vouchers[100];
    for (size_t i = 0; i < G_N_ELEMENTS(vouchers); i++)
        vouchers[i] = voucher_of(scene->greedy);
    PGconn *lock = hold_station(scene->greedy.station);
    struct flight *parked = crowd_in(scene, vouchers, 50);
    const struct answer *refused = land(crowd_in(scene, vouchers + 50, 50));

    assert_neighbour_is_served(scene);
    assert_int_equal(count_status(refused, 50, 503), 50);
    assert_status(ask_in(scene, read_of(scene->greedy, "/v1/me")), 200);

    let_go(lock);
    assert_int_equal(count_status(land(parked), 50, 201), 50);
}

/* One voucher, and one bad item whose long key is kept for the answer. */
static struct request heavy_upload_of(struct account account)
{
    struct request items[] = {voucher_of(account),
                              with_key(voucher_of(account), repeated("x", NEARLY_A_MIB))};
    return upload_of(account.station->collector, items, 2);
}

static void park_heavy_uploads(struct scene *scene)
{
    struct request upload = heavy_upload_of(scene->greedy);
    for (int round = 0; round < 10; round++)
        repeat_in(scene, upload, 15);
}

static void parked_bodies_leave_memory_for_others(void **state G_GNUC_UNUSED)
{
    struct scene *scene = new_scene("");
    hold_station(scene->greedy.station);
    park_heavy_uploads(scene);

    assert_neighbour_is_served(scene);
    assert_problem(ask_in(scene, voucher_of(scene->greedy)), 503, "OVERLOADED");
    assert_status(ask_in(scene, read_of(scene->greedy, "/v1/me")), 200);
}

/* Each of these is 2 KB on the wire, and keeps 499 complaints for its answer. */
static void small_bodies_count_for_what_they_become(void **state G_GNUC_UNUSED)
{
    struct scene *scene = new_scene("");
    struct request voucher = voucher_of(scene->greedy);
    struct request upload = upload_of(voucher.as, &voucher, 1);
    upload.body = text("%.*s%s]}", (int)strlen(upload.body) - 2, upload.body, repeated(",{}", 499));
    hold_station(scene->greedy.station);
    repeat_in(scene, upload, 900);

    assert_neighbour_is_served(scene);
    assert_problem(ask_in(scene, voucher), 503, "OVERLOADED");
}

static struct raw *leave_unread(struct scene *scene, struct request request)
{
    struct raw *client = raw_connect(scene->ingress->port);
    raw_send(client, "%sContent-Length: %zu\r\n\r\n%s", raw_head(with_key(request, new_key())),
             strlen(request.body), request.body);
    scene->launched++;
    await_arrivals(scene);
    return client;
}

static void leave_answers_unread(struct scene *scene)
{
    struct request bad_item = with_key(voucher_of(scene->greedy), repeated("x", NEARLY_A_MIB));
    struct request upload = upload_of(bad_item.as, &bad_item, 1);
    for (int i = 0; i < 80; i++)
        leave_unread(scene, upload);
}

static void unread_answers_cost_no_other_station_its_own(void **state G_GNUC_UNUSED)
{
    struct scene *scene = new_scene("");
    struct raw *slow_phone = leave_unread(scene, heavy_upload_of(scene->neighbour));
    leave_answers_unread(scene);

    assert_field(assert_status(raw_answer(slow_phone), 200), "results.0.status", "201");
}

/* The most rows, in nearly the most bytes. In windows-1256, each letter is two bytes once read. */
static struct request largest_import(struct account account)
{
    GString *sheet = g_string_new("account_number,name,serial,initial_reading,opening_balance\n");
    const char *name = repeated("\xc7", 130);
    for (int row = 0; row < 100000; row++)
        g_string_append_printf(sheet, "%d,%s %d,M%d,0,5\n", row, name, row, row);
    return (struct request){account.station->manager,
                            "/v1/imports/subscribers?encoding=windows-1256",
                            .body = keep(g_string_free(sheet, FALSE), g_free)};
}

static void everything_at_once_fits_in_memory(void **state G_GNUC_UNUSED)
{
    struct scene *scene = new_scene("");
    struct request import = largest_import(scene->greedy);
    struct request braces = {
        scene->greedy.station->collector, "/v1/sync",
        .body = text("{\"operations\":[{\"body\":[{}%s]}]}", repeated(",{}", 340000))};
    hold_station(scene->greedy.station);
    leave_answers_unread(scene);
    repeat_in(scene, import, 1);
    assert_problem(ask_in(scene, import), 503, "OVERLOADED");
    assert_problem(result_of(ask_in(scene, braces), 0), 400, "JSON_MALFORMED");
    park_heavy_uploads(scene);
    eventually(figure(scene, "operations_pending") > UPLOAD_ITEMS); /* the import is under way */

    assert_neighbour_is_served(scene);
}

static int64_t blocked_reads(void)
{
    return sql_number("SELECT count(*) FROM pg_stat_activity"
                      " WHERE application_name = 'sanad-ingress' AND wait_event_type = 'Lock'");
}

static void slow_reads_leave_a_connection_for_others(void **state G_GNUC_UNUSED)
{
    struct scene *scene = new_scene("");
    PGconn *table = hold("LOCK subscribers");
    struct flight *reads = repeat_in(scene, read_of(scene->greedy, "/v1/changes"), 300);
    eventually(blocked_reads() >= 3);

    assert_status(ask_in(scene, read_of(scene->neighbour, "/v1/me")), 200);
    assert_status(ask_in(scene, read_of(scene->neighbour, text("/v1/operations/%s", new_key()))),
                  200);
    assert_problem(ask_in(scene, prepare(NULL, text("/v1/provider-notices/%s", new_key()), "{}")),
                   404, "ROUTE_NOT_FOUND");
    assert_int_equal(blocked_reads(), 3);

    let_go(table);
    land(reads);
}

static void slow_reports_and_sheets_leave_a_thread_for_others(void **state G_GNUC_UNUSED)
{
    struct scene *scene = new_scene("");
    PGconn *table = hold("LOCK subscribers");
    struct flight *sheet = repeat_in(scene, sheet_of(scene->greedy, "account_number,name\n1,A"), 1);
    struct flight *reports = repeat_in(scene, read_of(scene->greedy, "/v1/reports/debtors"), 200);
    eventually(blocked_reads() >= 2);

    assert_status(ask_in(scene, read_of(scene->neighbour, "/v1/members?format=csv")), 200);
    assert_int_equal(blocked_reads(), 2);

    let_go(table);
    assert_status(land(sheet), 200);
    const struct answer *answers = land(reports);
    assert_int_equal(count_status(answers, 200, 200), 63);
    assert_int_equal(count_status(answers, 200, 503), 137);
}

static void one_accounts_notices_leave_room_for_anothers(void **state G_GNUC_UNUSED)
{
    struct scene *scene = new_scene("");
    struct request notice = prepare(NULL, text("/v1/provider-notices/%s", new_key()), "{}");
    PGconn *table = hold("LOCK provider_accounts");
    notice.server = scene->ingress->url;
    struct flight *flood = launch_all(copies_of(notice, 300), 300, 300);
    eventually(figure(scene, "http_responses_total") >= 300 - 256);

    struct raw *other = raw_connect(scene->ingress->port);
    raw_send(other,
             "POST /v1/provider-notices/%s HTTP/1.1\r\nHost: sanad\r\n"
             "Content-Length: 2\r\n\r\n{}",
             new_key());
    assert_status(ask_in(scene, read_of(scene->neighbour, "/v1/me")), 200);

    let_go(table);
    assert_problem(raw_answer(other), 404, "ROUTE_NOT_FOUND");
    assert_int_equal(count_status(land(flood), 300, 503), 300 - 256);
}

static void resends_of_what_kafka_has_are_not_produced_again(void **state G_GNUC_UNUSED)
{
    struct scene *scene = new_scene("");
    struct request upload = vouchers_of(scene->greedy);
    PGconn *lock = hold_station(scene->greedy.station);
    for (int resend = 0; resend < 85; resend++)
        assert_problem(result_of(ask_in(scene, with_header(upload, "Prefer: wait=0")), 0), 409,
                       "OPERATION_IN_PROGRESS");

    /* One, and then at most these few in two minutes, in case a reply was lost. */
    assert_in_range(figure(scene, "records_produced_total"), 1, 7);
    let_go(lock);
    assert_all_applied(ask_in(scene, upload));
}

static void a_resend_mends_a_lost_reply(void **state G_GNUC_UNUSED)
{
    struct scene *scene = new_scene("");
    struct request voucher = sent_to(voucher_of(scene->greedy), scene->ingress->url);
    eventually(lag_of("payment") == 0);
    stop("payment");
    enqueue(voucher);
    discard_commands("payment");
    start("payment");
    const struct answer *first = assert_applied(ask_until_settled(sent_to(voucher, NULL)));

    assert_field(ask_in(scene, read_of(scene->greedy, text("/v1/operations/%s", voucher.key))),
                 "state", "applied");
    assert_replay_of(ask_until_settled(with_header(voucher, "Prefer: wait=1")), first);
}

STORIES(STORY(copies_of_a_waiting_upload_take_no_more_room),
        STORY(a_held_station_gets_half_of_the_pending_room),
        STORY(single_writes_leave_connections_for_others),
        STORY(parked_bodies_leave_memory_for_others),
        STORY(small_bodies_count_for_what_they_become),
        STORY(unread_answers_cost_no_other_station_its_own),
        STORY(everything_at_once_fits_in_memory), STORY(slow_reads_leave_a_connection_for_others),
        STORY(slow_reports_and_sheets_leave_a_thread_for_others),
        STORY(one_accounts_notices_leave_room_for_anothers),
        STORY(resends_of_what_kafka_has_are_not_produced_again), STORY(a_resend_mends_a_lost_reply))
