/* A Stripe-Signature on the first line, an HTTP status on the second, and then a body: read as
 * each provider's notice, and as its answer to each step of a charge and of a refund. */
#include "commands.h"

#include "base/secrets.h"
#include "base/times.h"
#include "ingress/commands/notices.h"
#include "payment/adapter.h"
#include "providers/stripe.h"

#include <stdlib.h>

#define SECRET "whsec_of_the_fuzzer"
#define SIGNED_AT "1792281600"

static void check_signature(const char *header, ProtobufCBinaryData body)
{
    g_autoptr(GString) message = g_string_new(SIGNED_AT ".");
    g_string_append_len(message, (const char *)body.data, (gssize)body.len);
    struct digest_text mac =
        digest_text(hmac_sha256(SECRET, strlen(SECRET), message->str, message->len).bytes);
    g_autofree char *among_others = g_strconcat(header, ",t=" SIGNED_AT ",v1=", mac.text, NULL);

    HOLDS(!stripe_signature_holds(header, body, "whsec_of_another", FUZZ_NOW));
    HOLDS(stripe_signature_holds(among_others, body, SECRET, FUZZ_NOW));
    HOLDS(!stripe_signature_holds(among_others, body, SECRET, FUZZ_NOW + 301 * SECOND));
}

static void check_notice(struct arena *arena, enum provider provider, ProtobufCBinaryData body)
{
    Sanad__Command command;
    if (notice_read(arena, provider, (struct id){{1}}, body, FUZZ_NOW, &command) != PROBLEM_NONE)
        return;
    check_command_travels(arena, &command);
    if (provider == PROVIDER_MOMO) /* nothing signs it, so it must settle nothing */
        HOLDS(label_value(&finding_labels, command.provider_notice->finding) == FOUND_HINT);
}

static void check_answer(struct provider_call call, enum provider provider, int status,
                         const json_t *body)
{
    struct session session = {0};
    struct report report = {.provider = provider, .call = 1, .step = call.step};
    call.session = &session;
    call.credentials = (struct credentials){"key", "sandbox", "user", "key", "subscription"};
    const struct adapter *adapter = provider == PROVIDER_STRIPE ? &stripe_adapter : &momo_adapter;
    adapter->read_response(&call, &(struct http_response){.fate = HTTP_ANSWERED, .status = status},
                           body, &report);
    HOLDS(session.token == NULL || strpbrk(session.token, "\r\n") == NULL);
    g_free(session.token);
    if (report.finding == 0)
        return;
    HOLDS(status / 100 == 2 ||
          (report.finding != FOUND_SUCCEEDED && report.finding != FOUND_DECLINED));
    Sanad__Command command = report_command(call.arena, &report, FUZZ_NOW);
    check_command_travels(call.arena, &command);
}

void fuzz(struct input *input)
{
    const char *signature = next_line(input);
    int status = (int)(strtoul(next_line(input), NULL, 10) % 600);
    ProtobufCBinaryData bytes = {input->size, (uint8_t *)input->bytes};
    check_signature(signature, bytes);

    g_autoptr(json_t) body = json_loadb(input->bytes, input->size, 0, NULL);
    for (enum provider provider = PROVIDER_STRIPE; provider <= PROVIDER_MOMO; provider++) {
        check_notice(input->arena, provider, bytes);
        struct provider_call call = {
            .arena = input->arena, .attempt_id = {{1}}, .step = STEP_QUERY};
        check_answer(call, provider, status, body); /* MoMo's is then to its signing in */
        call.access_token = "token";
        for (call.step = STEP_PREPARE; call.step <= STEP_CANCEL; call.step++) {
            call.refund = false;
            check_answer(call, provider, status, body);
            call.refund = true;
            check_answer(call, provider, status, body);
        }
    }
}
