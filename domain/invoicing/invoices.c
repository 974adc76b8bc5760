#include "api/render.h"
#include "core/cycles.h"
#include "core/pricing.h"
#include "core/tariffs.h"
#include "invoicing/adjustments.h"
#include "invoicing/rules.h"
#include "invoicing/tariffs.h"
#include "ledger/posting.h"
#include "metering/meters.h"

/* The rows that an invoice is drawn on. */
struct connection {
    struct subscriber *subscriber;
    struct meter *meter;
    struct meter *in_place; /* the meter itself, unless it has since been replaced */
};

static enum problem find_connection(struct decision *decision, struct id meter_id,
                                    struct connection *connection)
{
    connection->meter = FIND(decision, meter, meter_id);
    connection->in_place = meter_in_place(decision, connection->meter);
    if (connection->in_place == NULL)
        return METER_NOT_FOUND;
    connection->subscriber = FIND(decision, subscriber, connection->meter->subscriber_id);
    return connection->subscriber == NULL ? SUBSCRIBER_NOT_FOUND : PROBLEM_NONE;
}

/* Takes the invoice's consumption out of what is unbilled or, with `sign` -1, gives it back. Once a
 * meter is replaced, all that it measured and no live invoice covers counts as its successor's. */
static void cover(const struct invoice *invoice, const struct connection *connection, int64_t sign)
{
    int64_t measured =
        connection->meter == connection->in_place ? 0 : invoice->consumption - invoice->inherited;
    connection->meter->uncovered -= sign * measured;
    connection->in_place->unbilled -= sign * (measured + invoice->inherited);
}

static struct entry entry_of(const struct invoice *invoice)
{
    return (struct entry){.kind = ENTRY_INVOICE,
                          .debit = ACCOUNT_RECEIVABLE,
                          .credit = ACCOUNT_REVENUE,
                          .number = invoice->entry,
                          .document_id = invoice->id,
                          .amount = invoice->amount,
                          .occurred_at = invoice->read_at,
                          .member_id = invoice->member_id};
}

/* The first day of the billing cycle that holds this instant, as YYYYMMDD. */
static int64_t cycle_of(const struct station *station, int64_t effective_at)
{
    return cycle_first_day(label_name(&billing_cycle_labels, station->cycle),
                           station_day(station, effective_at));
}

/* What the meter's live invoices have used of a cycle. Only a late reading has to look back. */
static struct cycle_tally tally_of(struct decision *decision, const struct meter *meter,
                                   int64_t cycle)
{
    struct cycle_tally tally = meter->tally;
    struct chain links = CHAIN(decision, tally_link, meter->last_invoice_id);
    for (const struct tally_link *earlier; tally.cycle != cycle && tally.latest_cycle >= cycle &&
                                           (earlier = chain_next(&links)) != NULL;)
        tally = earlier->tally;
    if (tally.cycle != cycle)
        tally = (struct cycle_tally){.cycle = cycle};
    tally.latest_cycle = MAX(meter->tally.latest_cycle, cycle);
    return tally;
}

/* A bill as the API shows it. The decision's arena owns the lines. */
struct lines {
    Sanad__InvoiceLine **at;
    size_t count;
};

static Sanad__InvoiceLine *add_line(struct arena *arena, struct lines *lines, const char *kind,
                                    int64_t amount)
{
    Sanad__InvoiceLine *line = ARENA_ARRAY(arena, Sanad__InvoiceLine, 1);
    sanad__invoice_line__init(line);
    line->kind = (char *)kind;
    line->amount = amount;
    lines->at[lines->count++] = line;
    return line;
}

static struct lines lines_of(struct arena *arena, const struct bill *bill)
{
    struct lines lines = {ARENA_ARRAY(arena, Sanad__InvoiceLine *, bill->line_count + 1), 0};
    for (size_t i = 0; i < bill->line_count; i++) {
        Sanad__InvoiceLine *line = add_line(arena, &lines, "energy", bill->lines[i].amount);
        line->has_consumption = line->has_price_per_kwh = true;
        line->consumption = bill->lines[i].consumption;
        line->price_per_kwh = bill->lines[i].price;
    }
    if (bill->fee > 0)
        add_line(arena, &lines, "fixed_fee", bill->fee);
    return lines;
}

/* Prices the invoice's consumption, and adds it to its tally. */
static enum problem price(struct decision *decision, struct invoice *invoice, struct lines *lines)
{
    const struct tariff *tariff = PEEK(decision, tariff, invoice->tariff_id);
    if (tariff == NULL && invoice->own_price == NONE)
        return PRICE_MISSING;
    struct usage usage = {{1, &invoice->own_price, NULL},
                          invoice->consumption,
                          invoice->cycle_fee,
                          (int)decision->station->currency_digits};
    if (tariff != NULL)
        usage.blocks = (struct blocks){tariff->prices.count, tariff->prices.at, tariff->limits.at};
    struct cycle_use used = {invoice->tally.consumption, invoice->tally.fee_charged};
    struct bill bill;
    if (!price_usage(&usage, &used, &bill))
        return AMOUNT_OVERFLOW;
    invoice->tally.consumption = used.consumption;
    invoice->tally.fee_charged = used.fee_charged;
    invoice->fee = bill.fee;
    invoice->amount = bill.amount;

    *lines = lines_of(decision->arena, &bill);
    g_autoptr(GString) text = g_string_sized_new(255);
    render_list(text, (ProtobufCMessage **)lines->at, lines->count,
                (struct style){usage.currency_digits, ABSENT_AS_NULL});
    invoice->lines = arena_text(decision->arena, text->str);
    return PROBLEM_NONE;
}

static enum problem answer_invoice(struct decision *decision, const struct invoice *invoice,
                                   struct lines lines)
{
    Sanad__InvoiceAnswer answer = SANAD__INVOICE_ANSWER__INIT;
    answer.number = invoice->number;
    answer.subscriber_id = id_field(&invoice->subscriber_id);
    answer.meter_id = id_field(&invoice->meter_id);
    answer.previous_reading = invoice->previous_reading;
    answer.reading = invoice->reading;
    answer.consumption = invoice->consumption;
    answer.n_lines = lines.count;
    answer.lines = lines.at;
    answer.amount = invoice->amount;
    answer.arrears = invoice->arrears;
    answer.balance = invoice->arrears + invoice->amount;
    answer.remaining = answer.total = MAX(answer.balance, 0);
    answer.status = answer.remaining == 0 ? "paid" : "unpaid";
    TELL_ID(&answer, tariff_id, invoice->tariff_id);
    TELL_ID(&answer, corrects, invoice->corrects);
    answer.read_at = invoice->read_at;
    return give_answer(decision, &answer.base);
}

/* Issues a draft that has its readings, date, tally and terms. */
static enum problem issue(struct decision *decision, const struct connection *connection,
                          struct invoice *invoice, bool rollover)
{
    struct subscriber *subscriber = connection->subscriber;
    int64_t measured = 0;
    enum problem problem = meter_consumption(connection->meter, invoice->previous_reading,
                                             invoice->reading, rollover, &measured);
    if (problem != PROBLEM_NONE) {
        TELL(&decision->refusal, previous_reading, invoice->previous_reading);
        return problem;
    }
    invoice->consumption = measured + invoice->inherited;
    invoice->subscriber_id = subscriber->id;
    invoice->meter_id = connection->meter->id;
    invoice->member_id = decision->member_id;
    invoice->arrears = subscriber->balance;

    struct lines lines;
    problem = price(decision, invoice, &lines);
    if (problem == PROBLEM_NONE)
        problem = post_entry(decision, entry_of(invoice), subscriber);
    if (problem != PROBLEM_NONE)
        return problem;

    invoice->number = ++decision->station->last_invoice;
    invoice->entry = decision->station->last_entry;
    if (!id_is_set(invoice->corrects))
        invoice->first_entry = invoice->entry;
    invoice->previous_id = subscriber->last_invoice_id;
    invoice->meter_previous_id = connection->in_place->last_invoice_id;
    subscriber->last_invoice_id = connection->in_place->last_invoice_id = invoice->id;
    connection->in_place->tally = invoice->tally;
    (void)ADD(decision, tally_link, .id = invoice->id, .previous_id = invoice->meter_previous_id,
              .tally = invoice->tally);
    connection->meter->reading = invoice->reading;
    cover(invoice, connection, 1);
    announce_by_sms(decision, EVENT_INVOICE_ISSUED, invoice->id, subscriber, invoice->amount);
    return answer_invoice(decision, invoice, lines);
}

static struct tariff_found found_in(struct id newest_id, const struct tariff *in_force)
{
    return (struct tariff_found){id_is_set(newest_id), in_force != NULL,
                                 in_force != NULL ? in_force->fixed_fee : NONE};
}

static void choose_terms(struct decision *decision, const struct subscriber *subscriber,
                         int64_t phones_price, struct invoice *invoice)
{
    int64_t now = decision->arrived_at;
    const struct tariff *general =
        tariff_in_force(decision, decision->station->last_tariff_id, now);
    const struct tariff *own = tariff_in_force(decision, subscriber->last_tariff_id, now);
    struct tariff_found found_own = found_in(subscriber->last_tariff_id, own);
    struct tariff_found found_general = found_in(decision->station->last_tariff_id, general);
    enum price_source source = tariff_price_source(found_own, found_general);
    const struct tariff *tariff = source == PRICE_FROM_SUBSCRIBER ? own : general;
    invoice->tariff_id = tariff == NULL ? NO_ID : tariff->id;
    invoice->own_price = source == PRICE_FROM_REQUEST ? phones_price : NONE;
    invoice->cycle_fee = tariff_cycle_fee(found_own, found_general);
}

void prefetch_invoice(struct books *books, int64_t station, const Sanad__Command *command)
{
    books_peek(books, TABLE_meter,
               (struct row_key){station, id_of(command->issue_invoice->meter_id)});
}

enum problem decide_issue_invoice(struct decision *decision)
{
    const Sanad__IssueInvoice *request = decision->command->issue_invoice;
    const struct station *station = decision->station;
    struct meter *meter = FIND(decision, meter, id_of(request->meter_id));
    if (meter == NULL)
        return METER_NOT_FOUND;
    struct connection connection = {FIND(decision, subscriber, meter->subscriber_id), meter, meter};
    if (connection.subscriber == NULL) {
        /* Asked for now, so that it loads with the subscriber. */
        (void)tariff_in_force(decision, station->last_tariff_id, decision->arrived_at);
        return SUBSCRIBER_NOT_FOUND;
    }
    if (connection.subscriber->archived)
        return SUBSCRIBER_ARCHIVED;
    if (!meter->in_service)
        return METER_REMOVED;
    if (GIVEN(request, previous_reading, meter->reading) != meter->reading) {
        TELL(&decision->refusal, previous_reading, meter->reading);
        return READING_SUPERSEDED;
    }
    int64_t read_at = trusted_time(GIVEN(request, read_at, NONE), decision->arrived_at);
    struct cycle_tally tally =
        tally_of(decision, meter, cycle_of(station, effective_time(station, read_at)));
    struct invoice *invoice = ADD(decision, invoice, .id = decision->key, .read_at = read_at,
                                  .tally = tally, .previous_reading = meter->reading,
                                  .reading = request->reading, .inherited = meter->unbilled);
    choose_terms(decision, connection.subscriber, GIVEN(request, price_per_kwh, NONE), invoice);
    return issue(decision, &connection, invoice, request->rollover);
}

/* Credits the invoice's own amount, and gives back all that it used. */
static enum problem void_invoice(struct decision *decision, struct invoice *invoice,
                                 const char *reason, struct connection *connection)
{
    if (id_is_set(invoice->reversal_id))
        return INVOICE_ALREADY_VOID;
    enum problem problem = find_connection(decision, invoice->meter_id, connection);
    if (problem != PROBLEM_NONE)
        return problem;
    if (!id_equal(connection->in_place->last_invoice_id, invoice->id))
        return INVOICE_NOT_LATEST;

    invoice->reversal_id = decision->key;
    connection->meter->reading = invoice->previous_reading;
    cover(invoice, connection, -1);
    const struct invoice *previous = PEEK(decision, invoice, invoice->meter_previous_id);
    connection->in_place->last_invoice_id = invoice->meter_previous_id;
    connection->in_place->tally = previous != NULL ? previous->tally : (struct cycle_tally){0};
    problem = post_reversal(
        decision, &(struct undoing){entry_of(invoice), ENTRY_VOID, invoice->read_at, reason},
        connection->subscriber);
    announce_by_sms(decision, EVENT_INVOICE_VOIDED, invoice->id, connection->subscriber,
                    invoice->amount);
    return problem;
}

/* What a void gives back to a meter is billed with its next reading, and a removed one has none. */
static bool strands_consumption(const struct connection *connection)
{
    return !connection->in_place->in_service && connection->in_place->unbilled > 0;
}

enum problem decide_void_invoice(struct decision *decision)
{
    const Sanad__VoidInvoice *request = decision->command->void_invoice;
    struct invoice *invoice = FIND(decision, invoice, id_of(request->id));
    if (invoice == NULL)
        return INVOICE_NOT_FOUND;
    struct connection connection;
    enum problem problem = void_invoice(decision, invoice, request->reason, &connection);
    if (problem != PROBLEM_NONE)
        return problem;
    if (strands_consumption(&connection))
        return CONSUMPTION_WOULD_BE_LOST;
    if (invoice->amount > 0 &&
        relief_became_credit(decision, connection.subscriber, invoice->first_entry))
        return ADJUSTMENT_WOULD_BECOME_CREDIT;
    return answer_entry(decision, connection.subscriber, invoice->amount);
}

/* The new invoice keeps the original's date, cycle and terms. */
enum problem decide_correct_invoice(struct decision *decision)
{
    const Sanad__CorrectInvoice *request = decision->command->correct_invoice;
    struct invoice *original = FIND(decision, invoice, id_of(request->id));
    if (original == NULL)
        return INVOICE_NOT_FOUND;
    struct connection connection;
    enum problem problem = void_invoice(decision, original, request->reason, &connection);
    if (problem != PROBLEM_NONE)
        return problem;

    struct cycle_tally tally = tally_of(decision, connection.in_place, original->tally.cycle);
    struct invoice *invoice =
        ADD(decision, invoice, .id = decision->key, .corrects = original->id,
            .first_entry = original->first_entry, .read_at = original->read_at, .tally = tally,
            .previous_reading = original->previous_reading, .reading = request->reading,
            .inherited = original->inherited, .tariff_id = original->tariff_id,
            .own_price = original->own_price, .cycle_fee = original->cycle_fee);
    problem = issue(decision, &connection, invoice, request->rollover);
    if (problem != PROBLEM_NONE)
        return problem;
    if (connection.meter->uncovered < 0)
        return READING_ABOVE_FINAL;
    if (strands_consumption(&connection))
        return CONSUMPTION_WOULD_BE_LOST;
    if (invoice->amount < original->amount &&
        relief_became_credit(decision, connection.subscriber, original->first_entry))
        return ADJUSTMENT_WOULD_BECOME_CREDIT;
    return PROBLEM_NONE;
}
