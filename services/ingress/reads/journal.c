/* Entries are numbered and never change, so reading them by pages up to the one that was last at
 * the start gives one moment's books, with no transaction held open. */
#include "ingress/reads/journal.h"

#include "base/times.h"
#include "core/decimal.h"
#include "ingress.sql.h"
#include "ingress/reads/query.h"
#include "sheets/spelling.h"
#include "sheets/writing.h"

enum {
    PAGE_ENTRIES = 2000
};

enum format {
    FORMAT_CSV = 1,
    FORMAT_HLEDGER
};

static const struct labels formats = {.names = (const char *const[]){NULL, "csv", "hledger", NULL}};

enum part {
    HEADING,
    BALANCES, /* brought forward, if there is a `from` */
    ENTRIES
};

struct journal {
    struct query query;
    enum format format;
    enum part part;
    const char *currency;
    int64_t after, last; /* the entries still to come */
    struct {
        int64_t last_in_books, closed_at, after, last; /* as journal_span.sql found them */
        int64_t last_subscriber; /* the event of the last that has been read */
    } balances;
};

enum column {
    NUMBER,
    EFFECTIVE_AT,
    KIND,
    DEBIT,
    CREDIT,
    AMOUNT,
    DOCUMENT_ID,
    SUBSCRIBER_ID,
    ACCOUNT_NUMBER,
    SUBSCRIBER_NAME,
    MEMBER_NAME,
    PROVIDER,
};

struct line {
    const PGresult *rows;
    int row;
    struct time_text date;
    const char *amount;
    struct decimal_text number; /* empty for a balance, as is the document */
    struct id_text document;
    const char *currency;
};

static const char *text_in(const struct line *line, enum column column)
{
    return db_text(line->rows, line->row, (int)column);
}

static bool is_harmless(const char *text, const char *letter)
{
    if (*letter == ' ')
        return letter > text && letter[-1] != ' ' && letter[1] != '\0';
    gunichar code = g_utf8_get_char(letter);
    return g_unichar_isalnum(code) || g_unichar_ismark(code) || strchr("-_./'", *letter) != NULL;
}

/* Users' text could end an account's name or begin a comment, so it is escaped as in a URL. */
static void append_escaped(GString *out, const char *text)
{
    const char *unwritten = text;
    for (const char *next = text; *next != '\0'; next = g_utf8_next_char(next)) {
        if (is_harmless(text, next))
            continue;
        g_string_append_len(out, unwritten, next - unwritten);
        for (unwritten = next; unwritten < g_utf8_next_char(next); unwritten++)
            g_string_append_printf(out, "%%%02X", (unsigned char)*unwritten);
    }
    g_string_append(out, unwritten);
}

/* A journal has millions of lines, for which printf is too slow. */
#define APPEND_ALL(out, ...) append_all(out, (const char *const[]){__VA_ARGS__, NULL})

static void append_all(GString *out, const char *const *texts)
{
    for (; *texts != NULL; texts++)
        g_string_append(out, *texts);
}

static void append_account(GString *out, const struct line *line, enum column side)
{
    enum account account = label_value(&account_labels, text_in(line, side));
    g_assert(account != 0);
    g_string_append(out, account_infos[account].exported_name);
    if (account_infos[account].holder == PER_SUBSCRIBER) {
        const char *number = text_in(line, ACCOUNT_NUMBER);
        append_escaped(out, number != NULL
                                ? number
                                : id_text(db_id(line->rows, line->row, SUBSCRIBER_ID)).text);
    } else if (account_infos[account].holder == PER_MEMBER) {
        append_escaped(out, text_in(line, MEMBER_NAME));
    } else if (account_infos[account].holder == PER_PROVIDER) {
        append_escaped(out, text_in(line, PROVIDER));
    }
}

static void append_transaction(GString *out, const struct line *line)
{
    bool is_entry = *line->number.text != '\0';
    APPEND_ALL(out, "\n", line->date.text, " ");
    if (is_entry)
        APPEND_ALL(out, "(", line->number.text, ") ");
    g_string_append(out, text_in(line, KIND));
    if (text_in(line, SUBSCRIBER_NAME) != NULL)
        append_escaped(g_string_append_c(out, ' '), text_in(line, SUBSCRIBER_NAME));
    APPEND_ALL(out, is_entry ? "  ; id:" : "", line->document.text, "\n");
    for (enum column side = DEBIT; side <= CREDIT; side++) {
        append_account(g_string_append(out, "    "), line, side);
        APPEND_ALL(out, side == DEBIT ? "  " : "  -", line->amount, " ", line->currency, "\n");
    }
}

static const char *const headers[] = {"entry", "date",       "kind",     "account",
                                      "debit", "credit",     "currency", "account_number",
                                      "name",  "document_id"};

static void append_rows(GString *out, const struct line *line)
{
    g_autoptr(GString) account = g_string_sized_new(63);
    for (enum column side = DEBIT; side <= CREDIT; side++) {
        append_account(g_string_truncate(account, 0), line, side);
        const char *cells[G_N_ELEMENTS(headers)] = {line->number.text,
                                                    line->date.text,
                                                    text_in(line, KIND),
                                                    account->str,
                                                    side == DEBIT ? line->amount : NULL,
                                                    side == CREDIT ? line->amount : NULL,
                                                    line->currency,
                                                    text_in(line, ACCOUNT_NUMBER),
                                                    text_in(line, SUBSCRIBER_NAME),
                                                    line->document.text};
        sheet_write_row(out, cells, G_N_ELEMENTS(cells));
    }
}

/* The first page is only the heading, and finds the entries' numbers. */
static void queue_sql(struct query *query, struct db *db)
{
    const struct journal *journal = (struct journal *)query;
    struct db_param from = db_time_param(journal->query.from.at);
    struct db_param until = db_time_param(journal->query.until.at);
    if (journal->part == HEADING)
        DB_QUEUE(db, SQL_JOURNAL_SPAN, from, until);
    else if (journal->part == BALANCES)
        DB_QUEUE(db, SQL_JOURNAL_BALANCES, from, db_time_param(journal->balances.closed_at),
                 db_int_param(journal->balances.last_in_books),
                 db_int_param(journal->balances.last_subscriber), db_int_param(PAGE_ENTRIES),
                 db_int_param(journal->balances.after), db_int_param(journal->balances.last));
    else
        DB_QUEUE(db, SQL_JOURNAL, db_int_param(journal->after),
                 db_int_param(MIN(journal->after + PAGE_ENTRIES, journal->last)), from, until);
}

static void begin(struct journal *journal, const PGresult *span, GString *body)
{
    const struct exchange *exchange = journal->query.exchange;
    journal->currency = arena_text(exchange->arena, db_text(span, 0, 0));
    journal->after = db_int(span, 0, 1);
    journal->last = db_int(span, 0, 2);
    journal->balances.last_in_books = db_int(span, 0, 3);
    journal->balances.closed_at = db_time(span, 0, 4);
    journal->balances.after = db_int(span, 0, 5);
    journal->balances.last = db_int(span, 0, 6);
    journal->part = journal->query.from.at > FIRST_INSTANT ? BALANCES : ENTRIES;
    if (journal->format == FORMAT_CSV) {
        sheet_write_row(g_string_append(body, BYTE_ORDER_MARK), headers, G_N_ELEMENTS(headers));
        return;
    }
    /* So that 1.500 is never read as thousands. */
    g_string_append_printf(body, "commodity 1000.%.*s %s\n",
                           exchange->caller.conventions.currency_digits, "0000", journal->currency);
}

static void append_page(const struct journal *journal, const PGresult *rows, GString *body)
{
    const struct conventions *conventions = &journal->query.exchange->caller.conventions;
    for (int row = 0; row < PQntuples(rows); row++) {
        struct decimal_text amount;
        struct line line = {
            .rows = rows,
            .row = row,
            .date = day_text(day_of(db_time(rows, row, EFFECTIVE_AT), conventions->zone)),
            .currency = journal->currency};
        if (journal->part == ENTRIES) {
            line.number = decimal_fixed(db_int(rows, row, NUMBER), 0);
            line.document = id_text(db_id(rows, row, DOCUMENT_ID));
            amount = decimal_fixed(db_int(rows, row, AMOUNT), conventions->currency_digits);
        }
        line.amount = journal->part == ENTRIES ? amount.text : text_in(&line, AMOUNT);
        if (line.amount != NULL)
            (journal->format == FORMAT_CSV ? append_rows : append_transaction)(body, &line);
    }
}

static void next_page(struct journal *journal, const PGresult *rows)
{
    int64_t last_number = PQntuples(rows) == 0 ? 0 : db_int(rows, PQntuples(rows) - 1, NUMBER);
    if (journal->part == ENTRIES)
        journal->after += PAGE_ENTRIES;
    else if (last_number == 0)
        journal->part = ENTRIES;
    else
        journal->balances.last_subscriber = last_number;
}

static enum problem render(struct query *query, const struct db *db, GString *body)
{
    struct journal *journal = (struct journal *)query;
    const PGresult *rows = db_result(db, 1);
    if (journal->part == HEADING) {
        begin(journal, rows, body);
    } else {
        append_page(journal, rows, body);
        next_page(journal, rows);
    }
    query->download.unfinished = journal->part == BALANCES || journal->after < journal->last;
    return PROBLEM_NONE;
}

static bool take_parameter(void *pointer, const char *name, char *text, struct complaint *complaint)
{
    struct journal *journal = pointer;
    bool is_format = g_str_equal(name, "format");
    if (!is_format && !g_str_equal(name, "from") && !g_str_equal(name, "until"))
        return complain(complaint, FIELD_UNKNOWN, name, NULL);
    if (*text == '\0')
        return true;
    const struct term term = {name, is_format ? TERM_CHOICE : TERM_TIME, .choices = &formats};
    struct value value;
    if (!exchange_read_parameter(journal->query.exchange, &term, text, &value, complaint))
        return false;
    if (is_format)
        journal->format = label_value(&formats, value.text);
    return is_format || query_note_time(&journal->query, name, value.number, complaint);
}

void serve_journal(struct exchange *exchange)
{
    struct journal *journal = ARENA_ARRAY(exchange->arena, struct journal, 1);
    *journal = (struct journal){.query = {.exchange = exchange,
                                          .slow = true,
                                          .queue_sql = queue_sql,
                                          .render = render,
                                          .from.at = FIRST_INSTANT,
                                          .until.at = LAST_INSTANT},
                                .format = FORMAT_CSV};
    struct complaint complaint = {.problem = FORBIDDEN};
    if (!exchange->caller.manager ||
        !exchange_take_parameters(exchange, take_parameter, journal, &complaint)) {
        exchange_complain(exchange, &complaint);
        return;
    }
    journal->query.from.at = MIN(journal->query.from.at, journal->query.until.at);
    bool csv = journal->format == FORMAT_CSV;
    journal->query.download.file_name = csv ? "journal.csv" : "books.journal";
    journal->query.download.media_type = csv ? CSV_MEDIA_TYPE : "text/plain; charset=utf-8";
    query_run(&journal->query);
}
