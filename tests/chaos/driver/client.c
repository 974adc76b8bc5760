#include "client.h"

#include "evidence.h"
#include "layout.h"
#include "waiting.h"

#define WAIT "Prefer: wait=3"
#define AWAY_FROM_HOME_S 2.0

struct tally tally;

struct client client_new(const char *station_id, const char *token, uint32_t seed, int home)
{
    return (struct client){.station_id = station_id,
                           .authorization = text("Authorization: Bearer %s", token),
                           .web = web_new(),
                           .luck = g_rand_new_with_seed(seed),
                           .tally = &tally,
                           .minor_units = 100,
                           .ingress = home,
                           .home = home};
}

struct client client_another(const struct client *client)
{
    struct client another = *client;
    another.web = web_new();
    another.luck = g_rand_new_with_seed(g_rand_int(client->luck));
    another.ingress = another.home = g_rand_int_range(another.luck, 0, COPIES);
    return another;
}

void client_clear(struct client *client)
{
    web_free(client->web);
    g_rand_free(client->luck);
}

struct uuid draw_uuid(GRand *luck)
{
    uint32_t bits[4];
    for (size_t i = 0; i < G_N_ELEMENTS(bits); i++)
        bits[i] = g_rand_int(luck);
    struct uuid uuid;
    g_snprintf(uuid.text, sizeof uuid.text, "%08x-%04x-4%03x-8%03x-%04x%08x", bits[0],
               bits[1] >> 16, bits[1] & 0xfff, bits[2] >> 20, bits[2] & 0xffff, bits[3]);
    return uuid;
}

struct operation new_operation(struct client *client, const char *kind, const char *path, ...)
{
    struct operation operation = {.key = draw_uuid(client->luck), .kind = kind, .meant = APPLIED};
    va_list arguments;
    va_start(arguments, path);
    g_vsnprintf(operation.path, sizeof operation.path, path, arguments);
    va_end(arguments);
    return operation;
}

void set_body(struct operation *operation, const char *body, ...)
{
    va_list arguments;
    va_start(arguments, body);
    g_vsnprintf(operation->body, sizeof operation->body, body, arguments);
    va_end(arguments);
    g_strdelimit(operation->body, "'", '"');
}

static const char *body_of(const struct operation *operation)
{
    return operation->long_body != NULL ? operation->long_body : operation->body;
}

const char *member_text(const json_t *object, const char *name)
{
    const char *value = json_string_value(json_object_get(object, name));
    return value != NULL ? value : "";
}

static int status_in(const json_t *result)
{
    return (int)json_integer_value(json_object_get(result, "status"));
}

/* Returns the status, and gives the caller the body. */
static int exchange(struct client *client, const char *path, const char *const headers[2],
                    const char *body, json_t **answer)
{
    if (now_s() - client->left_home_s > AWAY_FROM_HOME_S)
        client->ingress = client->home;
    int status =
        web_ask(client->web, port_at(PORT_API_PROXY, client->ingress), path,
                (const char *[]){client->authorization, headers[0], headers[1], NULL}, body);
    if (status == 0) {
        client->ingress = (client->ingress + 1) % COPIES;
        client->left_home_s = now_s();
    }
    *answer = status == 0 ? NULL : json_loads(client->web->body->str, 0, NULL);
    return status;
}

static void back_off(const struct client *client)
{
    pause_s(MAX(client->web->retry_after_s, 0.1));
}

json_t *client_ask(struct client *client, const char *path, const char *header, const char *body)
{
    json_auto_t *answer = NULL;
    if (exchange(client, path, (const char *[]){header, NULL}, body, &answer) == 200)
        return json_incref(answer);
    back_off(client);
    return NULL;
}

static void hear(const struct client *client, struct operation *operation, int status,
                 const json_t *body)
{
    const char *code = status == 201 ? APPLIED : member_text(body, "code");
    g_autofree char *spelling = json_dumps(body, JSON_COMPACT | JSON_SORT_KEYS);
    evidence_add(HISTORY, "%.3f\t%s\t%s\t%s\t%s\t%" PRId64 "\t%s\t%d\t%s\t%u", now_s(),
                 client->station_id, operation->key.text, operation->kind,
                 operation->subscriber.text, operation->amount * client->minor_units,
                 operation->meant, status, code, spelling == NULL ? 0 : g_str_hash(spelling));

    operation->accepted |= status == 202;
    operation->settled = status == 201 || g_str_equal(member_text(body, "action"), "stop");
    client->tally->settled += operation->settled;
    client->tally->unanswered += !operation->settled && !operation->accepted;
    client->tally->turned_away += status == 429 || g_str_equal(code, "OVERLOADED");
    client->tally->surprises += operation->settled && !g_str_equal(code, operation->meant);
}

static void send_until_taken(struct client *client, struct operation *operation,
                             const char *preference)
{
    g_autofree char *key = g_strconcat("Idempotency-Key: ", operation->key.text, NULL);
    for (;; back_off(client)) {
        json_auto_t *body = NULL;
        int status = exchange(client, operation->path, (const char *[]){key, preference},
                              body_of(operation), &body);
        hear(client, operation, status, body);
        if (operation->settled || operation->accepted)
            return;
    }
}

void client_send(struct client *client, struct operation *operation)
{
    send_until_taken(client, operation, WAIT);
}

void client_hand_in(struct client *client, struct operation *operation)
{
    send_until_taken(client, operation, "Prefer: respond-async");
}

void client_follow(struct client *client, struct operation *operation)
{
    g_autofree char *path = g_strconcat("/v1/operations/", operation->key.text, NULL);
    for (int tries = 1; !operation->settled; tries++) {
        pause_s(0.03 * MIN(tries, 10));
        json_auto_t *receipt = client_ask(client, path, NULL, NULL);
        if (status_in(receipt) != 0)
            hear(client, operation, status_in(receipt), json_object_get(receipt, "body"));
    }
}

char *upload_body(const struct operation *operations, size_t count)
{
    GString *upload = g_string_new("{\"operations\":[");
    const char *comma = "";
    for (const struct operation *each = operations; each < operations + count; each++)
        if (!each->settled) {
            g_string_append_printf(upload, "%s{\"key\":\"%s\",\"path\":\"%s\",\"body\":%s}", comma,
                                   each->key.text, each->path, body_of(each));
            comma = ",";
        }
    return g_string_free(g_string_append(upload, "]}"), FALSE);
}

/* Returns whether all now have their final answers. */
static bool upload_unsettled(struct client *client, struct operation *operations, size_t count)
{
    g_autofree char *body = upload_body(operations, count);
    json_auto_t *answer = NULL;
    int status = exchange(client, "/v1/sync", (const char *[]){WAIT, NULL}, body, &answer);
    bool all_settled = true;
    size_t sent = 0;
    for (struct operation *operation = operations; operation < operations + count; operation++) {
        if (operation->settled)
            continue;
        const json_t *result = json_array_get(json_object_get(answer, "results"), sent++);
        if (result != NULL)
            hear(client, operation, status_in(result), json_object_get(result, "body"));
        else
            hear(client, operation, status, answer);
        all_settled &= operation->settled;
    }
    return all_settled;
}

void client_upload(struct client *client, struct operation *operations, size_t count)
{
    while (!upload_unsettled(client, operations, count))
        back_off(client);
}
