#include "outbox/amounts.h"

#include <stdlib.h>
#include <string.h>

enum decimal_fault amount_read(const json_t *json, struct quantity quantity, int64_t *value)
{
    if (json_is_number(json))
        return quantity_from_double(quantity, json_number_value(json), value);
    char *text = json_is_string(json) ? strdup(json_string_value(json)) : NULL;
    enum decimal_fault fault =
        text != NULL ? quantity_from_typed(quantity, text, value) : DECIMAL_MALFORMED;
    free(text);
    return fault;
}

int64_t quantity_or(const json_t *object, const char *name, int currency_digits, int64_t otherwise)
{
    struct quantity quantity;
    int64_t value = 0;
    bool is_sound = quantity_named(name, currency_digits, &quantity) &&
                    amount_read(json_object_get(object, name), quantity, &value) == DECIMAL_OK;
    return is_sound ? value : otherwise;
}

bool amount_in(const json_t *object, const char *name, int scale, int64_t *value)
{
    struct quantity any = {scale, SIGNED, INT64_MAX / power_of_ten(scale)};
    int64_t read = 0;
    if (amount_read(json_object_get(object, name), any, &read) != DECIMAL_OK)
        return false;
    *value = read;
    return true;
}

int64_t amount_or(const json_t *object, const char *name, int scale, int64_t otherwise)
{
    amount_in(object, name, scale, &otherwise);
    return otherwise;
}

json_t *amount_fixed(int64_t value, int scale)
{
    return json_string(decimal_fixed(value, scale).text);
}

json_t *amount_trimmed(int64_t value, int scale)
{
    return json_string(decimal_trimmed(value, scale).text);
}

int currency_digits_in(const json_t *station, int otherwise)
{
    int64_t digits = amount_or(station, "currency_digits", 0, -1);
    return digits >= 0 && digits <= MOST_CURRENCY_DIGITS ? (int)digits : otherwise;
}
