#include "people.h"

/* clang-format off */
static const char *const given_names[] = {
    "محمد", "أحمد", "علي", "عبد الله", "صالح", "حسن", "حسين", "يحيى", "ناصر", "سعيد", "قاسم", "خالد",
    "عبد الرحمن", "إبراهيم", "فاطمة", "مريم", "عائشة", "هدى", "أمل", "سالم", "عمر", "عثمان", "منصور",
    "فؤاد", "نبيل", "جميل", "هاني", "وليد", "ماجد", "طارق", "ياسر", "أروى", "بلقيس", "سمير", "رشاد",
    "مهدي", "هشام", "زكريا", "شوقي", "لطفي"};
static const char *const family_letters[] = {
    "ح", "م", "ش", "س", "ع", "ق", "ب", "ر", "د", "ز", "ص", "ج", "ن", "ه", "ك", "ط", "ف", "خ"};
static const char *const trades[] = {"بقالة", "ورشة", "مخبز", "Cafe", "Clinic", "صيدلية"};
static const char *const phone_prefixes[] = {"", "", "0", "+967", "00967 "};
static const char *const operators[] = {"77", "73", "71", "78"};
/* clang-format on */

bool chance(GRand *dice, double probability)
{
    return g_rand_double(dice) < probability;
}

/* The first of the choices are the likeliest. */
static const char *pick(GRand *dice, const char *const *choices, size_t count)
{
    double share = g_rand_double(dice);
    return choices[(size_t)(share * share * (double)count)];
}
#define PICK(choices) pick(dice, choices, G_N_ELEMENTS(choices))

static void make_name(GRand *dice, struct person *person)
{
    g_autoptr(GString) name = g_string_new(NULL);
    if (chance(dice, 0.08))
        g_string_append_printf(name, "%s ", PICK(trades));
    for (int generations = g_rand_int_range(dice, 2, 4); generations > 0; generations--)
        g_string_append_printf(name, "%s ", PICK(given_names));
    g_string_append(name, "ال");
    for (int letters = 0; letters < 3; letters++)
        g_string_append(name, PICK(family_letters));
    g_strlcpy(person->name, g_string_append(name, "ي")->str, sizeof person->name);
}

struct person make_person(GRand *dice, int place)
{
    struct person person = {0};
    make_name(dice, &person);
    if (chance(dice, 0.9)) {
        const char *prefix = PICK(phone_prefixes);
        const char *network = PICK(operators);
        g_snprintf(person.phone, sizeof person.phone, "%s%s%07d", prefix, network,
                   g_rand_int_range(dice, 0, 10000000));
    }
    g_snprintf(person.account_number, sizeof person.account_number, "%c-%06d",
               'A' + g_rand_int_range(dice, 0, 8), place + 1);
    g_snprintf(person.serial, sizeof person.serial, "%d%06d", g_rand_int_range(dice, 1000, 2600),
               place);
    person.reading = g_rand_int_range(dice, 0, 9000);
    person.usual_kwh = g_rand_int_range(dice, 8, chance(dice, 0.1) ? 900 : 90);
    person.opening_balance = chance(dice, 0.3) ? 50 * g_rand_int_range(dice, -40, 600) : 0;
    return person;
}
