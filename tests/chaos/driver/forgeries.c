#include "forgeries.h"

#include "evidence.h"
#include "support/harness.h"

/* The checker shows the first few offences of each rule in order, so these come first. */
#define KEY(number) "00000000-0000-4000-8000-0000000000" #number
#define ANSWER_TO(kind, key, meant, status, code, digest) \
    "0\t@\t" key "\t" kind "\t" KEY(00) "\t100\t" meant "\t" #status "\t" code "\t" #digest
#define ANSWER(...) ANSWER_TO("payment", __VA_ARGS__)
#define ENTRY(number, key, amount)                                                            \
    "INSERT INTO ledger (station, number, kind, debit, credit, amount, balance, occurred_at," \
    " effective_at, document_id, subscriber_id) VALUES (1, " #number ", 'payment', 'cash',"   \
    " 'receivable', " #amount ", 0, now(), now(), '" key "', '" KEY(00) "');"
#define A_CHARGE "FROM ledger WHERE debit = 'clearing' ORDER BY station, number DESC LIMIT 1"

static const struct forgery {
    const char *rule, *witness;
    enum evidence file;
    const char *line; /* @ stands for the first station's id */
    const char *statement;
} forgeries[] = {
    {"each_key_has_one_outcome", KEY(01), HISTORY,
     .line = ANSWER(KEY(01), "REFUSED", 409, "REFUSED", 1) "\n" //
     ANSWER(KEY(01), "REFUSED", 409, "REFUSED", 2)},
    {"each_outcome_is_its_receipts", KEY(02), HISTORY,
     .line = ANSWER(KEY(02), "REFUSED", 409, "REFUSED", 1)},
    {"every_201_is_in_the_books", KEY(03), HISTORY,
     .line = ANSWER(KEY(03), "APPLIED", 201, "APPLIED", 1)},
    {"every_201_is_in_the_books", KEY(10) " has 2", HISTORY,
     ANSWER(KEY(10), "APPLIED", 201, "APPLIED", 1),
     ENTRY(-4, KEY(10), 100) ENTRY(-5, KEY(10), 100)},
    {"every_201_is_in_the_books", KEY(11) " has 1", HISTORY,
     ANSWER(KEY(11), "APPLIED", 201, "APPLIED", 1), ENTRY(-6, KEY(11), 99)},
    {"every_request_is_answered", KEY(12), HISTORY,
     .line = ANSWER(KEY(12), "APPLIED", 503, "OVERLOADED", 1)},
    {"each_sale_is_booked_as_asked", KEY(13), HISTORY,
     .line = ANSWER_TO("charge", KEY(13), "APPLIED", 201, "APPLIED", 1)},
    {"each_charge_has_one_entry", "happened 1 times, and has 2",
     .statement = "CREATE TEMP TABLE copy AS SELECT * " A_CHARGE
                  "; UPDATE copy SET number = -7; INSERT INTO ledger TABLE copy"},
    {"no_unknown_is_called_a_failure", "",
     .statement = "INSERT INTO events (station, number, type, recorded_at, subject_id) SELECT "
                  "station, -2, 'provider_payment.failed', now(), document_id " A_CHARGE},
    {"the_gateway_has_each_sms", "0-unsent",
     .statement = "INSERT INTO gateway_messages (id, number, due_at, station_id, state, can_wait) "
                  "VALUES ('0-unsent', 0, 'epoch', '" KEY(00) "', 'sent', false)"},
    {"every_202_reaches_an_outcome", KEY(04), HISTORY,
     .line = ANSWER(KEY(04), "APPLIED", 202, "", 1)},
    {"no_refusal_moved_money", KEY(05), HISTORY, ANSWER(KEY(05), "REFUSED", 409, "REFUSED", 1),
     ENTRY(-1, KEY(05), 100)},
    {"no_answer_is_undeserved", KEY(06), HISTORY,
     .line = ANSWER(KEY(06), "IDEMPOTENCY_KEY_REUSED", 201, "APPLIED", 1)},
    {"no_entry_is_unasked", KEY(07), .statement = ENTRY(-2, KEY(07), 100)},
    {"each_charge_has_one_entry", "pi_0", CHARGES, .line = "stripe\tpayment\tpi_0\t100"},
    {"each_sms_is_published", "payment:" KEY(08), .statement = ENTRY(-3, KEY(08), 100)},
    {"no_sms_is_sent_twice", "0-twice", TEXTS,
     .line = "%2F%2Fone%2F0-twice\n%2F%2Fother%2F0-twice"},
    {"each_event_is_published", ":-1",
     .statement = "INSERT INTO events (station, number, type, recorded_at, subject_id)"
                  " VALUES (1, -1, 'payment.reversed', now(), '" KEY(09) "')"},
    {"each_webhook_is_delivered", "0-unheard-of", WEBHOOKS, .line = "0-unheard-of"},
    {"each_broken_record_is_buried", "0-topic", BROKEN_RECORDS, .line = "0-topic\t0\t0"},
    {"the_books_add_up", "owes",
     .statement = "UPDATE subscribers SET balance = balance + 1"
                  " WHERE id = (SELECT id FROM subscribers LIMIT 1)"},
    {"sanad_verify_passes", .witness = ""},
};

static void plant(const struct forgery *forgery)
{
    if (forgery->statement != NULL)
        sql_unguarded("%s", forgery->statement);
    if (forgery->line == NULL)
        return;
    g_autoptr(GString) line = g_string_new(forgery->line);
    g_string_replace(line, "@", sql("SELECT id FROM stations WHERE station = 1"), 0);
    evidence_add(forgery->file, "%s", line->str);
}

void assert_every_rule_can_fail(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(forgeries); i++)
        plant(&forgeries[i]);
    const struct output *verdict = evidence_check();

    assert_int_equal(verdict->status, 1);
    assert_that(strstr(verdict->out, "holds ") == NULL, "a rule has no forgery:\n%s", verdict->out);
    for (size_t i = 0; i < G_N_ELEMENTS(forgeries); i++) {
        const char *pattern = text("^BROKEN %s: .*%s", forgeries[i].rule, forgeries[i].witness);
        assert_that(g_regex_match_simple(pattern, verdict->out, G_REGEX_MULTILINE, 0),
                    "expected %s in:\n%s", pattern, verdict->out);
    }
}
