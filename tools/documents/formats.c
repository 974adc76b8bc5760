#include "documents/formats.h"

#include "api/values.h"
#include "base/digest.h"

json_t *label_words(const struct labels *labels)
{
    json_t *words = json_array();
    for (const char *const *name = labels->names + 1; *name != NULL; name++)
        json_array_append_new(words, json_string(*name));
    return words;
}

/* Where a schema stands for the set, the fields share it, and so a generated client has one type.
 */
static json_t *choice(const struct draft *draft, const struct labels *labels)
{
    FOR_EACH_MEMBER (at, draft->schemas) {
        const char *set = member_text(json_object_iter_value(at), "x-labels");
        if (set != NULL && g_strcmp0(set, labels->type) == 0)
            return reference("schemas", json_object_iter_key(at));
    }
    return json_pack("{s:s, s:o}", "type", "string", "enum", label_words(labels));
}

/* Without a format, a generated client holds an integer in 32 bits. */
static json_t *sized(json_t *integer, const struct term *term)
{
    if (term->limit == 0 || term->limit > INT32_MAX)
        json_object_set_new(integer, "format", json_string("int64"));
    return integer;
}

static json_t *count_input(const struct term *term)
{
    json_int_t most = term->limit - 1;
    json_int_t least = term->sign == SIGNED ? -most : term->sign == POSITIVE;
    return sized(json_pack("{s:s, s:I, s:I}", "type", "integer", "minimum", least, "maximum", most),
                 term);
}

/* JSON Schema cannot bound a number that is written as a string, so the description does. */
static json_t *decimal_input(const struct term *term)
{
    static const char *const ranges[] = {[NOT_NEGATIVE] = "From 0 to below",
                                         [POSITIVE] = "Above 0 and below",
                                         [SIGNED] = "Of either sign, and in size below"};
    bool is_money = term->type == TERM_MONEY;
    g_autofree char *decimals =
        is_money ? g_strdup("the currency's") : g_strdup_printf("%d", term->scale);
    json_t *format = reference("schemas", is_money ? "MoneyInput" : "DecimalInput");
    json_object_set_new(format, "description",
                        json_sprintf("%s %s, to %s decimals.", ranges[term->sign],
                                     decimal_fixed(term->limit, 0).text, decimals));
    return format;
}

static json_t *text_input(json_int_t shortest, json_int_t longest)
{
    return json_pack("{s:s, s:o*, s:I}", "type", "string", "minLength",
                     shortest > 0 ? json_integer(shortest) : NULL, "maxLength", longest);
}

static json_t *secret_input(json_int_t shortest, json_int_t longest)
{
    json_t *format = text_input(shortest, longest);
    json_object_set_new(format, "writeOnly", json_true());
    return format;
}

json_t *request_format(const struct draft *draft, const struct term *term)
{
    switch (term->type) {
    case TERM_ID:
        return reference("schemas", "Id");
    case TERM_TIME:
        return reference("schemas", "TimeInput");
    case TERM_FLAG:
        return json_pack("{s:s}", "type", "boolean");
    case TERM_COUNT:
        return count_input(term);
    case TERM_DECIMAL:
    case TERM_MONEY:
        return decimal_input(term);
    case TERM_TEXT:
    case TERM_CODE:
        return text_input(term->may_be_empty ? 0 : 1, term->limit);
    case TERM_CHOICE:
        return choice(draft, term->choices);
    case TERM_TOKEN:
        return secret_input(SHORTEST_TOKEN, LONGEST_TOKEN);
    case TERM_SECRET:
        return secret_input(1, term->limit);
    case TERM_DIGEST:
        return json_pack("{s:s, s:o}", "type", "string", "pattern",
                         json_sprintf("^[0-9a-fA-F]{%d}$", 2 * DIGEST_BYTES));
    case TERM_LIST:
        break;
    }
    return json_pack("{s:s, s:I}", "type", "array", "maxItems", (json_int_t)term->limit);
}

static json_t *of_type(const char *type, bool nullable)
{
    return nullable ? json_pack("{s:[s,s]}", "type", type, "null")
                    : json_pack("{s:s}", "type", type);
}

static json_t *shared_format(const char *name, bool nullable)
{
    g_autofree char *full_name = g_strconcat(name, nullable ? "OrNull" : "", NULL);
    return reference("schemas", full_name);
}

static json_t *choice_or_null(const struct labels *labels)
{
    json_t *words = label_words(labels);
    json_array_append_new(words, json_null());
    json_t *format = of_type("string", true);
    json_object_set_new(format, "enum", words);
    return format;
}

json_t *answer_format(const struct draft *draft, const struct term *term, bool nullable)
{
    switch (term->type) {
    case TERM_ID:
        return shared_format("Id", nullable);
    case TERM_TIME:
        return shared_format("Time", nullable);
    case TERM_DECIMAL:
        return shared_format("Decimal", nullable);
    case TERM_MONEY:
        return shared_format("Money", nullable);
    case TERM_FLAG:
        return of_type("boolean", nullable);
    case TERM_COUNT:
        return sized(of_type("integer", nullable), term);
    case TERM_CHOICE:
        return nullable ? choice_or_null(term->choices) : choice(draft, term->choices);
    case TERM_LIST:
        return of_type("array", nullable);
    default:
        return of_type("string", nullable);
    }
}
