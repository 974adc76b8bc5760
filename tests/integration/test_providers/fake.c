/* The fakes' server, with a thread for each connection, and their payers. */
#include "fake_parts.h"
#include "support/story.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    LARGEST_REQUEST = 8192
};

const char *const provider_names[FAKES] = {"stripe", "mtn_momo"};
const char *const fake_credentials[FAKES] = {
    ",'secret_key':'" STRIPE_KEY "','notice_secret':'" NOTICE_SECRET "'",
    ",'environment':'mtnuganda','api_user':'" MOMO_USER "','api_key':'" MOMO_KEY
    "','subscription_key':'" MOMO_COLLECTION_KEY
    "','refund_subscription_key':'" MOMO_DISBURSEMENT_KEY "'"};

struct account {
    struct payer payer; /* first, so that each points to the other */
    enum will will;
    GPtrArray *orders;
    GArray *script, *call_times;
    GString *calls;
    unsigned healings;
};

static struct server {
    const struct fake_api *api;
    int socket;
    GThread *acceptor;
    GThreadPool *connections;
} servers[FAKES] = {[STRIPE] = {.api = &stripe_api}, [MOMO] = {.api = &momo_api}};

static atomic_bool stopping;
static GMutex lock;
static GCond healed;
static GPtrArray *accounts;
static GHashTable *payers, *orders;
static GString *complaints;

#define LOCKED G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock)

static struct account *account_of(struct payer *payer)
{
    return (struct account *)payer;
}

struct payer *new_payer(void)
{
    LOCKED;
    struct account *account = g_new(struct account, 1);
    *account = (struct account){.orders = g_ptr_array_new(),
                                .script = g_array_new(FALSE, FALSE, sizeof(struct mishap)),
                                .call_times = g_array_new(FALSE, FALSE, sizeof(int64_t)),
                                .calls = g_string_new("")};
    struct payer *payer = &account->payer;
    g_ptr_array_add(accounts, account);
    g_snprintf(payer->method, sizeof payer->method, "pm_%u", accounts->len);
    g_snprintf(payer->phone, sizeof payer->phone, "2567%08u", accounts->len);
    g_hash_table_insert(payers, payer->method, payer);
    g_hash_table_insert(payers, payer->phone, payer);
    return payer;
}

struct payer *payer_named(const char *method_or_phone)
{
    return g_hash_table_lookup(payers, method_or_phone);
}

struct order *order_new(struct order draft, const char *name)
{
    struct order *order = g_memdup2(&draft, sizeof draft);
    const char *prefix = order->fake == MOMO ? "" : order->refunds != NULL ? "re_" : "pi_";
    g_snprintf(order->reference, sizeof order->reference, "%s%u", prefix,
               1000000 + g_hash_table_size(orders));
    g_hash_table_insert(orders, g_strdup(order->reference), order);
    if (name != NULL)
        g_hash_table_insert(orders, g_strdup(name), order);
    g_ptr_array_add(account_of(order->payer)->orders, order);
    return order;
}

struct order *order_named(const char *name)
{
    return g_hash_table_lookup(orders, name);
}

const GPtrArray *orders_of(const struct payer *payer)
{
    return ((const struct account *)payer)->orders;
}

void order_place(struct order *order)
{
    static const enum order_state results[] = {
        [PAYS] = ORDER_PAID, [DECLINES] = ORDER_DECLINED, [HESITATES] = ORDER_PENDING};
    struct payer *payer = order->payer;
    order->state = results[account_of(payer)->will];
    if (order->state == ORDER_PAID)
        ++*(order->refunds != NULL ? &payer->refunds : &payer->charges[order->fake]);
}

void payer_decides(struct payer *payer, enum will will)
{
    LOCKED;
    account_of(payer)->will = will;
    for (unsigned i = 0; i < orders_of(payer)->len; i++) {
        struct order *order = orders_of(payer)->pdata[i];
        if (order->state == ORDER_PENDING)
            order_place(order);
    }
}

const char *calls_of(struct payer *payer)
{
    LOCKED;
    return g_strchomp(text("%s", account_of(payer)->calls->str));
}

int64_t time_of_call(struct payer *payer, unsigned index)
{
    LOCKED;
    g_assert(index < account_of(payer)->call_times->len);
    return g_array_index(account_of(payer)->call_times, int64_t, index);
}

void forget_calls(struct payer *payer)
{
    LOCKED;
    g_string_truncate(account_of(payer)->calls, 0);
    g_array_set_size(account_of(payer)->call_times, 0);
}

static const struct order *latest_order(const struct payer *payer)
{
    g_assert(orders_of(payer)->len > 0);
    return orders_of(payer)->pdata[orders_of(payer)->len - 1];
}

const char *reference_of(struct payer *payer)
{
    LOCKED;
    return latest_order(payer)->reference;
}

static void release_json(void *json)
{
    json_decref(json);
}

json_t *stripe_object_of(struct payer *payer)
{
    LOCKED;
    return keep(stripe_object(latest_order(payer)), release_json);
}

char *notice_for(struct payer *payer)
{
    LOCKED;
    if (orders_of(payer)->len == 0)
        return NULL;
    const struct order *order = latest_order(payer);
    json_auto_t *notice = servers[order->fake].api->notice(order);
    return json_dumps(notice, 0);
}

static struct movement movement_of(const struct order *order)
{
    const struct order *charge = order->refunds != NULL ? order->refunds : order;
    double amount = g_ascii_strtod(text_in(charge->fields, "amount"), NULL);
    return (struct movement){order->fake, order != charge, charge->reference,
                             (int64_t)(order->fake == MOMO ? amount * 100 + 0.25 : amount)};
}

void each_movement(void (*visit)(const struct movement *movement))
{
    LOCKED;
    for (unsigned i = 0; i < accounts->len; i++) {
        const GPtrArray *own = orders_of(accounts->pdata[i]);
        for (unsigned place = 0; place < own->len; place++)
            if (((const struct order *)own->pdata[place])->state == ORDER_PAID) {
                struct movement movement = movement_of(own->pdata[place]);
                visit(&movement);
            }
    }
}

void befall(struct payer *payer, struct mishap mishap)
{
    LOCKED;
    mishap.times = MAX(mishap.times, 1);
    mishap.step = g_intern_string(mishap.step);
    mishap.body = g_intern_string(mishap.body);
    mishap.header = g_intern_string(mishap.header);
    g_array_append_val(account_of(payer)->script, mishap);
}

static void heal(struct account *account)
{
    g_array_set_size(account->script, 0);
    account->healings++;
    g_cond_broadcast(&healed);
}

void payer_heal(struct payer *payer)
{
    LOCKED;
    heal(account_of(payer));
}

static struct mishap note_call(struct account *account, const char *step)
{
    g_string_append_printf(account->calls, "%s ", step);
    g_array_append_vals(account->call_times, &(int64_t){g_get_monotonic_time()}, 1);
    for (unsigned i = 0; i < account->script->len; i++) {
        struct mishap *mishap = &g_array_index(account->script, struct mishap, i);
        if (g_str_equal(mishap->step, step) && mishap->times-- > 0)
            return *mishap;
    }
    return (struct mishap){0};
}

static void wait_for_healing(struct account *account)
{
    account->payer.waiting++;
    for (unsigned before = account->healings; account->healings == before;)
        g_cond_wait(&healed, &lock);
    account->payer.waiting--;
}

const char *request_header(const struct fake_request *request, const char *name)
{
    size_t length = strlen(name);
    for (char **line = request->header_lines; *line != NULL; line++)
        if (g_ascii_strncasecmp(*line, name, length) == 0 && (*line)[length] == ':')
            return *line + length + 1 + strspn(*line + length + 1, " ");
    return "";
}

const char *text_in(const json_t *object, const char *key)
{
    const char *value = json_string_value(json_object_get(object, key));
    return value != NULL ? value : "";
}

bool demand(bool condition, const struct fake_request *request, const char *what)
{
    if (!condition)
        g_string_append_printf(complaints, "%s %s needs %s\n", request->method, request->path,
                               what);
    return condition;
}

/* Status 0 stands for no answer. */
static struct reply play(const struct fake_api *api, const struct fake_request *request,
                         enum cut *cut)
{
    LOCKED;
    const char *step = NULL;
    struct account *account = account_of(api->identify(request, &step));
    if (account == NULL)
        return api->serve(request);
    struct mishap mishap = note_call(account, step);
    *cut = mishap.cut;
    if (mishap.cut == AFTER_COMMITTING)
        json_decref(api->serve(request).body);
    if (mishap.waits)
        wait_for_healing(account);
    if (mishap.cut == UNCUT && mishap.status == 0)
        return api->serve(request);
    struct reply reply = {mishap.status,
                          mishap.body != NULL ? json_loads(mishap.body, 0, NULL) : NULL,
                          mishap.header};
    if (api->note_mishap != NULL)
        api->note_mishap(request, reply);
    return reply;
}

/* Leaves the bytes unread, so that closing the socket resets it. Returns their count, or 0. */
static size_t peek_request(int connection, char bytes[LARGEST_REQUEST])
{
    for (int tries = 0; tries < 1000; tries++, g_usleep(1000)) {
        ssize_t size = recv(connection, bytes, LARGEST_REQUEST - 1, MSG_PEEK);
        if (size <= 0)
            return 0;
        bytes[size] = '\0';
        const char *end = strstr(bytes, "\r\n\r\n");
        const char *length = strcasestr(bytes, "\r\nContent-Length:");
        if (end != NULL &&
            (length == NULL || strlen(end + 4) >= strtoul(strchr(length, ':') + 1, NULL, 10)))
            return (size_t)size;
    }
    return 0;
}

static void send_reply(int connection, struct reply reply)
{
    char *body = reply.body != NULL ? json_dumps(reply.body, JSON_COMPACT) : strdup("");
    dprintf(connection, "HTTP/1.1 %d Fake\r\nContent-Length: %zu\r\n%s\r\n\r\n%s", reply.status,
            strlen(body), reply.header != NULL ? reply.header : "Connection: close", body);
    free(body);
}

static void serve_connection(void *pointer, void *server)
{
    int connection = GPOINTER_TO_INT(pointer);
    char bytes[LARGEST_REQUEST];
    size_t size = peek_request(connection, bytes);
    if (size > 0) {
        g_auto(GStrv) halves = g_strsplit(bytes, "\r\n\r\n", 2);
        g_auto(GStrv) lines = g_strsplit(halves[0], "\r\n", -1);
        g_auto(GStrv) words = g_strsplit(lines[0], " ", 3);
        enum cut cut = UNCUT;
        struct reply reply =
            play(((struct server *)server)->api,
                 &(struct fake_request){words[0], words[1], halves[1], lines + 1}, &cut);
        if (cut != AFTER_CONNECTING && recv(connection, bytes, size, 0) > 0 && reply.status != 0)
            send_reply(connection, reply);
        json_decref(reply.body);
    }
    close(connection);
}

static void *accept_connections(void *pointer)
{
    struct server *server = pointer;
    while (!stopping) {
        int connection = accept4(server->socket, NULL, NULL, SOCK_CLOEXEC);
        if (connection > 0)
            g_thread_pool_push(server->connections, GINT_TO_POINTER(connection), NULL);
        else
            g_usleep(1000); /* it is not listening */
    }
    return NULL;
}

void fake_listen(enum fake fake, bool listening)
{
    int socket = servers[fake].socket;
    if ((listening ? listen(socket, SOMAXCONN) : shutdown(socket, SHUT_RD)) != 0)
        story_fail("a fake provider's socket failed: %s", g_strerror(errno));
}

void fake_start(enum fake fake, int port)
{
    if (accounts == NULL) {
        accounts = g_ptr_array_new();
        payers = g_hash_table_new(g_str_hash, g_str_equal);
        orders = g_hash_table_new(g_str_hash, g_str_equal);
        complaints = g_string_new("");
    }
    struct server *server = &servers[fake];
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)port),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
    server->socket = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    setsockopt(server->socket, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (bind(server->socket, (struct sockaddr *)&address, sizeof address) != 0)
        story_fail("port %d is taken", port);
    fake_listen(fake, true);
    server->connections = g_thread_pool_new(serve_connection, server, -1, FALSE, NULL);
    server->acceptor = g_thread_new("fake", accept_connections, server);
}

char *fakes_reset(void)
{
    for (enum fake fake = 0; fake < FAKES; fake++)
        fake_listen(fake, true);
    LOCKED;
    for (unsigned i = 0; i < accounts->len; i++)
        heal(accounts->pdata[i]);
    char *faults = g_strdup(complaints->str);
    g_string_truncate(complaints, 0);
    return faults;
}

void fakes_stop(void)
{
    g_free(fakes_reset());
    stopping = true;
    for (enum fake fake = 0; fake < FAKES; fake++) {
        fake_listen(fake, false);
        g_thread_join(servers[fake].acceptor);
        g_thread_pool_free(servers[fake].connections, FALSE, TRUE);
        close(servers[fake].socket);
    }
}
