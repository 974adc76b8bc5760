#include "core/quantities.h"

#include <string.h>

int quantity_scale(struct quantity quantity)
{
    return quantity.scale == SCALE_UNKNOWN ? MOST_CURRENCY_DIGITS : quantity.scale;
}

enum decimal_fault quantity_check(struct quantity quantity, int64_t value)
{
    if (quantity.sign == POSITIVE && value <= 0)
        return DECIMAL_NOT_POSITIVE;
    if (quantity.sign == NOT_NEGATIVE && value < 0)
        return DECIMAL_NEGATIVE;
    int64_t limit = quantity.limit * power_of_ten(quantity_scale(quantity));
    return value >= limit || value <= -limit ? DECIMAL_TOO_LARGE : DECIMAL_OK;
}

bool quantity_named(const char *name, int currency_digits, struct quantity *quantity)
{
    const struct quantity reading = {READING_SCALE, NOT_NEGATIVE, READING_LIMIT};
    const struct {
        const char *name;
        struct quantity quantity;
    } fields[] = {
        {"amount", {currency_digits, POSITIVE, MONEY_LIMIT}},
        {"fixed_fee", {currency_digits, NOT_NEGATIVE, MONEY_LIMIT}},
        {"minimum_balance", {currency_digits, NOT_NEGATIVE, MONEY_LIMIT}},
        {"opening_balance", {currency_digits, SIGNED, MONEY_LIMIT}},
        {"reading", reading},
        {"previous_reading", reading},
        {"initial_reading", reading},
        {"final_reading", reading},
        {"up_to", {READING_SCALE, POSITIVE, READING_LIMIT}},
        {"multiplier", {READING_SCALE, POSITIVE, MULTIPLIER_LIMIT}},
        {"price_per_kwh", {PRICE_SCALE, NOT_NEGATIVE, PRICE_LIMIT}},
        {"digits", {0, POSITIVE, METER_DIGITS_LIMIT}},
        {"voucher_number", {0, POSITIVE, VOUCHER_LIMIT}},
    };
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        if (strcmp(fields[i].name, name) == 0) {
            *quantity = fields[i].quantity;
            return true;
        }
    }
    return false;
}

enum decimal_fault quantity_from_typed(struct quantity quantity, char *text, int64_t *value)
{
    enum decimal_fault fault = decimal_from_typed(text, quantity.scale, value);
    return fault != DECIMAL_OK ? fault : quantity_check(quantity, *value);
}

enum decimal_fault quantity_from_double(struct quantity quantity, double number, int64_t *value)
{
    enum decimal_fault fault = decimal_from_double(number, quantity_scale(quantity), value);
    return fault != DECIMAL_OK ? fault : quantity_check(quantity, *value);
}
