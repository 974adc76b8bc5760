/* Requests that are valid, and that few stations would think of. */
#include "../database.h"
#include "../waiting.h"
#include "acts.h"
#include "integration/test_providers/fake.h"

enum {
    EXPANDING_SUBSCRIBERS = 50,
    MOST_INDEX_GROWTH = 4 << 20,
    LARGE_ANSWERS = 4 * FULL_UPLOAD,
};

struct script {
    gunichar first;
    int letters;
};

static const struct script squared_words = {0x3300, 88}; /* NFKD makes a word of each */
static const struct script four_byte_letters = {0x20000, 999};

/* MoMo reads the order, never acts on it and never says so. No money moves. */
static struct uuid start_unknown_payment(struct client *client)
{
    struct payer *payer = new_payer();
    BEFALL(payer, "submit", ALWAYS, .cut = AFTER_SENDING);
    BEFALL(payer, "query", ALWAYS, .status = 403, .body = "{\"error\":{}}");
    struct uuid subscriber = add_subscriber(client);
    struct operation charge = new_operation(client, "charge", "/v1/provider-payments");
    set_body(&charge,
             "{'subscriber_id':'%s','amount':400,'allow_credit':true,'provider':'mtn_momo',"
             "'payer_phone':'+%s'}",
             subscriber.text, payer->phone);
    client_send(client, &charge);
    return charge.key;
}

static bool find_overdue_item(struct client *client, struct uuid *id)
{
    pause_s(0.2);
    json_auto_t *page = read_json(client, "/v1/review?limit=1000");
    const json_t *items = json_object_get(page, "items");
    for (size_t i = 0; i < json_array_size(items); i++)
        if (g_str_equal(member_text(json_array_get(items, i), "code"), "PROVIDER_OUTCOME_OVERDUE"))
            return g_strlcpy(id->text, member_text(json_array_get(items, i), "id"),
                             sizeof id->text);
    return false;
}

void use_a_review_id_as_a_key(struct offender *offender)
{
    struct client *client = &offender->client;
    struct uuid payment = start_unknown_payment(client);
    struct operation refused = new_operation(client, "payment", "/v1/payments");
    AWAIT(find_overdue_item(client, &refused.key), "%s had reached review", payment.text);
    refused.meant = "IDEMPOTENCY_KEY_REUSED";
    set_body(&refused, "{'subscriber_id':'%s','amount':9,'method':'cash'}", offender->payer.text);
    client_send(client, &refused);

    struct operation decision =
        new_operation(client, "decision", "/v1/provider-payments/%s/decide", payment.text);
    set_body(&decision, "{'outcome':'failed','reason':'I rang them'}");
    client_send(client, &decision);
}

static char *random_text(GRand *luck, struct script script, int length)
{
    GString *letters = g_string_new(NULL);
    for (int i = 0; i < length; i++)
        g_string_append_unichar(letters,
                                script.first + (gunichar)g_rand_int_range(luck, 0, script.letters));
    return g_string_free(letters, FALSE);
}

/* With every field full. `bodies` takes its body. */
static struct operation new_subscriber_in(struct client *client, struct script script,
                                          GPtrArray *bodies)
{
    g_autofree char *name = random_text(client->luck, script, 200);
    g_autofree char *phone = random_text(client->luck, script, 40);
    g_autofree char *number = random_text(client->luck, script, 64);
    char *body = g_strdup_printf("{\"name\":\"%s\",\"phone\":\"%s\",\"account_number\":\"%s\"}",
                                 name, phone, number);
    g_ptr_array_add(bodies, body);
    struct operation operation = new_operation(client, "subscriber", "/v1/subscribers");
    operation.long_body = body;
    return operation;
}

static int64_t search_index_bytes(void)
{
    return database_number("SELECT pg_relation_size('subscribers_search')");
}

void add_names_that_expand(struct offender *offender)
{
    g_autoptr(GPtrArray) bodies = g_ptr_array_new_with_free_func(g_free);
    struct operation subscribers[EXPANDING_SUBSCRIBERS];
    for (int i = 0; i < EXPANDING_SUBSCRIBERS; i++)
        subscribers[i] = new_subscriber_in(&offender->client, squared_words, bodies);
    int64_t before = search_index_bytes();
    client_upload(&offender->client, subscribers, EXPANDING_SUBSCRIBERS);
    int64_t growth = search_index_bytes() - before;
    if (growth > MOST_INDEX_GROWTH)
        give_up("%d subscribers added %" PRId64 " bytes to the search index", EXPANDING_SUBSCRIBERS,
                growth);
}

/* Each is a few bytes, and is answered with the whole subscriber. */
void ask_for_large_answers(struct offender *offender)
{
    struct client *client = &offender->client;
    g_autoptr(GPtrArray) bodies = g_ptr_array_new_with_free_func(g_free);
    struct operation subscriber = new_subscriber_in(client, four_byte_letters, bodies);
    client_send(client, &subscriber);
    g_autofree struct operation *changes = g_new(struct operation, LARGE_ANSWERS);
    for (int i = 0; i < LARGE_ANSWERS; i++) {
        changes[i] = new_operation(client, "change", "/v1/subscribers/%s/%s", subscriber.key.text,
                                   i % 2 == 0 ? "archive" : "restore");
        set_body(&changes[i], "{}");
    }
    upload_in_parts(client, changes, LARGE_ANSWERS);
}

/* The date is read in C, and its age counted in PostgreSQL. Without summer time it is a day older.
 */
void age_a_debt_in_summer_time(struct offender *offender)
{
    static int debts;
    struct client *client = &offender->client;
    struct operation debtor = new_operation(client, "subscriber", "/v1/subscribers");
    set_body(&debtor, "{'name':'Salem','opening_balance':1,'occurred_at':'2025-07-01'}");
    client_send(client, &debtor);
    g_autofree char *owed = g_strdup_printf("%d.000", ++debts);
    json_auto_t *at_30_days = read_json(client, "/v1/reports/ageing?until=2025-08-01");
    expect_text(at_30_days, "days_0_30", owed);
    json_auto_t *at_31_days = read_json(client, "/v1/reports/ageing?until=2025-08-02");
    expect_text(at_31_days, "days_31_60", owed);
}
