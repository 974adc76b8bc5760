#include "outbox/numbers.h"

#include "outbox/amounts.h"

/* The caller frees it with sqlite3_free. */
static char *explain(const char *name, struct quantity quantity, enum decimal_fault fault)
{
    switch (fault) {
    case DECIMAL_AMBIGUOUS:
        return sqlite3_mprintf("%s must be like 1500, 1.5 or 1.2550: as typed, its mark may be "
                               "for thousands or for decimals",
                               name);
    case DECIMAL_TOO_PRECISE:
        return sqlite3_mprintf("%s may have at most %d decimals", name, quantity_scale(quantity));
    case DECIMAL_TOO_LARGE:
        return sqlite3_mprintf("%s must be below %lld", name, (long long)quantity.limit);
    case DECIMAL_INEXACT:
        return sqlite3_mprintf("%s has too many digits for a JSON number: give a string", name);
    case DECIMAL_NEGATIVE:
        return sqlite3_mprintf("%s must not be negative", name);
    case DECIMAL_NOT_POSITIVE:
        return sqlite3_mprintf("%s must be above zero", name);
    default:
        return sqlite3_mprintf("%s must be a plain number, such as 1500", name);
    }
}

static void check_field(sanad_outbox *outbox, const char *name, const json_t *json,
                        int currency_digits)
{
    struct quantity quantity;
    if (json_is_null(json) || !quantity_named(name, currency_digits, &quantity))
        return;
    int64_t value = 0;
    enum decimal_fault fault = amount_read(json, quantity, &value);
    if (fault == DECIMAL_OK)
        return;
    formatted_auto *why = explain(name, quantity, fault);
    call_fail(outbox, SANAD_INVALID, why != NULL ? why : name);
}

void check_numbers(sanad_outbox *outbox, json_t *body, int currency_digits)
{
    for (size_t i = 0; i < json_array_size(body); i++)
        check_numbers(outbox, json_array_get(body, i), currency_digits);
    for (void *at = json_object_iter(body); at != NULL; at = json_object_iter_next(body, at)) {
        check_field(outbox, json_object_iter_key(at), json_object_iter_value(at), currency_digits);
        check_numbers(outbox, json_object_iter_value(at), currency_digits);
    }
}
