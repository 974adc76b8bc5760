#include "sms/phones.h"

#include "base/arena.h"
#include "base/log.h"
#include "phone_metadata.pb-c.h"

#include <string.h>

/* The library's interface is C++, but these two functions of it only hand over its data. */
const void *packed_regions(void) __asm__("_ZN4i18n12phonenumbers12metadata_getEv");
int packed_regions_size(void) __asm__("_ZN4i18n12phonenumbers13metadata_sizeEv");

enum {
    COUNTRY_CODES = 1000,
    MOST_REMEMBERED = 500000
};

struct phones {
    struct arena *arena;
    GHashTable *by_country;
    GSList *by_code[COUNTRY_CODES]; /* the regions that share each, the main one first */
    GHashTable *regexes;            /* by the address of their patterns */
    GHashTable *answers;            /* by country and number; both live in `texts` */
    GStringChunk *texts;
    GString *key;
};

struct phones *phones_new(void)
{
    struct phones *phones = g_new(struct phones, 1);
    *phones = (struct phones){
        .arena = arena_new(4096),
        .by_country = g_hash_table_new(g_str_hash, g_str_equal),
        .regexes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_regex_unref),
        .answers = g_hash_table_new(g_str_hash, g_str_equal),
        .texts = g_string_chunk_new(65536),
        .key = g_string_new(NULL),
    };
    ProtobufCBinaryData packed = {(size_t)packed_regions_size(), (uint8_t *)packed_regions()};
    const Phone__Regions *all = arena_unpack(phones->arena, &phone__regions__descriptor, packed);
    if (all == NULL)
        log_fatal("cannot read libphonenumber's data");
    for (size_t i = 0; i < all->n_regions; i++) {
        Phone__Region *region = all->regions[i];
        GSList **sharing = &phones->by_code[region->country_code % COUNTRY_CODES];
        *sharing = g_slist_insert(*sharing, region, region->main_country_for_code ? 0 : -1);
        g_hash_table_insert(phones->by_country, region->id, region);
    }
    return phones;
}

void phones_free(struct phones *phones)
{
    for (size_t code = 0; code < COUNTRY_CODES; code++)
        g_slist_free(phones->by_code[code]);
    g_hash_table_unref(phones->by_country);
    g_hash_table_unref(phones->regexes);
    g_hash_table_unref(phones->answers);
    g_string_chunk_free(phones->texts);
    g_string_free(phones->key, TRUE);
    arena_unref(phones->arena);
    g_free(phones);
}

/* `ending` is "$" for a pattern that must match the whole text. */
static bool starts_with(struct phones *phones, const char *digits, const char *pattern,
                        const char *ending, GMatchInfo **match)
{
    if (pattern == NULL)
        return false;
    GRegex *regex = g_hash_table_lookup(phones->regexes, pattern);
    if (regex == NULL) {
        g_autofree char *anchored = g_strconcat("^(?:", pattern, ")", ending, NULL);
        regex = g_regex_new(anchored, G_REGEX_RAW, 0, NULL);
        if (regex == NULL)
            log_fatal("cannot read a pattern of libphonenumber's", "pattern", pattern);
        g_hash_table_insert(phones->regexes, (void *)pattern, regex);
    }
    return g_regex_match(regex, digits, 0, match);
}

static const char *after(const GMatchInfo *match)
{
    int end = 0;
    g_match_info_fetch_pos(match, 0, NULL, &end);
    return g_match_info_get_string(match) + end;
}

/* NULL if there is no prefix. In some countries, part of it is kept or rewritten. */
static char *without_national_prefix(struct phones *phones, const Phone__Region *region,
                                     const char *digits)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!starts_with(phones, digits, region->national_prefix_for_parsing, "", &match))
        return NULL;
    int groups = g_regex_get_capture_count(g_match_info_get_regex(match));
    if (region->national_prefix_transform_rule == NULL ||
        g_match_info_get_match_count(match) <= groups)
        return g_strdup(after(match));
    g_autofree char *rule = g_strdup(region->national_prefix_transform_rule);
    g_autofree char *start =
        g_match_info_expand_references(match, g_strdelimit(rule, "$", '\\'), NULL);
    return g_strconcat(start, after(match), NULL);
}

static bool is_of_kind(struct phones *phones, const char *national, const Phone__NumberKind *kind)
{
    return kind != NULL && starts_with(phones, national, kind->national_number_pattern, "$", NULL);
}

static bool is_of_another_kind(struct phones *phones, const char *national,
                               const Phone__Region *region)
{
    const Phone__NumberKind *kinds[] = {
        region->fixed_line,      region->toll_free, region->premium_rate, region->shared_cost,
        region->personal_number, region->voip,      region->pager,        region->uan};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (is_of_kind(phones, national, kinds[i]))
            return true;
    return false;
}

static bool resembles(const char *national, const Phone__NumberKind *kind)
{
    const char *example = kind != NULL ? kind->example_number : NULL;
    return example != NULL && *national == *example && strlen(national) == strlen(example);
}

/* The data is as old as the system, and Debian 12's lacks Yemen's 78. So a number that it does not
 * know at all counts too, if it has a mobile's length and first digit. */
static bool is_mobile(struct phones *phones, const GSList *regions, const char *national)
{
    for (const GSList *each = regions; each != NULL; each = each->next)
        if (is_of_kind(phones, national, ((const Phone__Region *)each->data)->mobile))
            return true;
    for (const GSList *each = regions; each != NULL; each = each->next)
        if (is_of_another_kind(phones, national, each->data))
            return false;
    return regions != NULL && resembles(national, ((const Phone__Region *)regions->data)->mobile);
}

static char *mobile_number(struct phones *phones, int code, const char *national)
{
    return is_mobile(phones, phones->by_code[code], national)
               ? g_strdup_printf("+%d%s", code, national)
               : NULL;
}

static char *read_national(struct phones *phones, const Phone__Region *region, const char *digits)
{
    g_autofree char *bare = without_national_prefix(phones, region, digits);
    char *number = bare != NULL ? mobile_number(phones, region->country_code, bare) : NULL;
    return number != NULL ? number : mobile_number(phones, region->country_code, digits);
}

/* No country's code is the start of another's. `only_code` is zero for any. */
static char *read_international(struct phones *phones, const char *digits, int only_code)
{
    int code = 0;
    while (*digits != '\0' && phones->by_code[code] == NULL) {
        code = 10 * code + *digits++ - '0';
        if (code == 0 || code >= COUNTRY_CODES)
            return NULL;
    }
    bool wanted = phones->by_code[code] != NULL && (only_code == 0 || code == only_code);
    return wanted ? read_national(phones, phones->by_code[code]->data, digits) : NULL;
}

static char *read_number(struct phones *phones, const Phone__Region *home, const char *written)
{
    g_auto(GStrv) groups = g_strsplit_set(written, " -./()", 0);
    g_autofree char *joined = g_strjoinv("", groups);
    const char *digits = joined + (*joined == '+');
    if (digits[strspn(digits, "0123456789")] != '\0')
        return NULL;
    char *number = digits != joined ? read_international(phones, digits, 0) : NULL;
    if (number != NULL || home == NULL)
        return number;

    g_autoptr(GMatchInfo) exit_code = NULL;
    if (starts_with(phones, digits, home->international_prefix, "", &exit_code))
        number = read_international(phones, after(exit_code), 0);
    if (number != NULL || digits != joined)
        return number;
    number = read_national(phones, home, digits);
    return number != NULL ? number : read_international(phones, digits, home->country_code);
}

const char *phone_e164(struct phones *phones, const char *country, const char *written)
{
    const char *key = g_string_append(g_string_assign(phones->key, country), written)->str;
    void *answer = NULL;
    if (g_hash_table_lookup_extended(phones->answers, key, NULL, &answer))
        return answer;
    if (g_hash_table_size(phones->answers) == MOST_REMEMBERED) {
        g_hash_table_remove_all(phones->answers);
        g_string_chunk_clear(phones->texts);
    }
    g_autofree char *number =
        read_number(phones, g_hash_table_lookup(phones->by_country, country), written);
    answer = number == NULL ? NULL : g_string_chunk_insert(phones->texts, number);
    g_hash_table_insert(phones->answers, g_string_chunk_insert(phones->texts, key), answer);
    return answer;
}
