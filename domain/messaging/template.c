#include "messaging/template.h"

#include "core/decimal.h"

#include <string.h>

enum placeholder {
    AMOUNT,
    BALANCE,
    STANDING,
    CURRENCY,
    STATION,
    NAME,
    ACCOUNT_NUMBER,
    INVOICE_NUMBER, /* from here on, only an invoice and its void have them */
    PREVIOUS_READING,
    READING,
    CONSUMPTION,
    PLACEHOLDERS
};

static const char *const names[PLACEHOLDERS] = {
    "{amount}",         "{balance}", "{standing}",         "{currency}", "{station}",    "{name}",
    "{account_number}", "{number}",  "{previous_reading}", "{reading}",  "{consumption}"};

/* PLACEHOLDERS if none starts here. */
static enum placeholder placeholder_at(const char *text)
{
    enum placeholder found = 0;
    while (found < PLACEHOLDERS && strncmp(text, names[found], strlen(names[found])) != 0)
        found++;
    return found;
}

bool template_check(const char *template, enum sms_occasion occasion, struct complaint *complaint)
{
    enum placeholder count =
        occasion == OCCASION_INVOICE || occasion == OCCASION_VOID ? PLACEHOLDERS : INVOICE_NUMBER;
    for (const char *at = template; (at = strpbrk(at, "{}")) != NULL; at = strchr(at, '}') + 1) {
        if (placeholder_at(at) < count)
            continue;
        g_autoptr(GString) known = g_string_new(names[0]);
        for (enum placeholder each = 1; each < count; each++)
            g_string_append_printf(known, " %s", names[each]);
        return complain(complaint, TEMPLATE_INVALID, "text", known->str);
    }
    return true;
}

static GString *append_number(GString *out, int64_t value, int scale)
{
    return g_string_append(out, decimal_trimmed(value, scale).text);
}

static GString *append_fact(GString *out, enum placeholder which, const struct sms_facts *facts)
{
    static const char *const standings[][2] = {
        [SMS_ARABIC] = {"المستحق عليك ", "رصيدك الدائن "},
        [SMS_ENGLISH] = {"You owe ", "Your credit is "},
    };
    switch (which) {
    case AMOUNT:
        return append_number(out, facts->amount, facts->currency_digits);
    case BALANCE:
        return append_number(out, facts->balance, facts->currency_digits);
    case STANDING:
        g_string_append(out, standings[facts->language][facts->balance < 0]);
        return append_number(out, ABS(facts->balance), facts->currency_digits);
    case CURRENCY:
        return g_string_append(out, facts->currency);
    case STATION:
        return g_string_append(out, facts->station);
    case NAME:
        return facts->name == NULL ? out : g_string_append(out, facts->name);
    case ACCOUNT_NUMBER:
        return facts->account_number == NULL ? out : g_string_append(out, facts->account_number);
    case INVOICE_NUMBER:
        return append_number(out, facts->number, 0);
    case PREVIOUS_READING:
        return append_number(out, facts->previous_reading, READING_SCALE);
    case READING:
        return append_number(out, facts->reading, READING_SCALE);
    case CONSUMPTION:
        return append_number(out, facts->consumption, CONSUMPTION_SCALE);
    case PLACEHOLDERS:
        break;
    }
    return g_string_append_c(out, '{');
}

void template_fill(GString *out, const char *template, const struct sms_facts *facts)
{
    g_string_truncate(out, 0);
    for (const char *brace; (brace = strchr(template, '{')) != NULL;) {
        enum placeholder which = placeholder_at(brace);
        append_fact(g_string_append_len(out, template, brace - template), which, facts);
        template = brace + (which < PLACEHOLDERS ? strlen(names[which]) : 1);
    }
    g_string_append(out, template);
}
