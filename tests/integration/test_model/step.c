#include "step.h"

#include "support/story.h"

#include <inttypes.h>

static void release(void *fields)
{
    json_decref(fields);
}

json_t *new_fields(void)
{
    return keep(json_object(), release);
}

const char *uuid_of(int id)
{
    return text("00000000-0000-4000-8000-%012d", id);
}

static const char *fixed(int64_t value, int decimals)
{
    if (decimals == 0)
        return text("%" PRId64, value);
    return text("%s%" PRId64 ".%0*" PRId64, value < 0 ? "-" : "", ABS(value) / ten_to(decimals),
                decimals, ABS(value) % ten_to(decimals));
}

static const char *trimmed(int64_t value, int decimals)
{
    return decimals > 0 && value % 10 == 0 ? trimmed(value / 10, decimals - 1)
                                           : fixed(value, decimals);
}

static const char *rfc_3339(int64_t seconds)
{
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc(seconds);
    return keep(g_date_time_format_iso8601(moment), g_free);
}

static const char *spelled(int64_t code)
{
    static const char *const beginnings[SPELLINGS] = {"no7-", "NO 7-", "No٧-"};
    return code == NONE ? "" : text("%s%" PRId64, beginnings[code % SPELLINGS], code / SPELLINGS);
}

static bool among(const char *name, const char *names)
{
    return strstr(text(" %s ", names), text(" %s ", name)) != NULL;
}

static json_t *number_on_the_wire(const char *name, int64_t value, const struct setting *setting,
                                  const char *station_id)
{
    if (g_str_has_suffix(name, "_id") || among(name, "id replaces carried_into corrects"))
        return value == NONE ? json_null() : json_string(uuid_of((int)value));
    if (g_str_has_suffix(name, "_at") || among(name, "until effective_from effective_until"))
        return json_string(rfc_3339(value));
    if (g_str_has_suffix(name, "reading") || among(name, "multiplier up_to"))
        return json_string(trimmed(value, 3));
    if (among(name, "consumption unbilled_consumption price_per_kwh"))
        return json_string(trimmed(value, 6));
    if (among(name, "serial account_number provider provider_reference"))
        return json_string(spelled(value));
    if (among(name, "number digits voucher_number"))
        return json_integer(value);
    if (among(name, "token"))
        return json_string(text("%s-%" PRId64, station_id, value));
    return json_string(fixed(value, setting->digits));
}

json_t *on_the_wire(json_t *fields, const struct setting *setting, const char *station_id)
{
    json_t *wire = new_fields();
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(fields, name, value)
    {
        if (json_is_integer(value)) {
            json_object_set_new(
                wire, name,
                number_on_the_wire(name, json_integer_value(value), setting, station_id));
        } else if (json_is_array(value)) {
            json_t *list = json_array();
            for (size_t i = 0; i < json_array_size(value); i++)
                json_array_append(list, on_the_wire(json_array_get(value, i), setting, station_id));
            json_object_set_new(wire, name, list);
        } else {
            json_object_set(wire, name, value);
        }
    }
    return wire;
}
