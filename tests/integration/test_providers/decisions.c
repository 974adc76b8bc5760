/* Unknown outcomes that last, what managers decide, and what is refused or kept secret. */
#include "sale.h"

#include "base/text.h"

static void an_overdue_unknown_reaches_review_and_never_fails(void **state G_GNUC_UNUSED)
{
    struct sale *sale = unknown_sale(new_sale(MOMO, ",'max_unknown_seconds':1"));
    const struct answer *status = await_field(sale, "unknown.owner", "manager");
    assert_field(status, "action", "query");
    assert_field(status, "unknown.last_evidence.step", "query");
    assert_true(strcmp(field(status, "unknown.next_query_at"), field(status, "unknown.decide_by")) >
                0);
    assert_string_equal(review_of(sale->station), "PROVIDER_OUTCOME_OVERDUE");
    assert_problem(post(sale->station->manager, text("/v1/review/%s/resolve", attempt_of(sale)),
                        "{'decision':'dismiss','reason':'Too old'}"),
                   409, "REVIEW_AWAITS_DECISION");
    int64_t queries = findings_of(sale, "rejected");
    eventually(findings_of(sale, "rejected") >= queries + 3 || (hasten(sale), false));
    assert_unposted(sale, "outcome_unknown");

    payer_heal(sale->payer);
    eventually(!has_calls_to_come(sale->station) || (hasten(sale), false));
    assert_ends(sale, "succeeded", 1, 0);
    assert_field(get(sale->station->manager, "/v1/review/%s", attempt_of(sale)), "resolution",
                 "settled");
}

static void an_id_that_the_server_made_is_no_clients_key(void **state G_GNUC_UNUSED)
{
    struct sale *sale = unknown_sale(new_sale(MOMO, ",'max_unknown_seconds':1"));
    await_field(sale, "unknown.owner", "manager");
    const char *item = field(get(sale->station->manager, "/v1/review"), "items.0.id");

    for (int amount = 100; amount <= 5000; amount += 4900) /* one would pass, and one be refused */
        assert_problem(ask(with_key(cash_from(sale->station, sale->subscriber, amount), item)), 409,
                       "IDEMPOTENCY_KEY_REUSED");

    assert_field(get(sale->station->manager, "/v1/operations/%s", item), "state", "pending");
    sql_unguarded("DELETE FROM receipts WHERE id = '%s'", item); /* as an older worker leaves it */
    assert_problem(ask(with_key(cash_from(sale->station, sale->subscriber, 6000), item)), 409,
                   "IDEMPOTENCY_KEY_REUSED");
    assert_string_equal(review_of(sale->station), "PROVIDER_OUTCOME_OVERDUE");
    payer_heal(sale->payer);
    eventually(!has_calls_to_come(sale->station) || (hasten(sale), false));
    assert_ends(sale, "succeeded", 1, 0);
}

static void
an_unreserved_attempt_whose_id_was_taken_still_reaches_review(void **state G_GNUC_UNUSED)
{
    struct sale *sale = unknown_sale(new_sale(MOMO, ""));
    sql_unguarded("DELETE FROM receipts WHERE id = '%s'", attempt_of(sale)); /* as in 0.1.0 */
    assert_problem(
        ask(with_key(cash_from(sale->station, sale->subscriber, 5000), attempt_of(sale))), 409,
        "PAYMENT_EXCEEDS_BALANCE");

    PGconn *lock = hold_station(sale->station); /* the passing of a day */
    sql_in(lock,
           "UPDATE provider_attempts SET escalate_at = now(), next_call_at = now() WHERE id = "
           "'%s'; COMMIT",
           attempt_of(sale));
    await_field(sale, "unknown.owner", "manager");

    assert_string_equal(review_of(sale->station),
                        "PAYMENT_EXCEEDS_BALANCE PROVIDER_OUTCOME_OVERDUE");
    assert_applied(post(sale->station->manager, text("/v1/review/%s/resolve", attempt_of(sale)),
                        "{'decision':'dismiss','reason':'Mistyped'}"));
}

static struct id id_from(const char *uuid)
{
    struct id id = NO_ID;
    assert_true(id_parse(uuid, strlen(uuid), &id));
    return id;
}

static void the_server_passes_over_an_id_that_a_client_took_first(void **state G_GNUC_UNUSED)
{
    struct sale *sale = new_sale(MOMO, ",'max_unknown_seconds':1");
    const struct id seed[] = {id_from(sale->station->id), id_from(sale->request.key),
                              text_digest("account", "mtn_momo")};
    struct id foreseen = id_as_version_4(id_digest(seed, sizeof seed));
    assert_problem(ask(with_key(cash_from(sale->station, sale->subscriber, 5000),
                                text("%s", id_text(foreseen).text))),
                   409, "PAYMENT_EXCEEDS_BALANCE");

    await_field(unknown_sale(sale), "unknown.owner", "manager");

    assert_string_equal(attempt_of(sale),
                        id_text(id_as_version_4(id_digest(&foreseen, sizeof foreseen))).text);
    assert_string_equal(review_of(sale->station),
                        "PAYMENT_EXCEEDS_BALANCE PROVIDER_OUTCOME_OVERDUE");
}

static void a_second_payment_is_refused_while_one_is_unknown(void **state G_GNUC_UNUSED)
{
    struct sale *sale = unknown_sale(new_sale(STRIPE, ""));
    assert_field(status_of(sale), "unknown.owner", "sanad");
    struct sale elsewhere = *sale;
    elsewhere.fake = MOMO;
    const struct answer *refused =
        assert_problem(ask(with_header(request_for(&elsewhere, ""), "Accept-Language: en")), 409,
                       "PROVIDER_PAYMENT_UNRESOLVED");
    assert_contains(field(refused, "detail"), "Do not pay again");
    assert_field(get(sale->station->collector, "/v1/provider-payments?state=outcome_unknown"),
                 "items.0.id", sale->id);

    payer_heal(sale->payer);
    assert_ends(sale, "succeeded", 1, 0);
}

static void of_racing_payments_one_is_taken(void **state G_GNUC_UNUSED)
{
    struct sale *sale = new_sale(MOMO, "");
    payer_decides(sale->payer, HESITATES);
    struct request requests[8];
    for (size_t i = 0; i < G_N_ELEMENTS(requests); i++)
        requests[i] = request_for(sale, "");
    assert_int_equal(count_status(ask_all(requests, 8, 8), 8, 201), 1);

    sale->id = sql("SELECT id FROM provider_payments WHERE station = %d", sale->station->number);
    payer_decides(sale->payer, PAYS);
    assert_ends(sale, "succeeded", 1, 0);
}

static void cash_is_taken_meanwhile_and_the_late_success_is_credit(void **state G_GNUC_UNUSED)
{
    struct sale *sale = unknown_sale(new_sale(MOMO, ""));
    assert_applied(ask(cash_from(sale->station, sale->subscriber, 1000)));

    payer_heal(sale->payer);
    await_state(sale, "succeeded");
    assert_int_equal(sale->payer->charges[MOMO], 1);
    assert_balance(sale->station, sale->subscriber, "-400.00");
}

static void a_success_outranks_a_managers_failure(void **state G_GNUC_UNUSED)
{
    for (enum fake fake = 0; fake < FAKES; fake++) {
        struct sale *sale = unknown_sale(new_sale(fake, ""));
        assert_field(assert_applied(decide(sale, "failed")), "state", "failed");
        assert_field(status_of(sale), "failure", "decided_by_manager");
        assert_unposted(sale, "failed");
        int64_t queries = findings_of(sale, "rejected");
        eventually(findings_of(sale, "rejected") > queries);

        payer_heal(sale->payer);
        assert_ends(sale, "succeeded", 1, 0);
        assert_problem(decide(sale, "failed"), 409, "PROVIDER_OUTCOME_NOT_UNKNOWN");
    }
}

static void a_managers_success_is_checked_with_the_provider(void **state G_GNUC_UNUSED)
{
    const struct shop *shop = new_shop("");
    struct sale *right = unknown_sale(sale_at(shop, MOMO));
    struct sale *wrong = sale_at(shop, MOMO);
    payer_decides(wrong->payer, DECLINES);
    unknown_sale(wrong);
    assert_applied(decide(right, "succeeded"));
    assert_applied(decide(wrong, "succeeded"));
    payer_heal(right->payer);
    payer_heal(wrong->payer);
    eventually(!has_calls_to_come(shop->station));

    assert_ends(right, "succeeded", 1, 0);
    assert_field(status_of(right), "provider_reference", reference_of(right->payer));
    assert_string_equal(review_of(shop->station), "PROVIDER_CHARGE_FAILED_LATE");
    assert_balance(shop->station, wrong->subscriber, "600.00");
    assert_problem(post(shop->station->manager, text("/v1/provider-payments/%s/decide", right->id),
                        "{'outcome':'refunded','deciding':'refund','reason':'A stale list'}"),
                   409, "PROVIDER_OUTCOME_NOT_UNKNOWN");
    assert_field(assert_applied(decide(wrong, "refunded")), "state", "refunded");
    assert_balance(shop->station, wrong->subscriber, "1000.00");
    assert_int_equal(wrong->payer->charges[MOMO] + wrong->payer->refunds, 0);
    assert_false(has_calls_to_come(shop->station));
}

static void a_refund_that_a_manager_wrongly_failed_is_reversed_once(void **state G_GNUC_UNUSED)
{
    struct sale *sale = paid_sale(MOMO, "");
    BEFALL(sale->payer, "submit", .cut = AFTER_COMMITTING);
    BEFALL(sale->payer, "query", .waits = true);
    assert_applied(refund(sale));
    eventually(sale->payer->waiting == 1);
    assert_problem(decide(sale, "succeeded"), 409, "PROVIDER_REFUND_UNRESOLVED");
    assert_applied(decide(sale, "failed"));
    assert_applied(refund(sale));
    await_state(sale, "refunded");
    payer_heal(sale->payer);

    eventually(g_str_has_suffix(review_of(sale->station), "PROVIDER_REFUNDED_TWICE"));
    assert_int_equal(sale->payer->refunds, 2);
    assert_balance(sale->station, sale->subscriber, "1000.00");
}

static void an_intent_that_a_manager_failed_is_cancelled(void **state G_GNUC_UNUSED)
{
    struct sale *sale = new_sale(STRIPE, "");
    BEFALL(sale->payer, "submit", .cut = AFTER_SENDING);
    BEFALL(sale->payer, "query", .waits = true);
    await_state(begin(sale), "outcome_unknown");
    assert_applied(decide(sale, "failed"));
    payer_heal(sale->payer);

    eventually(!has_calls_to_come(sale->station));
    assert_calls(sale, "prepare submit query cancel");
    assert_ends(sale, "failed", 0, 0);
}

static void another_amount_is_left_to_a_manager(void **state G_GNUC_UNUSED)
{
    for (enum fake fake = 0; fake < FAKES; fake++) {
        struct sale *sale = new_sale(fake, "");
        sale->payer->shortfall = 1;
        await_field(begin(sale), "unknown.owner", "manager");
        assert_string_equal(review_of(sale->station), "PROVIDER_AMOUNT_MISMATCH");
        assert_field(status_of(sale), "unknown.last_evidence.detail", "took 399 YER");
        assert_unposted(sale, "outcome_unknown");

        assert_applied(decide(sale, "failed"));
        eventually(!has_calls_to_come(sale->station));
        assert_unposted(sale, "failed");
    }
}

static void a_transfer_also_entered_by_hand_is_flagged(void **state G_GNUC_UNUSED)
{
    struct sale *sale = unknown_sale(new_sale(MOMO, ""));
    assert_applied(post(sale->station->collector, "/v1/payments",
                        "{'subscriber_id':'%s','amount':400,'method':'transfer',"
                        "'provider':'mtn_momo','provider_reference':'%s'}",
                        sale->subscriber, reference_of(sale->payer)));
    payer_heal(sale->payer);

    await_state(sale, "succeeded");
    assert_int_equal(sale->payer->charges[MOMO], 1);
    assert_string_equal(review_of(sale->station), "PROVIDER_PAYMENT_ALSO_BY_HAND");
}

static void
a_reference_learnt_after_a_decision_cannot_be_entered_by_hand(void **state G_GNUC_UNUSED)
{
    struct sale *sale = unknown_sale(new_sale(MOMO, ""));
    assert_applied(decide(sale, "succeeded"));
    payer_heal(sale->payer);
    await_field(sale, "provider_reference", reference_of(sale->payer));

    assert_problem(
        post(sale->station->collector, "/v1/payments",
             "{'subscriber_id':'%s','amount':400,'method':'transfer','allow_credit':true,"
             "'provider':'MTN MoMo','provider_reference':'%s'}",
             sale->subscriber, reference_of(sale->payer)),
        409, "PAYMENT_REFERENCE_DUPLICATE");
    assert_int_equal(sale->payer->charges[MOMO], 1);
}

static void what_cannot_be_charged_is_refused_before_any_call(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *fields;
        int status;
        const char *code;
    } cases[] = {
        {"'amount':1,'provider':'paypal'", 422, "FIELD_NOT_A_CHOICE"},
        {"'amount':1,'provider':'stripe'", 422, "FIELD_MISSING"},
        {"'amount':1,'provider':'stripe','payment_method':'a&b'", 422, "FIELD_NOT_AN_IDENTIFIER"},
        {"'amount':1,'provider':'mtn_momo','payer_phone':'0771234567'", 422,
         "PHONE_NOT_INTERNATIONAL"},
        {"'amount':1,'provider':'mtn_momo','payer_phone':'+256771234567'", 422,
         "PROVIDER_NOT_SET_UP"},
        {"'amount':1001,'provider':'stripe','payment_method':'pm_1'", 409,
         "PAYMENT_EXCEEDS_BALANCE"},
        {"'amount':1000000,'provider':'stripe','payment_method':'pm_1'", 422,
         "PROVIDER_AMOUNT_UNSUPPORTED"},
    };
    struct sale *sale = new_sale(STRIPE, "");
    const struct station *station = sale->station;
    change_account(sale->shop, MOMO, ",'availability':'disabled'");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_problem(post(station->collector, "/v1/provider-payments",
                            "{'subscriber_id':'%s',%s}", sale->subscriber, cases[i].fields),
                       cases[i].status, cases[i].code);
    assert_problem(post(station->manager, "/v1/provider-accounts",
                        "{'provider':'stripe','secret_key':'sk_test\\r\\nHost: x'}"),
                   422, "SECRET_INVALID");
    assert_int_equal(rows_in(station, "provider_attempts"), 0);

    begin(sale);
    const char *path = text("/v1/provider-payments/%s", sale->id);
    assert_status(get(new_member(station, "collector"), "%s", path), 404);
    assert_status(get(new_station()->manager, "%s", path), 404);
    assert_ends(sale, "succeeded", 1, 0);
}

static void assert_no_secret_in(const char *place, const void *bytes, size_t size)
{
    static const char *const secrets[] = {
        STRIPE_KEY,          NOTICE_SECRET,         MOMO_USER,        MOMO_KEY,
        MOMO_COLLECTION_KEY, MOMO_DISBURSEMENT_KEY, MOMO_TOKEN_PREFIX};
    for (size_t i = 0; i < G_N_ELEMENTS(secrets); i++) {
        GString *hex = g_string_new("");
        for (const char *c = secrets[i]; *c != '\0'; c++)
            g_string_append_printf(hex, "%02x", *c);
        const char *forms[] = {secrets[i], keep(g_string_free(hex, FALSE), g_free)};
        for (size_t n = 0; n < G_N_ELEMENTS(forms); n++)
            assert_that(memmem(bytes, size, forms[n], strlen(forms[n])) == NULL, "%s holds %s",
                        place, forms[n]);
    }
}

static void assert_no_secret(const char *place, const char *contents)
{
    assert_no_secret_in(place, contents, strlen(contents));
}

static void credentials_are_nowhere_in_clear(void **state G_GNUC_UNUSED)
{
    static const char *const topics[] = {"sanad.commands.payment", "sanad.replies", "sanad.events",
                                         "sanad.provider.notices", "sanad.dead-letters"};
    const struct bookmark *marks[G_N_ELEMENTS(topics)];
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++)
        marks[i] = bookmark(topics[i]);
    const struct shop *shop = paid_sale(MOMO, "")->shop;
    const struct member *manager = shop->station->manager;
    assert_no_secret("an answer",
                     change_account(shop, STRIPE, ",'secret_key':'" STRIPE_KEY "x'")->body);
    struct sale *quoted = begin(sale_at(shop, STRIPE)); /* Stripe's 401 quotes the key */
    assert_no_secret("a failure", await_state(quoted, "failed")->body);
    await_notices(shop);
    const struct station *other = new_station();
    assert_problem(post(other->manager, "/v1/provider-accounts",
                        "{'provider':'mtn_momo','api_key':'" MOMO_KEY "'}"),
                   422, "PROVIDER_ACCOUNT_INCOMPLETE");

    assert_no_secret("the review queue",
                     assert_status(get(other->manager, "/v1/review"), 200)->body);
    assert_no_secret("the accounts",
                     assert_status(get(manager, "/v1/provider-accounts"), 200)->body);
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++) {
        struct records records = records_since(marks[i], "");
        assert_true(records.count > 0 || i > 0);
        for (size_t n = 0; n < records.count; n++)
            assert_no_secret_in(topics[i], records.at[n].value, records.at[n].size);
    }
    for (char **table = lines_of(sql("SELECT table_name FROM information_schema.columns WHERE "
                                     "table_schema = current_schema AND column_name = 'station'"));
         *table != NULL; table++)
        assert_no_secret(*table, sql("SELECT t::text FROM %s t WHERE station IN (%d, %d)", *table,
                                     shop->station->number, other->number));
    for (char **name = lines_of("ingress\npayment\nwebhook\npostgres"); *name != NULL; name++)
        assert_no_secret(*name, log_of(*name));
    assert_string_equal(
        sql_state(session_as("ingress"), "SELECT secret_key FROM provider_accounts"), "42501");
}

static void assert_verify_catches(const struct sale *sale, const char *table, const char *damage,
                                  const char *repair, const char *fault)
{
    const char *where = text("WHERE station = %d", sale->station->number);
    sql_unguarded("UPDATE %s SET %s %s", table, damage, where);
    const struct output *output = run("sanad verify --station %s", sale->station->id);
    sql_unguarded("UPDATE %s SET %s %s", table, repair, where);
    assert_int_equal(output->status, 1);
    assert_contains(text("%s%s", output->out, output->err), fault);
}

static void verify_catches_a_payment_that_disagrees_with_the_books(void **state G_GNUC_UNUSED)
{
    struct sale *sale = paid_sale(STRIPE, "");
    const char *succeeded = "state = 'succeeded'";
    assert_string_not_equal(
        sql_state(session_as("worker"),
                  "UPDATE provider_payments SET state = 'failed' WHERE id = '%s'", sale->id),
        "00000");
    assert_verify_catches(sale, "provider_payments", "state = 'failed'", succeeded,
                          "is failed, but the books have 400.00");
    assert_verify_catches(sale, "provider_payments", "state = 'refunded'", succeeded,
                          "is refunded");
    assert_verify_catches(sale, "provider_payments", "amount = 1", "amount = 40000", "of 0.01");
    assert_verify_catches(sale, "provider_attempts", "state = 'outcome_unknown'", succeeded,
                          "nothing will ask about it");
}

int run_decisions(void)
{
    const struct CMUnitTest decisions[] = {
        STORY(an_overdue_unknown_reaches_review_and_never_fails),
        STORY(an_id_that_the_server_made_is_no_clients_key),
        STORY(an_unreserved_attempt_whose_id_was_taken_still_reaches_review),
        STORY(the_server_passes_over_an_id_that_a_client_took_first),
        STORY(a_second_payment_is_refused_while_one_is_unknown),
        STORY(of_racing_payments_one_is_taken),
        STORY(cash_is_taken_meanwhile_and_the_late_success_is_credit),
        STORY(a_success_outranks_a_managers_failure),
        STORY(a_managers_success_is_checked_with_the_provider),
        STORY(a_refund_that_a_manager_wrongly_failed_is_reversed_once),
        STORY(an_intent_that_a_manager_failed_is_cancelled),
        STORY(another_amount_is_left_to_a_manager),
        STORY(a_transfer_also_entered_by_hand_is_flagged),
        STORY(a_reference_learnt_after_a_decision_cannot_be_entered_by_hand),
        STORY(what_cannot_be_charged_is_refused_before_any_call),
        STORY(credentials_are_nowhere_in_clear),
        STORY(verify_catches_a_payment_that_disagrees_with_the_books),
    };
    return cmocka_run_group_tests(decisions, NULL, NULL);
}
