#include "load.h"

#include "support/harness.h"
#include "support/receiver.h"
#include "support/seed.h"

enum {
    SUBSCRIBERS = 200,
    UPLOADS = 3,
    UPLOAD_ITEMS = 100,
    SINGLE_PAYMENTS = 20,
    CONNECTIONS = 8,
    ROUNDS_BETWEEN_REPORTS = 20
};

struct load {
    GStringChunk *texts;
    GRand *random;
    struct member manager, collector;
    struct station station;
    const char *subscribers[SUBSCRIBERS], *meters[SUBSCRIBERS];
    int round;
};

/* Requests to send at once, each with the status that it must get. */
struct volley {
    struct request requests[64];
    int statuses[64];
    size_t count;
};

static const char *lasting(struct load *load, const char *words)
{
    return g_string_chunk_insert(load->texts, words);
}

struct load *load_new(void)
{
    const struct station *station = new_station();
    struct load *load = g_new0(struct load, 1);
    load->texts = g_string_chunk_new(4096);
    load->random = g_rand_new_with_seed(test_seed());
    load->manager.token = lasting(load, station->manager->token);
    load->collector.token = lasting(load, station->collector->token);
    load->station = (struct station){lasting(load, station->id), station->number, &load->manager,
                                     &load->collector};
    given_tariff(station, 10);
    for (size_t i = 0; i < SUBSCRIBERS; i++) {
        load->subscribers[i] = lasting(load, given_subscriber(station, 100000000));
        load->meters[i] = lasting(load, given_meter(station, load->subscribers[i]));
    }
    assert_applied(post(station->manager, "/v1/provider-accounts",
                        "{'provider':'stripe','secret_key':'sk_test','deadline_seconds':1}"));
    assert_applied(post(station->manager, "/v1/webhooks",
                        "{'url':'%s','event_types':'invoice.issued','signing_secret':'whsec_%s'}",
                        receiver_url("/soak"), repeated("c29h", 8)));
    return load;
}

void load_finish(struct load *load)
{
    assert_books_sound(&load->station);
    g_rand_free(load->random);
    g_string_chunk_free(load->texts);
    g_free(load);
}

static const char *anyone(struct load *load)
{
    return load->subscribers[g_rand_int_range(load->random, 0, SUBSCRIBERS)];
}

static void add(struct volley *volley, int status, struct request request)
{
    assert_true(volley->count < G_N_ELEMENTS(volley->requests));
    volley->statuses[volley->count] = status;
    volley->requests[volley->count++] = request;
}

static void add_read(struct volley *volley, const struct load *load, const char *path)
{
    add(volley, 200, (struct request){.as = &load->manager, .path = path});
}

static void add_writes(struct volley *volley, struct load *load)
{
    const struct station *station = &load->station;
    size_t turn = (size_t)load->round % SUBSCRIBERS;
    for (size_t i = 0; i < SINGLE_PAYMENTS; i++)
        add(volley, 201, cash_from(station, anyone(load), 1));
    add(volley, 201, volley->requests[volley->count - 1]); /* a retry that may overtake its first */
    add(volley, 201, reading_of(station, load->meters[turn], load->round));
    add(volley, 201, prepare(station->collector, "/v1/subscribers", "{'name':'Huda'}"));
    add(volley, 201, /* nothing listens at the provider's address, so it soon fails */
        prepare(station->collector, "/v1/provider-payments",
                "{'subscriber_id':'%s','amount':5,'provider':'stripe','payment_method':'pm_1'}",
                load->subscribers[turn]));
    add(volley, 409, cash_from(station, anyone(load), 2000000000));
    add(volley, 404, cash_from(station, new_key(), 1));
}

static void add_uploads(struct volley *volley, struct load *load)
{
    for (size_t upload = 0; upload < UPLOADS; upload++) {
        struct request vouchers[UPLOAD_ITEMS];
        for (size_t i = 0; i < UPLOAD_ITEMS; i++)
            vouchers[i] = cash_from(&load->station, anyone(load), 1);
        add(volley, 200, upload_of(&load->collector, vouchers, UPLOAD_ITEMS));
    }
}

static void add_bad_requests(struct volley *volley, struct load *load)
{
    struct member *stranger = keep_new(struct member, 1);
    stranger->token = new_key();
    add(volley, 401, prepare(stranger, "/v1/payments", "{}"));
    add(volley, 400, prepare(&load->collector, "/v1/payments", "{'amount':"));
    add(volley, 422, prepare(&load->collector, "/v1/payments", "{'amount':'1,500'}"));
    add(volley, 413, prepare(&load->collector, "/v1/payments", "%s", repeated(" ", 70000)));
    add(volley, 404, prepare(&load->collector, text("/v1/provider-notices/%s", new_key()), "{}"));
    add(volley, 403, (struct request){.as = &load->collector, .path = "/v1/review"});
}

static void add_reads(struct volley *volley, struct load *load)
{
    for (size_t i = 0; i < 5; i++)
        add_read(volley, load, text("/v1/subscribers/%s", anyone(load)));
    add_read(volley, load, text("/v1/subscribers/%s/ledger?limit=20", anyone(load)));
    add_read(volley, load, text("/v1/operations/%s", anyone(load)));
    add_read(volley, load, "/v1/payments?limit=20");
    add_read(volley, load, "/v1/changes?limit=5");
    add_read(volley, load, "/console/");
    if (load->round % ROUNDS_BETWEEN_REPORTS != 0)
        return;
    add_read(volley, load, "/v1/reports/debtors?format=csv");
    add_read(volley, load, "/v1/subscribers?q=ali");
    add(volley, 200,
        (struct request){.as = &load->manager,
                         .path = "/v1/imports/subscribers",
                         .body = text("Account,Name\nS%d,Salem %d\n", load->round, load->round)});
}

/* One client is not HTTP, one gives up in mid-request, and one leaves before its answer. */
static void misbehave(struct load *load)
{
    struct raw *garbled = raw_connect(api_port());
    raw_send(garbled, "good morning\r\n\r\n");
    assert_status(raw_answer(garbled), 400);

    struct request voucher = cash_from(&load->station, anyone(load), 1);
    const char *head =
        text("%sContent-Length: %zu\r\n\r\n", raw_head(voucher), strlen(voucher.body));
    raw_send(raw_connect(api_port()), "%s{", head);
    struct raw *hasty = raw_connect(api_port());
    raw_send(hasty, "%s%s", head, voucher.body);
    raw_close(hasty);
}

static size_t new_outcomes_in(const struct answer *answer)
{
    size_t count = json_array_size(json_at(answer->json, "results"));
    for (size_t i = 0; i < count; i++)
        assert_applied(result_of(answer, i));
    return count + (answer->status == 201 && !is_replay(answer));
}

void load_round(struct load *load, struct tally *tally)
{
    struct receiver *receiver = new_receiver();
    struct volley volley = {0};
    load->round++;
    add_writes(&volley, load);
    add_uploads(&volley, load);
    add_bad_requests(&volley, load);
    add_reads(&volley, load);
    misbehave(load);

    const struct answer *answers = ask_all(volley.requests, volley.count, CONNECTIONS);
    for (size_t i = 0; i < volley.count; i++)
        tally->outcomes += new_outcomes_in(assert_status(&answers[i], volley.statuses[i]));
    tally->requests += volley.count;
    eventually(count_received(receiver, "/soak") > 0);
}
