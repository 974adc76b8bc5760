#include "../waiting.h"
#include "acts.h"

struct uuid add_subscriber(struct client *client)
{
    struct operation operation = new_operation(client, "subscriber", "/v1/subscribers");
    set_body(&operation, "{'name':'Salem'}");
    client_send(client, &operation);
    return operation.key;
}

struct operation new_voucher(struct offender *offender, int amount)
{
    struct operation voucher = new_operation(&offender->client, "payment", "/v1/payments");
    voucher.subscriber = offender->payer;
    voucher.amount = amount;
    set_body(&voucher, "{'subscriber_id':'%s','amount':%d,'method':'cash','allow_credit':true}",
             offender->payer.text, amount);
    return voucher;
}

struct operation *new_vouchers(struct offender *offender, int amount, size_t count)
{
    struct operation *vouchers = g_new(struct operation, count);
    for (size_t i = 0; i < count; i++)
        vouchers[i] = new_voucher(offender, amount);
    return vouchers;
}

struct operation new_adjustment(struct client *client, struct uuid subscriber, const char *kind,
                                int64_t amount, const char *date)
{
    struct operation operation = new_operation(client, kind, "/v1/adjustments");
    g_autofree char *dated =
        date == NULL ? g_strdup("") : g_strdup_printf(",'occurred_at':'%s'", date);
    set_body(&operation, "{'subscriber_id':'%s','kind':'%s','amount':'%" PRId64 "','reason':'X'%s}",
             subscriber.text, kind, amount, dated);
    return operation;
}

void upload_in_parts(struct client *client, struct operation *operations, size_t count)
{
    for (size_t sent = 0; sent < count; sent += FULL_UPLOAD)
        client_upload(client, operations + sent, MIN(count - sent, FULL_UPLOAD));
}

json_t *ask_patiently(struct client *client, const char *path)
{
    web_set_patient(client->web, true);
    json_t *answer = client_ask(client, path, NULL, NULL);
    web_set_patient(client->web, false);
    return answer;
}

json_t *read_json(struct client *client, const char *path, ...)
{
    va_list arguments;
    va_start(arguments, path);
    g_autofree char *whole = g_strdup_vprintf(path, arguments);
    va_end(arguments);
    json_t *answer = NULL;
    AWAIT((answer = ask_patiently(client, whole)) != NULL, "%s was read: %.300s", whole,
          client->web->body->str);
    return answer;
}

void expect_text(const json_t *object, const char *name, const char *expected)
{
    if (!g_str_equal(member_text(object, name), expected))
        give_up("%s is not %s in %.2000s", name, expected, json_dumps(object, JSON_COMPACT));
}
