/* A request that can never succeed gets a 4xx that names the cause, and leaves its key free. */
#include "support/harness.h"

struct mistake {
    const char *body;
    int status;
    const char *code;
    const char *named; /* in the detail */
};

/* With the station locked, only an answer that needs no worker can come. */
static void assert_each_turned_away(const struct station *station, struct request good,
                                    const struct mistake *mistakes, size_t count)
{
    PGconn *lock = hold_station(station);
    for (size_t i = 0; i < count; i++) {
        struct request bad = good;
        bad.body = json("%s", mistakes[i].body);
        const struct answer *answer =
            assert_problem(ask(bad), mistakes[i].status, mistakes[i].code);
        assert_contains(field(answer, "detail"), mistakes[i].named);
    }
    let_go(lock);
    assert_false(is_replay(assert_applied(ask(good))));
    assert_int_equal(rows_in(station, "refusals"), 0);
}

static void a_bad_body_is_named(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct mistake mistakes[] = {
        {"", 400, "JSON_MALFORMED", "JSON"},
        {"{'name':'Ali'", 400, "JSON_MALFORMED", "JSON"},
        {"{'name':'Ali'} and more", 400, "JSON_MALFORMED", "JSON"},
        {"{'name':NaN}", 400, "JSON_MALFORMED", "JSON"},
        {"{'name':'\\ud800'}", 400, "JSON_MALFORMED", "JSON"},
        {repeated("[", 5000), 400, "JSON_MALFORMED", "JSON"},
        {"{'name':'\xff\xfe'}", 400, "JSON_INVALID_UTF8", "UTF-8"},
        {"{'name':'\xc0\xaf'}", 400, "JSON_INVALID_UTF8", "UTF-8"},
        {"{'name':'Ali','name':'Huda'}", 400, "JSON_DUPLICATE_KEY", "name"},
        {"{'name':'A\\u0000li'}", 422, "FIELD_CONTROL_CHARACTER", "U+0000"},
        {"{'name':'Ali','nickname':'A'}", 422, "FIELD_UNKNOWN", "nickname"},
        {text("{'name':'Ali','%s':1}", repeated("ع", 300)), 422, "FIELD_UNKNOWN", "عع"},
        {"['Ali']", 422, "FIELD_WRONG_TYPE", "object"},
        {"{}", 422, "FIELD_MISSING", "name"},
        {"{'name':7}", 422, "FIELD_WRONG_TYPE", "name"},
        {"{'name':''}", 422, "FIELD_EMPTY", "name"},
        {text("{'name':'%s'}", repeated("a", 5000)), 422, "FIELD_TOO_LONG", "name"},
        {"{'name':'Ali','occurred_at':'2024-02-30T10:00:00Z'}", 422, "FIELD_NOT_A_TIME",
         "occurred_at"},
        {text("{'name':'Ali'%s}", repeated(" ", 4 << 20)), 413, "BODY_TOO_LARGE", "bytes"},
    };

    assert_each_turned_away(station, prepare(station->manager, "/v1/subscribers", "{'name':'Ali'}"),
                            mistakes, G_N_ELEMENTS(mistakes));
}

static void a_bad_amount_is_named(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    struct mistake mistakes[] = {
        {"-5", 422, "FIELD_NOT_POSITIVE", "amount"},
        {"'-0.01'", 422, "FIELD_NOT_POSITIVE", "amount"},
        {"0", 422, "FIELD_NOT_POSITIVE", "amount"},
        {"'92233720368547758.08'", 422, "FIELD_TOO_LARGE", "amount"},
        {text("'%s'", repeated("9", 40)), 422, "FIELD_TOO_LARGE", "amount"},
        {"1e30", 422, "FIELD_TOO_LARGE", "amount"},
        {"100000000000000000000", 422, "FIELD_TOO_LARGE", "amount"},
        {"1e999", 400, "JSON_MALFORMED", "overflow"},
        {"0.30000000000000004", 422, "FIELD_INEXACT_NUMBER", "amount"},
        {"'10.005'", 422, "FIELD_TOO_PRECISE", "amount"},
        {"'1,500'", 422, "FIELD_AMBIGUOUS_NUMBER", "amount"},
        {"'ten'", 422, "FIELD_NOT_A_NUMBER", "amount"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++)
        mistakes[i].body =
            text("{'subscriber_id':'%s','method':'cash','amount':%s}", ali, mistakes[i].body);

    assert_each_turned_away(station, cash_from(station, ali, 400), mistakes,
                            G_N_ELEMENTS(mistakes));
    assert_balance(station, ali, "600.00");
}

static void a_write_needs_a_uuid_for_a_key(void **state G_GNUC_UNUSED)
{
    struct request request = prepare(new_station()->collector, "/v1/subscribers", "{'name':'Ali'}");
    const char *invalid[] = {"42", "00000000-0000-0000-0000-000000000000", text("%s0", request.key),
                             text("\"%s", request.key), text("%.35sg", request.key)};

    assert_problem(ask(with_key(request, NULL)), 400, "IDEMPOTENCY_KEY_MISSING");
    for (size_t i = 0; i < G_N_ELEMENTS(invalid); i++)
        assert_problem(ask(with_key(request, invalid[i])), 400, "IDEMPOTENCY_KEY_INVALID");

    const struct answer *any_version =
        ask(with_key(request, "\"FFFFFFFF-FFFF-FFFF-FFFF-FFFFFFFFFFFF\""));
    assert_field(assert_applied(any_version), "id", "ffffffff-ffff-ffff-ffff-ffffffffffff");
}

static void a_request_needs_a_known_token(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *token = station->collector->token;
    struct request anonymous = prepare(NULL, "/v1/subscribers", "{'name':'Ali'}");
    const char *credentials[] = {"Bearer", text("Bearer %sx", token), text("Basic %s", token),
                                 token};

    assert_contains(
        header(assert_problem(ask(anonymous), 401, "UNAUTHENTICATED"), "WWW-Authenticate"),
        "Bearer");
    assert_problem(get(NULL, "/v1/operations/%s", anonymous.key), 401, "UNAUTHENTICATED");
    for (size_t i = 0; i < G_N_ELEMENTS(credentials); i++)
        assert_problem(ask(with_header(anonymous, text("Authorization: %s", credentials[i]))), 401,
                       "UNAUTHENTICATED");

    assert_applied(ask(with_header(anonymous, text("authorization: bearer %s", token))));
    assert_problem(ask(anonymous), 401,
                   "UNAUTHENTICATED"); /* nor does the cache answer strangers */
}

static void a_wrong_route_method_or_encoding_is_named(void **state G_GNUC_UNUSED)
{
    const struct member *manager = new_station()->manager;
    struct request request = prepare(manager, "/v1/subscribers", "{'name':'Ali'}");

    assert_problem(get(manager, "/v1/nowhere"), 404, "ROUTE_NOT_FOUND");
    assert_problem(get(manager, "/metrics"), 404, "ROUTE_NOT_FOUND");
    assert_problem(post(manager, "/v1/payments/12/reverse", "{'reason':'typo'}"), 404,
                   "ROUTE_NOT_FOUND");
    assert_header(assert_problem(get(manager, "/v1/sync"), 405, "METHOD_NOT_ALLOWED"), "Allow",
                  "POST");
    assert_header(
        assert_problem(post(manager, "/v1/reports/summary", "{}"), 405, "METHOD_NOT_ALLOWED"),
        "Allow", "GET");
    assert_problem(ask(with_header(request, "Content-Encoding: gzip")), 415,
                   "ENCODING_UNSUPPORTED");
    request.method = "BREW";
    assert_problem(ask(request), 501, "METHOD_NOT_IMPLEMENTED");
}

static const char *detail_for(struct request request, const char *languages)
{
    return field(ask(with_header(request, text("Accept-Language: %s", languages))), "detail");
}

static void details_come_in_arabic_or_english(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    struct request nameless = prepare(station->collector, "/v1/subscribers", "{}");
    const char *english = "name is required.";
    const char *arabic = "الحقل name مطلوب.";

    assert_field(ask(nameless), "detail", english);
    assert_string_equal(detail_for(nameless, "ar"), arabic);
    assert_string_equal(detail_for(nameless, "ar-YE,en;q=0.8"), arabic);
    assert_string_equal(detail_for(nameless, "fr, en;q=0.2, AR;q=0.5"), arabic);
    assert_string_equal(detail_for(nameless, "en-GB, ar;q=0.9"), english);
    assert_string_equal(detail_for(nameless, "ar;q=0"), english);
    assert_string_equal(detail_for(nameless, "arn"), english);
}

static void a_stored_refusal_is_replayed_in_the_readers_language(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    struct request overpayment = cash_from(station, given_subscriber(station, 100), 400);

    assert_string_equal(detail_for(overpayment, "ar"), "المبلغ أكبر مما على المشترك.");
    assert_string_equal(detail_for(overpayment, "en"),
                        "The amount is more than the subscriber owes.");
}

STORIES(STORY(a_bad_body_is_named), STORY(a_bad_amount_is_named),
        STORY(a_write_needs_a_uuid_for_a_key), STORY(a_request_needs_a_known_token),
        STORY(a_wrong_route_method_or_encoding_is_named), STORY(details_come_in_arabic_or_english),
        STORY(a_stored_refusal_is_replayed_in_the_readers_language))
