/* One text, read as a decimal, a time, an id and a field of every other kind. */
#include "fuzz.h"

#include "base/text.h"
#include "base/times.h"
#include "core/decimal.h"

#include <math.h>

static void check_decimal(const char *text, int scale)
{
    int64_t value = 0, again = 0;
    if (decimal_parse(text, scale, &value) != DECIMAL_OK)
        return;
    HOLDS(decimal_parse(decimal_fixed(value, scale).text, scale, &again) == DECIMAL_OK);
    HOLDS(again == value);
    HOLDS(decimal_parse(decimal_trimmed(value, scale).text, scale, &again) == DECIMAL_OK);
    HOLDS(again == value);

    /* The C library is the second opinion. */
    g_autoptr(GString) plain = g_string_new(text);
    g_string_replace(plain, ",", "", 0);
    g_string_replace(plain, (char[]){THOUSANDS_MARK, '\0'}, "", 0);
    HOLDS(g_ascii_strtod(plain->str, NULL) ==
          g_ascii_strtod(decimal_fixed(value, scale).text, NULL));
}

static void check_double(const char *text, int scale)
{
    double number = g_ascii_strtod(text, NULL);
    int64_t value = 0;
    if (isfinite(number) && decimal_from_double(number, scale, &value) == DECIMAL_OK)
        HOLDS(g_ascii_strtod(decimal_fixed(value, scale).text, NULL) == number);
}

static void check_time(const char *text, GTimeZone *zone)
{
    int64_t instant = 0, again = 0;
    if (!time_parse(text, zone, &instant))
        return;
    HOLDS(instant >= FIRST_INSTANT && instant <= LAST_INSTANT);
    HOLDS(time_parse(time_text(instant).text, zone, &again) && again == instant);
    struct day day = day_of(instant, zone);
    HOLDS(day.month >= 1 && day.month <= 12 && day.day >= 1 && day.day <= 31);
}

static void check_id(const char *bytes, size_t size)
{
    struct id id;
    if (id_parse(bytes, size, &id))
        HOLDS(g_ascii_strncasecmp(id_text(id).text, bytes, size) == 0);
}

/* The fingerprint covers a value's text, so that must be a spelling of the same value. */
static void check_field(const struct reader *reader, const struct term *term, const char *bytes,
                        size_t size)
{
    g_autoptr(GString) text = g_string_new_len(bytes, (gssize)size);
    struct value value, again;
    if (!value_from_text(reader, term, term->name, text->str, size, &value)) {
        HOLDS(problem_info(reader->complaint->problem)->status == 422);
        return;
    }
    HOLDS(value_from_text(reader, term, term->name, value.text, strlen(value.text), &again));
    HOLDS(again.number == value.number && g_str_equal(again.text, value.text));
}

void fuzz(struct input *input)
{
    static const char *const fields[] = {"id",     "read_at", "rollover", "digits",
                                         "amount", "balance", "reading",  "price_per_kwh",
                                         "name",   "phone",   "provider", "token_sha256",
                                         "method"};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        check_field(&input->reader, term_named(fields[i]), input->bytes, input->size);
    check_id(input->bytes, input->size);

    const char *text = next_text(input);
    for (int scale = 0; scale <= PRICE_SCALE; scale++) {
        check_decimal(text, scale);
        check_double(text, scale);
    }
    check_time(text, input->reader.conventions.zone);
    g_autofree char *folded = text_folded(text);
    HOLDS(g_utf8_validate(folded, -1, NULL) && strchr(folded, ' ') == NULL);
}
