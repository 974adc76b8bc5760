#include "sms/messages.h"

#include "api/labels.h"
#include "base/decimal.h"
#include "base/log.h"
#include "notifications.pb-c.h"
#include "sms.sql.h"

/* A message's id is `source`, its source's id, then `happening`. Gateways drop repeats by it. */
static const struct template
{
    const char *source, *happening, *words;
}
templates[EVENT_TYPE_COUNT] = {
    [EVENT_INVOICE_ISSUED] = {"invoice:", ":issued:v1", "صدرت فاتورتك بمبلغ"},
    [EVENT_INVOICE_VOIDED] = {"invoice:", ":voided:v1", "أُلغيت فاتورتك بمبلغ"},
    [EVENT_PAYMENT_RECEIVED] = {"payment:", ":received:v1", "استلمنا منك"},
    [EVENT_PAYMENT_REVERSED] = {"payment:", ":reversed:v1", "أُلغي سندك بمبلغ"},
};

static void publish_message(struct publisher *publisher, const struct relay_station *station,
                            const PGresult *rows, int row)
{
    const struct template *template =
        &templates[label_value(&event_type_labels, db_text(rows, row, 0))];
    if (template->source == NULL) /* skipping it would lose it */
        log_fatal("an SMS is newer than this release", "template", db_text(rows, row, 0));
    int64_t balance = db_int(rows, row, 4);
    g_autofree char *id =
        g_strconcat(template->source, id_text(db_id(rows, row, 1)).text, template->happening, NULL);
    g_autofree char *text =
        g_strjoin(" ", station->name, "-", template->words,
                  decimal_trimmed(db_int(rows, row, 3), station->currency_digits).text,
                  station->currency, "-", balance < 0 ? "رصيدك الدائن" : "المستحق عليك",
                  decimal_trimmed(ABS(balance), station->currency_digits).text, NULL);

    Sanad__Sms sms = SANAD__SMS__INIT;
    sms.id = id;
    sms.station_id = (char *)station->id.text;
    sms.recipient = (char *)db_text(rows, row, 2);
    sms.text = text;
    publish(publisher, id, &sms.base);
}

const struct relay sms_relay = {"sms", TOPIC_SMS, SQL_MESSAGES, publish_message};
