#include "api/path.h"
#include "base/times.h"
#include "providers/rules.h"
#include "providers/settlement.h"

/* As long as Stripe goes on sending a notice. */
#define SECRET_OVERLAP (SECOND * 3600 * 72)

static struct provider_account *open_account(struct decision *decision, enum provider provider)
{
    return ADD(decision, provider_account, .id = account_key(provider), .provider = provider,
               .public_id = decision->key, .availability = ENABLED, .when_open = WHEN_OPEN_QUEUE,
               .concurrency = 8, .timeout_seconds = 20, .deadline_seconds = 120,
               .max_unknown_seconds = 86400);
}

static void take_credentials(struct provider_account *account,
                             const Sanad__SaveProviderAccount *request, int64_t now)
{
    if (request->has_notice_secret && account->notice_secret.data != NULL) {
        account->old_notice_secret = account->notice_secret;
        account->old_notice_secret_until = now + SECRET_OVERLAP;
    }
    account->notice_secret = GIVEN(request, notice_secret, account->notice_secret);
    account->secret_key = GIVEN(request, secret_key, account->secret_key);
    account->api_user = GIVEN(request, api_user, account->api_user);
    account->api_key = GIVEN(request, api_key, account->api_key);
    account->subscription_key = GIVEN(request, subscription_key, account->subscription_key);
    account->refund_api_user = GIVEN(request, refund_api_user, account->refund_api_user);
    account->refund_api_key = GIVEN(request, refund_api_key, account->refund_api_key);
    account->refund_subscription_key =
        GIVEN(request, refund_subscription_key, account->refund_subscription_key);
    if (request->environment != NULL)
        account->environment = request->environment;
}

static void take_policy(struct provider_account *account, const Sanad__SaveProviderAccount *request)
{
    if (request->availability != NULL)
        account->availability = label_value(&availability_labels, request->availability);
    if (request->when_open != NULL)
        account->when_open = label_value(&when_open_labels, request->when_open);
    account->concurrency = GIVEN(request, concurrency, account->concurrency);
    account->timeout_seconds = GIVEN(request, timeout_seconds, account->timeout_seconds);
    account->deadline_seconds = GIVEN(request, deadline_seconds, account->deadline_seconds);
    account->max_unknown_seconds =
        GIVEN(request, max_unknown_seconds, account->max_unknown_seconds);
}

static bool is_complete(const struct provider_account *account)
{
    if (account->provider == PROVIDER_STRIPE)
        return account->secret_key.data != NULL;
    return account->environment != NULL && account->api_user.data != NULL &&
           account->api_key.data != NULL && account->subscription_key.data != NULL;
}

/* A station has one account at each provider, so saving again changes it. */
enum problem decide_save_provider_account(struct decision *decision)
{
    const Sanad__SaveProviderAccount *request = decision->command->save_provider_account;
    enum provider provider = label_value(&provider_labels, request->provider);
    struct provider_account *account = find_account(decision, provider);
    if (account == NULL)
        account = open_account(decision, provider);
    take_credentials(account, request, decision->arrived_at);
    take_policy(account, request);
    if (!is_complete(account))
        return PROVIDER_ACCOUNT_INCOMPLETE;
    announce(decision, EVENT_PROVIDER_ACCOUNT_SAVED, decision->key, NO_ID);

    g_autofree char *notice_path = path_fill(NOTICE_PATH, account->public_id);
    Sanad__ProviderAccountAnswer answer = SANAD__PROVIDER_ACCOUNT_ANSWER__INIT;
    answer.id = id_field(&account->public_id);
    answer.provider = request->provider;
    answer.notice_path = notice_path;
    answer.availability = label_name(&availability_labels, account->availability);
    answer.when_open = label_name(&when_open_labels, account->when_open);
    answer.concurrency = account->concurrency;
    answer.timeout_seconds = account->timeout_seconds;
    answer.deadline_seconds = account->deadline_seconds;
    answer.max_unknown_seconds = account->max_unknown_seconds;
    return give_answer(decision, &answer.base);
}
