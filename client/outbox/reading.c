/* What an app reads from the file. */
#include "outbox.sql.h"
#include "outbox/account.h"
#include "outbox/fields.h"
#include "outbox/keys.h"
#include "outbox/store.h"

int32_t sanad_outbox_account(sanad_outbox *outbox, const char *subscriber_id, char **json)
{
    call_begin(outbox, json);
    store_begin_reading(outbox);
    struct key id = key_parse(subscriber_id);
    json_auto_t *account = account_view(outbox, id.text);
    store_end(outbox);
    if (account == NULL)
        call_fail(outbox, SANAD_NOT_FOUND, "this phone knows no such subscriber");
    return call_answer(outbox, account, json);
}

int32_t sanad_outbox_find(sanad_outbox *outbox, const char *words, int32_t limit, char **json)
{
    call_begin(outbox, json);
    if (words == NULL || limit < 1)
        return call_fail(outbox, SANAD_INVALID, "a search needs words, and a limit of 1 or more");
    store_begin_reading(outbox);
    json_auto_t *matches = STORE_ASK(outbox, SQL_SEARCH, TEXT(words), NUMBER(limit));
    json_auto_t *accounts = json_array();
    for (size_t i = 0; i < json_array_size(matches); i++) {
        const json_t *match = json_array_get(matches, i);
        json_t *account = account_view(outbox, text_in(match, "id"));
        json_object_set_new(account, "exact", json_boolean(integer_in(match, "exact")));
        json_array_append_new(accounts, account);
    }
    store_end(outbox);
    return call_answer(outbox, accounts, json);
}

int32_t sanad_outbox_tariffs(sanad_outbox *outbox, const char *subscriber_id, char **json)
{
    call_begin(outbox, json);
    json_auto_t *tariffs = STORE_ASK(outbox, SQL_TARIFFS, TEXT(subscriber_id));
    return call_answer(outbox, tariffs, json);
}

int32_t sanad_outbox_operation(sanad_outbox *outbox, const char *key, char **json)
{
    call_begin(outbox, json);
    json_auto_t *operation = STORE_ASK(outbox, SQL_OPERATION, TEXT(key));
    if (operation == NULL)
        call_fail(outbox, SANAD_NOT_FOUND, "no operation has this key");
    return call_answer(outbox, operation, json);
}

int32_t sanad_outbox_operations(sanad_outbox *outbox, const char *state, int64_t after,
                                int32_t limit, char **json)
{
    static const char *const states[] = {"pending", "applied",   "blocked",
                                         "held",    "dismissed", "review"};
    call_begin(outbox, json);
    bool is_state = state == NULL;
    for (size_t i = 0; i < COUNT_OF(states); i++)
        is_state |= same_text(state, states[i]);
    if (!is_state || limit < 1)
        return call_fail(outbox, SANAD_INVALID, "no such state, or a limit below 1");
    json_auto_t *operations =
        STORE_ASK(outbox, SQL_OPERATIONS, TEXT(state), NUMBER(after), NUMBER(limit));
    return call_answer(outbox, operations, json);
}
