#include "support/actions.h"

static const char *after_comma(const char *more)
{
    return more == NULL ? "" : text(",%s", more);
}

const char *(id_made_by)(const struct answer *answer)
{
    return (assert_status)(answer, 201)->key;
}

const char *given_tariff_of(const struct station *station, const char *fields)
{
    return id_made_by(post(station->manager, "/v1/tariffs", "{%s}", fields));
}

const char *given_meter_at(const struct station *station, const char *subscriber, int reading,
                           const char *more)
{
    return id_made_by(post(station->collector, "/v1/meters",
                           "{'subscriber_id':'%s','serial':'%s','initial_reading':%d%s}",
                           subscriber, new_key(), reading, after_comma(more)));
}

const struct answer *read_meter(const struct station *station, const char *meter, int reading,
                                const char *more)
{
    return post(station->collector, "/v1/invoices", "{'meter_id':'%s','reading':%d%s}", meter,
                reading, after_comma(more));
}

const struct answer *swap_meter(const struct station *station, const char *meter, int final_reading,
                                int initial_reading)
{
    return post(station->collector, text("/v1/meters/%s/replace", meter),
                "{'final_reading':%d,'serial':'%s','initial_reading':%d}", final_reading, new_key(),
                initial_reading);
}

const struct answer *take_cash(const struct station *station, const char *subscriber, int amount,
                               const char *more)
{
    return post(station->collector, "/v1/payments",
                "{'subscriber_id':'%s','amount':%d,'method':'cash'%s}", subscriber, amount,
                after_comma(more));
}

const struct answer *take_transfer(const struct station *station, const char *subscriber,
                                   int amount, const char *provider, const char *reference)
{
    return post(station->collector, "/v1/payments",
                "{'subscriber_id':'%s','amount':%d,'method':'transfer','provider':'%s',"
                "'provider_reference':'%s'}",
                subscriber, amount, provider, reference);
}

const struct answer *void_bill(const struct station *station, const char *invoice)
{
    return post(station->manager, text("/v1/invoices/%s/void", invoice), "{'reason':'A mistake'}");
}

const struct answer *correct_bill(const struct station *station, const char *invoice, int reading)
{
    return post(station->manager, text("/v1/invoices/%s/correct", invoice),
                "{'reading':%d,'reason':'A slip of the thumb'}", reading);
}

const struct answer *adjust_account(const struct station *station, const char *subscriber,
                                    const char *kind, int amount)
{
    return post(station->manager, "/v1/adjustments",
                "{'subscriber_id':'%s','kind':'%s','amount':%d,'reason':'Agreed'}", subscriber,
                kind, amount);
}

const struct answer *reverse_one_of(const struct station *station, const char *collection,
                                    const char *id)
{
    return post(station->manager, text("/v1/%s/%s/reverse", collection, id),
                "{'reason':'A mistake'}");
}

const struct answer *resolve_item(const struct station *station, const char *key,
                                  const char *decision)
{
    return post(station->manager, text("/v1/review/%s/resolve", key),
                "{'decision':'%s','reason':'Checked'}", decision);
}

const struct answer *close_until(const struct station *station, const char *until)
{
    return post(station->manager, "/v1/periods/close", "{'until':'%s'}", until);
}

const struct member *new_device(const struct member *as, const char *member_id)
{
    struct member *phone = keep_new(struct member, 1);
    phone->id = member_id;
    phone->token = new_key();
    phone->device_id = id_made_by(
        post(as, "/v1/devices", "{'member_id':'%s','token':'%s'}", member_id, phone->token));
    return phone;
}

const struct answer *change_device(const struct member *as, const struct member *phone,
                                   const char *change)
{
    return post(as, text("/v1/devices/%s/%s", phone->device_id, change), "{}");
}

const char *(assert_shows)(const struct answer *answer, const char *fields)
{
    if (answer->status != 200 && answer->status != 201)
        answer_fail(answer, "expected %s", fields);
    for (char **pair = keep(g_strsplit(fields, " ", -1), (GDestroyNotify)g_strfreev); *pair != NULL;
         pair++) {
        char *equals = strchr(*pair, '=');
        *equals = '\0';
        (assert_field)(answer, *pair, equals + 1);
    }
    return answer->key;
}
