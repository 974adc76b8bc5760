/* The ingress as an HTTP server: framing, and limits of size, time and number. */
#include "support/harness.h"

static const char body[] = "{\"name\":\"Ali\"}";
static const char probe[] = "GET /v1/nowhere HTTP/1.1\r\nHost: sanad\r\n\r\n";

static struct request new_subscriber(const struct station *station)
{
    return prepare(station->collector, "/v1/subscribers", "%s", body);
}

static void assert_hangs_up(struct raw *raw)
{
    assert_status(raw_answer(raw), 0);
}

static void assert_serves(struct raw *raw)
{
    raw_send(raw, "%s", probe);
    assert_in_range(raw_answer(raw)->status, 401, 404);
}

static void one_connection_carries_chunked_and_pipelined_requests(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    struct request first = new_subscriber(station);
    struct request second = new_subscriber(station);
    struct raw *raw = raw_connect(api_port());

    raw_send(raw,
             "%sTransfer-Encoding: "
             "chunked\r\n\r\n4\r\n%.4s\r\na\r\n%s\r\n0\r\n\r\n%sContent-Length: 14\r\n\r\n%s",
             raw_head(first), body, body + 4, raw_head(second), body);

    assert_field(assert_applied(raw_answer(raw)), "id", first.key);
    assert_field(assert_applied(raw_answer(raw)), "id", second.key);
}

static void a_client_that_expects_100_continue_gets_it(void **state G_GNUC_UNUSED)
{
    struct raw *raw = raw_connect(api_port());

    raw_send(raw, "%sExpect: 100-continue\r\nContent-Length: 14\r\n\r\n",
             raw_head(new_subscriber(new_station())));
    assert_status(raw_answer(raw), 100);
    raw_send(raw, "%s", body);

    assert_applied(raw_answer(raw));
}

static void ambiguous_framing_is_refused_and_ends_the_connection(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *sized = text("Content-Length: 14\r\n\r\n%s", body);
    const char *chunks = text("\r\ne\r\n%s\r\n0\r\n\r\n", body);
    const char *endings[] = {
        text("Content-Length: 14\r\n%s", sized),
        text("Content-Length: 14\r\nContent-Length: 0\r\n\r\n%s", body),
        text("Content-Length: -1\r\n\r\n%s", body),
        text("Content-Length : 14\r\n\r\n%s", body),
        text("Content-Length: 14\r\nTransfer-Encoding: chunked\r\n%s", chunks),
        text("Transfer-Encoding: gzip, chunked\r\n%s", chunks),
        text("Transfer-Encoding: identity\r\n%s", sized),
        text("Host: another\r\n%s", sized),
        text("Authorization: Bearer %s\r\n%s", station->manager->token, sized),
        text("Idempotency-Key: %s\r\n%s", new_key(), sized),
        text("No colon\r\n%s", sized),
        text("Padding: %s\r\n%s", repeated("x", 17000), sized),
        text("Content-Length: +14\r\n\r\n%s", body),
    };

    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        struct raw *raw = raw_connect(api_port());
        raw_send(raw, "%s%s%s", raw_head(new_subscriber(station)), endings[i], probe);
        assert_field(assert_status(raw_answer(raw), 400), "action", "stop");
        assert_hangs_up(raw);
    }
    /* evhttp does not tell a chunk size that is no number from one that is too large. */
    struct raw *raw = raw_connect(api_port());
    raw_send(raw, "%sTransfer-Encoding: chunked\r\n\r\nzz\r\n%s\r\n0\r\n\r\n%s",
             raw_head(new_subscriber(station)), body, probe);
    assert_problem(raw_answer(raw), 413, "BODY_TOO_LARGE");
    assert_hangs_up(raw);
    assert_int_equal(rows_in(station, "subscribers"), 0);
}

static void what_is_not_http_gets_a_problem_document(void **state G_GNUC_UNUSED)
{
    struct raw *raw = raw_connect(api_port());

    raw_send(raw, "good morning\r\n\r\n");

    assert_problem(raw_answer(raw), 400, "HTTP_MALFORMED");
    assert_hangs_up(raw);
}

static void the_body_of_a_head_is_not_taken_for_a_request(void **state G_GNUC_UNUSED)
{
    struct raw *raw = raw_connect(api_port());

    raw_send(raw, "HEAD /v1/subscribers HTTP/1.1\r\nHost: sanad\r\nContent-Length: %zu\r\n\r\n%s",
             strlen(probe), probe);

    assert_header(assert_status(raw_answer(raw), 501), "Content-Type", "application/problem+json");
    assert_hangs_up(raw);
}

static void an_oversized_body_is_refused_before_it_is_sent(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *announcements[] = {"Content-Length: 900000000\r\n\r\n",
                                   "Content-Length: 900000000\r\nExpect: 100-continue\r\n\r\n",
                                   "Transfer-Encoding: chunked\r\n\r\n35a4e900\r\n"};

    for (size_t i = 0; i < G_N_ELEMENTS(announcements); i++) {
        struct raw *raw = raw_connect(api_port());
        raw_send(raw, "%s%s", raw_head(new_subscriber(station)), announcements[i]);
        assert_problem(raw_answer(raw), 413, "BODY_TOO_LARGE");
        assert_hangs_up(raw);
    }
}

static void an_endless_chunk_size_is_cut_off(void **state G_GNUC_UNUSED)
{
    struct raw *raw = raw_connect(api_port());

    raw_send(raw, "%sTransfer-Encoding: chunked\r\n\r\n%s", raw_head(new_subscriber(new_station())),
             repeated("0", 4 << 20));

    assert_field(raw_answer(raw), "action", "stop");
    assert_hangs_up(raw);
}

static void slow_and_silent_clients_are_cut_off_but_waiting_ones_are_not(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct extra *ingress =
        start_extra("ingress", "SANAD_REQUEST_TIMEOUT_S=1 SANAD_IDLE_TIMEOUT_S=1");
    PGconn *busy = hold_station(station);
    struct flight *waiting =
        launch(sent_to(with_header(new_subscriber(station), "Prefer: wait=30"), ingress->url));
    await_blocked("sanad-billing", busy);

    struct raw *silent = raw_connect(ingress->port);
    struct raw *slow = raw_connect(ingress->port);
    raw_send(slow, "%sContent-Length: 10000\r\n\r\n", raw_head(new_subscriber(station)));
    eventually((raw_send(slow, " "), raw_stirs(slow, 100)));

    assert_problem(raw_answer(slow), 408, "REQUEST_TIMEOUT");
    assert_hangs_up(slow);
    assert_hangs_up(silent);
    let_go(busy);
    assert_applied(land(waiting));
}

static void at_the_limit_the_longest_idle_connection_makes_way(void **state G_GNUC_UNUSED)
{
    const struct extra *ingress = start_extra("ingress", "SANAD_MAX_CONNECTIONS=2");
    struct raw *first = raw_connect(ingress->port);
    struct raw *second = raw_connect(ingress->port);
    assert_serves(second);
    assert_serves(first);

    assert_applied(ask_until_settled(sent_to(new_subscriber(new_station()), ingress->url)));

    assert_hangs_up(second);
    assert_serves(first);
}

static void at_the_limit_a_request_in_hand_keeps_its_connection(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct extra *ingress = start_extra("ingress", "SANAD_MAX_CONNECTIONS=1");
    struct request second = sent_to(new_subscriber(station), ingress->url);
    PGconn *busy = hold_station(station);
    struct flight *first = launch(sent_to(new_subscriber(station), ingress->url));
    await_blocked("sanad-billing", busy);

    assert_non_null(header(assert_problem(ask(second), 503, "OVERLOADED"), "Retry-After"));

    let_go(busy);
    assert_applied(land(first));
    assert_applied(ask_until_settled(second));
}

static void operations_beyond_the_limit_are_told_to_retry(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct extra *ingress = start_extra("ingress", "SANAD_MAX_PENDING=1");
    struct request second = sent_to(new_subscriber(station), ingress->url);
    PGconn *busy = hold_station(station);
    struct flight *first = launch(sent_to(new_subscriber(station), ingress->url));
    await_blocked("sanad-billing", busy);

    assert_problem(ask(second), 503, "OVERLOADED");

    let_go(busy);
    assert_applied(land(first));
    assert_false(is_replay(assert_applied(ask(second))));
}

STORIES(STORY(one_connection_carries_chunked_and_pipelined_requests),
        STORY(a_client_that_expects_100_continue_gets_it),
        STORY(ambiguous_framing_is_refused_and_ends_the_connection),
        STORY(what_is_not_http_gets_a_problem_document),
        STORY(the_body_of_a_head_is_not_taken_for_a_request),
        STORY(an_oversized_body_is_refused_before_it_is_sent),
        STORY(an_endless_chunk_size_is_cut_off),
        STORY(slow_and_silent_clients_are_cut_off_but_waiting_ones_are_not),
        STORY(at_the_limit_the_longest_idle_connection_makes_way),
        STORY(at_the_limit_a_request_in_hand_keeps_its_connection),
        STORY(operations_beyond_the_limit_are_told_to_retry))
