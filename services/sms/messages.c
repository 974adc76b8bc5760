#include "sms/messages.h"

#include "base/log.h"
#include "base/times.h"
#include "db/rows.h"
#include "messaging/segments.h"
#include "messaging/template.h"
#include "notifications.pb-c.h"
#include "service/metrics.h"
#include "sms.sql.h"
#include "sms/phones.h"

/* The relay's queries, and the columns of the longest. */
enum {
    WORDING,
    MESSAGES,
    SAVED_PHONES
};
enum {
    EVENT,
    ID,
    OCCASION,
    SOURCE_ID,
    SUBSCRIBER_ID,
    RECIPIENT,
    AMOUNT,
    BALANCE,
    OPTED_OUT,
    LANGUAGE,
    NAME,
    ACCOUNT_NUMBER,
    DEBT,
    INVOICE_NUMBER,
    PREVIOUS_READING,
    READING,
    CONSUMPTION,
    VOID_UNSENT
};

struct composer {
    struct phones *phones;
    GString *text;
    struct db_rows withheld, bad_phones; /* in this round */
};

/* What the messages of one event range share. */
struct mailing {
    struct composer *composer;
    const struct event_range *range;
    const PGresult *rows;
    const char *templates[OCCASION_REMINDER + 1][SMS_ENGLISH + 1];
    enum sms_language language;
    struct time_text quiet_from, quiet_until; /* empty without quiet hours */
    GHashTable *unsent_invoices;
};

struct composer *composer_new(void)
{
    struct composer *composer = g_new(struct composer, 1);
    *composer = (struct composer){.phones = phones_new(), .text = g_string_new(NULL)};
    return composer;
}

void composer_free(struct composer *composer)
{
    phones_free(composer->phones);
    g_string_free(composer->text, TRUE);
    g_free(composer);
}

static void read_wording(struct mailing *mailing, const PGresult *rows)
{
    for (int row = 0; row < PQntuples(rows); row++)
        mailing->templates[label_value(&sms_occasion_labels, db_text(rows, row, 0))]
                          [label_value(&sms_language_labels, db_text(rows, row, 1))] =
            db_text(rows, row, 2);
    mailing->language = MAX(label_value(&sms_language_labels, db_text(rows, 0, 3)), SMS_ARABIC);
    if (!PQgetisnull(rows, 0, 4)) {
        mailing->quiet_from = time_text(db_time(rows, 0, 4));
        mailing->quiet_until = time_text(db_time(rows, 0, 5));
    }
}

/* No message is sent about a bill that is voided before its SMS went out, nor about its void. A
 * bill that an earlier, failed round tried counts as sent, since it may have been. */
static bool is_unsent_bill(const struct mailing *mailing, int row, enum sms_occasion occasion)
{
    void *invoice = PQgetvalue(mailing->rows, row, SOURCE_ID);
    bool unsent = PQgetisnull(mailing->rows, row, VOID_UNSENT)
                      ? db_int(mailing->rows, row, EVENT) > mailing->range->tried_through
                      : db_bool(mailing->rows, row, VOID_UNSENT);
    if (unsent)
        g_hash_table_add(mailing->unsent_invoices, invoice);
    return unsent ||
           (occasion == OCCASION_VOID && g_hash_table_contains(mailing->unsent_invoices, invoice));
}

static void withhold(const struct mailing *mailing, int row, const char *reason)
{
    DB_ADD_ROW(&mailing->composer->withheld, db_int_param(mailing->range->station),
               db_int_param(db_int(mailing->rows, row, EVENT)), db_text_param(reason),
               db_id_param(db_id(mailing->rows, row, SOURCE_ID)));
}

static struct sms_facts facts_of(const struct mailing *mailing, int row, enum sms_occasion occasion)
{
    const PGresult *rows = mailing->rows;
    enum sms_language own = label_value(&sms_language_labels, db_text(rows, row, LANGUAGE));
    bool reminder = occasion == OCCASION_REMINDER;
    struct sms_facts facts = {.language = own != 0 ? own : mailing->language,
                              .station = mailing->range->name,
                              .currency = mailing->range->currency,
                              .currency_digits = mailing->range->currency_digits,
                              .name = db_text(rows, row, NAME),
                              .account_number = db_text(rows, row, ACCOUNT_NUMBER),
                              .amount = db_int(rows, row, reminder ? DEBT : AMOUNT),
                              .balance = db_int(rows, row, reminder ? DEBT : BALANCE)};
    if (!PQgetisnull(rows, row, INVOICE_NUMBER)) {
        facts.number = db_int(rows, row, INVOICE_NUMBER);
        facts.previous_reading = db_int(rows, row, PREVIOUS_READING);
        facts.reading = db_int(rows, row, READING);
        facts.consumption = db_int(rows, row, CONSUMPTION);
    }
    return facts;
}

static void publish_text(struct publisher *publisher, const struct mailing *mailing, int row,
                         enum sms_occasion occasion, const char *recipient)
{
    GString *text = mailing->composer->text;
    struct sms_facts facts = facts_of(mailing, row, occasion);
    template_fill(text, mailing->templates[occasion][facts.language], &facts);
    struct segments segments = segments_of(text->str);
    struct id_text subscriber = id_text(db_id(mailing->rows, row, SUBSCRIBER_ID));

    Sanad__Sms sms = SANAD__SMS__INIT;
    sms.id = PQgetvalue(mailing->rows, row, ID);
    sms.station_id = (char *)mailing->range->station_id.text;
    sms.subscriber_id = subscriber.text;
    sms.recipient = (char *)recipient;
    sms.text = text->str;
    sms.has_number = sms.has_segments = true;
    sms.number = db_int(mailing->rows, row, EVENT);
    sms.occasion = label_name(&sms_occasion_labels, occasion);
    sms.encoding = encoding_name(segments);
    sms.segments = segments.count;
    if (mailing->quiet_from.text[0] != '\0') {
        sms.quiet_from = (char *)mailing->quiet_from.text;
        sms.quiet_until = (char *)mailing->quiet_until.text;
    }
    publish(publisher, sms.id, &sms.base);
}

static void publish_or_withhold(struct publisher *publisher, const struct mailing *mailing, int row)
{
    const PGresult *rows = mailing->rows;
    enum sms_occasion occasion = label_value(&sms_occasion_labels, db_text(rows, row, OCCASION));
    if (occasion == 0) /* exit, since skipping it would lose it */
        log_fatal("an SMS is newer than this release", "id", db_text(rows, row, ID));
    const char *recipient = phone_e164(mailing->composer->phones, mailing->range->country,
                                       db_text(rows, row, RECIPIENT));
    if (is_unsent_bill(mailing, row, occasion))
        withhold(mailing, row, "voided");
    else if (db_bool(rows, row, OPTED_OUT))
        withhold(mailing, row, "opted_out");
    else if (occasion == OCCASION_REMINDER && db_int(rows, row, DEBT) < db_int(rows, row, AMOUNT))
        withhold(mailing, row, "paid");
    else if (recipient == NULL)
        withhold(mailing, row, "bad_number");
    else
        publish_text(publisher, mailing, row, occasion, recipient);
}

static void note_bad_phones(struct composer *composer, const struct event_range *range,
                            const PGresult *rows)
{
    for (int row = 0; row < PQntuples(rows); row++)
        if (phone_e164(composer->phones, range->country, db_text(rows, row, 1)) == NULL)
            DB_ADD_ROW(&composer->bad_phones, db_int_param(range->station),
                       db_id_param(db_id(rows, row, 0)), db_text_param(db_text(rows, row, 1)));
}

static void publish_messages(void *composer, struct publisher *publisher,
                             const struct event_range *range, const PGresult *const *results)
{
    g_autoptr(GHashTable) unsent_invoices = g_hash_table_new(id_hash, id_matches);
    struct mailing mailing = {composer, range, results[MESSAGES],
                              .unsent_invoices = unsent_invoices};
    read_wording(&mailing, results[WORDING]);
    for (int row = 0; row < PQntuples(mailing.rows); row++)
        publish_or_withhold(publisher, &mailing, row);
    note_bad_phones(composer, range, results[SAVED_PHONES]);
}

static void write_notes(void *pointer, struct db *db, bool cursors_move)
{
    struct composer *composer = pointer;
    if (cursors_move) {
        db_queue_rows(db, SQL_NOTE_WITHHELD, &composer->withheld);
        db_queue_rows(db, SQL_NOTE_BAD_PHONES, &composer->bad_phones);
        metric_add(METRIC_sms_withheld_total, (int64_t)composer->withheld.count);
    }
    db_rows_clear(&composer->withheld);
    db_rows_clear(&composer->bad_phones);
}

const struct relay sms_relay = {
    .name = "sms",
    .topic = TOPIC_SMS,
    .sql = {[WORDING] = SQL_WORDING, [MESSAGES] = SQL_MESSAGES, [SAVED_PHONES] = SQL_SAVED_PHONES},
    .publish = publish_messages,
    .conclude = write_notes,
};
