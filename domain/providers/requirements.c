#include "providers/requirements.h"

#include <string.h>

static bool is_provider(const char *field, const char *name, struct complaint *complaint)
{
    if (label_value(&provider_labels, name) != 0)
        return true;
    g_autofree char *choices = g_strjoinv(", ", (char **)provider_labels.names + 1);
    return complain(complaint, FIELD_NOT_A_CHOICE, field, choices);
}

/* It goes into a URL, a header or a form. */
static bool is_identifier(const char *field, const char *text, struct complaint *complaint)
{
    static const char allowed[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-";
    return text == NULL || text[strspn(text, allowed)] == '\0' ||
           complain(complaint, FIELD_NOT_AN_IDENTIFIER, field, NULL);
}

bool check_provider_account(const Sanad__Command *command, struct complaint *complaint)
{
    const Sanad__SaveProviderAccount *account = command->save_provider_account;
    return is_provider("provider", account->provider, complaint) &&
           is_identifier("environment", account->environment, complaint);
}

struct msisdn msisdn_of(const char *phone)
{
    enum {
        SHORTEST = 8
    };
    struct msisdn msisdn = {""};
    size_t length = 0;
    phone += *phone == '+' ? 1 : g_str_has_prefix(phone, "00") ? 2 : 0;
    for (; *phone != '\0'; phone++) {
        if (*phone == ' ' || *phone == '-')
            continue;
        if (!g_ascii_isdigit(*phone) || length == sizeof msisdn.digits - 1)
            return (struct msisdn){""};
        msisdn.digits[length++] = *phone;
    }
    return length < SHORTEST || msisdn.digits[0] == '0' ? (struct msisdn){""} : msisdn;
}

static bool has_what_it_needs(const Sanad__RequestProviderPayment *payment, const char *provider,
                              struct complaint *complaint)
{
    if (label_value(&provider_labels, provider) == PROVIDER_STRIPE)
        return payment->payment_method != NULL ||
               complain(complaint, FIELD_MISSING, "payment_method", NULL);
    if (payment->payer_phone == NULL)
        return complain(complaint, FIELD_MISSING, "payer_phone", NULL);
    return msisdn_of(payment->payer_phone).digits[0] != '\0' ||
           complain(complaint, PHONE_NOT_INTERNATIONAL, "payer_phone", NULL);
}

bool check_provider_payment(const Sanad__Command *command, struct complaint *complaint)
{
    const Sanad__RequestProviderPayment *payment = command->request_provider_payment;
    const char *fallback = payment->fallback_provider;
    if (!is_provider("provider", payment->provider, complaint) ||
        !has_what_it_needs(payment, payment->provider, complaint) ||
        !is_identifier("payment_method", payment->payment_method, complaint) ||
        !is_identifier("customer", payment->customer, complaint))
        return false;
    if (g_strcmp0(fallback, payment->provider) == 0)
        return complain(complaint, FIELD_SAME_AS_ANOTHER, "fallback_provider", "provider");
    return fallback == NULL || has_what_it_needs(payment, fallback, complaint);
}

bool check_bank_statement(const Sanad__Command *command, struct complaint *complaint)
{
    const Sanad__Reconcile *statement = command->reconcile;
    if (statement->provider[0] == '\0')
        return complain(complaint, FIELD_EMPTY, "provider", NULL);
    return statement->until > statement->from ||
           complain(complaint, FIELD_OUT_OF_ORDER, "until", "from");
}

static bool is_among(const char *currency, const char *list)
{
    return strlen(currency) == 3 && strstr(list, currency) != NULL;
}

int stripe_digits(const char *currency)
{
    if (is_among(currency, "BIF CLP DJF GNF JPY KMF KRW MGA PYG RWF VND VUV XAF XOF XPF"))
        return 0;
    return is_among(currency, "BHD JOD KWD OMR TND") ? 3 : 2;
}

bool stripe_amount(const char *currency, int currency_digits, int64_t amount, int64_t *units)
{
    const int64_t past_eight_digits = 100000000;
    int digits = stripe_digits(currency);
    if (g_str_equal(currency, "UGX")) /* Stripe's own pages disagree on it by a factor of 100 */
        return false;
    int64_t scaled = 0;
    if (__builtin_mul_overflow(amount, power_of_ten(digits), &scaled) ||
        scaled % power_of_ten(currency_digits) != 0)
        return false;
    *units = scaled / power_of_ten(currency_digits);
    return *units < past_eight_digits && (digits < 3 || *units % 10 == 0);
}
