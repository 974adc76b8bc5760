/* Crowds of idle, slow and stalled clients. Beside each, a phone is served at its first try, and
 * the ingress keeps within its memory. */
#include "support/certificates.h"
#include "support/harness.h"
#include "support/memory.h"

#include <netinet/in.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

/* AddressSanitizer keeps what is freed, so there the crowds are thinner and are not weighed. */
#ifdef __SANITIZE_ADDRESS__
#define CROWD 2000
#define MOST_MIB INT64_MAX
#else
#define CROWD 10000
#define MOST_MIB 256
#endif

enum {
    SMALL_WINDOW = 4096,
    UPLOAD_ITEMS = 500,
    BURST = 1500
};

struct scene {
    const struct station *station;
    const char *payer;
    const struct extra *ingress;
    bool tls;
    int crowd[CROWD];
    size_t count;
};

static void disperse(void *pointer)
{
    struct scene *scene = pointer;
    while (scene->count > 0) {
        int socket = scene->crowd[--scene->count]; /* by a reset, which frees its port at once */
        setsockopt(socket, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
        close(socket);
    }
}

static struct scene *new_scene(bool tls, const char *settings)
{
    struct rlimit descriptors;
    getrlimit(RLIMIT_NOFILE, &descriptors);
    descriptors.rlim_cur = descriptors.rlim_max;
    assert_that(setrlimit(RLIMIT_NOFILE, &descriptors) == 0 && descriptors.rlim_max > CROWD + 512,
                "this needs `ulimit -Hn` to be over %d", CROWD + 512);

    struct scene *scene = keep_new(struct scene, 1);
    scene->station = new_station();
    scene->payer = given_subscriber(scene->station, 100000);
    scene->ingress =
        start_extra("ingress", text("%s %s", tls ? serving_tls_as("server") : "", settings));
    scene->tls = tls;
    return keep(scene, disperse);
}

static int join_crowd(struct scene *scene)
{
    int client = scene->crowd[scene->count++] = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct timeval patience = {.tv_sec = PATIENCE_S};
    struct sockaddr_in address = {AF_INET, htons((uint16_t)scene->ingress->port),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
    setsockopt(client, SOL_SOCKET, SO_RCVBUF, &(int){SMALL_WINDOW}, sizeof(int));
    setsockopt(client, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(client, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    assert_int_equal(connect(client, (struct sockaddr *)&address, sizeof address), 0);
    return client;
}

/* Each says this much and no more. The ingress may hang up on any. */
static void gather(struct scene *scene, size_t count, const char *bytes)
{
    size_t size = strlen(bytes);
    while (count-- > 0)
        (void)send(join_crowd(scene), bytes, size, MSG_NOSIGNAL);
}

static size_t count_with(const struct scene *scene, short event)
{
    size_t count = 0;
    for (size_t i = 0; i < scene->count; i++)
        count += poll(&(struct pollfd){scene->crowd[i], event, 0}, 1, 0) > 0;
    return count;
}

static size_t still_connected(const struct scene *scene)
{
    return scene->count - count_with(scene, POLLRDHUP);
}

static const struct answer *ask_in(const struct scene *scene, struct request request)
{
    request.server =
        scene->tls ? https_url("127.0.0.1", scene->ingress->port) : scene->ingress->url;
    request.trusted_certificate = scene->tls ? certificate("authority") : NULL;
    return ask(request);
}

static void assert_no_one_starves(const struct scene *scene)
{
    const struct member *phone = scene->station->collector;
    struct request vouchers[UPLOAD_ITEMS];
    for (size_t i = 0; i < UPLOAD_ITEMS; i++)
        vouchers[i] = cash_from(scene->station, scene->payer, 1);

    assert_applied(ask_in(scene, cash_from(scene->station, scene->payer, 1)));
    assert_status(ask_in(scene, (struct request){phone, .path = "/v1/changes"}), 200);
    const struct answer *upload = ask_in(scene, upload_of(phone, vouchers, UPLOAD_ITEMS));
    for (size_t i = 0; i < UPLOAD_ITEMS; i++)
        assert_applied(result_of(upload, i));

    int64_t peak_mib = memory_kib(scene->ingress->name, "VmHWM") / 1024;
    print_message("%zu clients, %zu still connected; the ingress peaked at %d MiB\n", scene->count,
                  still_connected(scene), (int)peak_mib);
    assert_in_range(peak_mib, 1, MOST_MIB);
}

static void idle_connections_are_all_kept(void **state G_GNUC_UNUSED)
{
    struct scene *scene = new_scene(false, "");
    gather(scene, CROWD, "GET /v1/me HTTP/1.1\r\nHost: sanad\r\n\r\n");
    eventually(count_with(scene, POLLIN) == CROWD);

    assert_no_one_starves(scene);
    assert_int_equal(still_connected(scene), CROWD);
}

/* Each resumes the session of the one before, which spares both sides most of the work. */
static void gather_over_tls(struct scene *scene, size_t count)
{
    SSL_CTX *context = keep(SSL_CTX_new(TLS_client_method()), (GDestroyNotify)SSL_CTX_free);
    SSL_CTX_set_max_proto_version(context, TLS1_2_VERSION);
    SSL_SESSION *session = NULL;
    while (count-- > 0) {
        SSL *client = SSL_new(context);
        SSL_set_fd(client, join_crowd(scene));
        SSL_set_session(client, session);
        int connected = SSL_connect(client);
        SSL_SESSION_free(session);
        session = count > 0 ? SSL_get1_session(client) : NULL;
        SSL_set_shutdown(client, SSL_SENT_SHUTDOWN); /* says nothing, and keeps the session good */
        SSL_free(client);
        assert_int_equal(connected, 1);
    }
}

static void tls_connections_are_kept_while_idle_but_not_in_mid_record(void **state G_GNUC_UNUSED)
{
    struct scene *scene = new_scene(true, "SANAD_IDLE_TIMEOUT_S=600");
    gather_over_tls(scene, CROWD);
    assert_no_one_starves(scene);
    assert_int_equal(still_connected(scene), CROWD);

    const char *most_of_a_record = text("\x17\x03\x03\x3f\xff%s", repeated("x", 16000));
    for (size_t i = 0; i < CROWD; i++)
        (void)send(scene->crowd[i], most_of_a_record, strlen(most_of_a_record), MSG_NOSIGNAL);

    assert_no_one_starves(scene);
}

/* As when another ingress has stopped: they all say hello before the first is answered. */
static void a_burst_of_handshakes_waits_its_turn(void **state G_GNUC_UNUSED)
{
    struct scene *scene = new_scene(true, "");
    SSL_CTX *context = keep(SSL_CTX_new(TLS_client_method()), (GDestroyNotify)SSL_CTX_free);
    SSL *client = keep(SSL_new(context), (GDestroyNotify)SSL_free);
    SSL_set_bio(client, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    SSL_connect(client);
    char *hello = NULL;
    long size = BIO_get_mem_data(SSL_get_wbio(client), &hello);
    freeze(scene->ingress->name);
    for (size_t i = 0; i < BURST; i++)
        assert_int_equal(send(join_crowd(scene), hello, (size_t)size, MSG_NOSIGNAL), size);
    thaw(scene->ingress->name);

    /* None goes on, so the first must also make way for the rest. */
    for (size_t i = 0; i < BURST; i++) {
        char record_type = 0;
        assert_int_equal(recv(scene->crowd[i], &record_type, 1, 0), 1);
        assert_int_equal(record_type, SSL3_RT_HANDSHAKE);
    }
    assert_no_one_starves(scene);
}

static void stalled_handshakes_starve_no_one(void **state G_GNUC_UNUSED)
{
    struct scene *scene = new_scene(true, "");
    gather(scene, CROWD / 2, "");
    gather(scene, CROWD / 2, "\x16\x03\x01\x02"); /* most of a record's header */

    assert_no_one_starves(scene);
}

static void a_stalled_handshake_is_ended(void **state G_GNUC_UNUSED)
{
    struct scene *scene = new_scene(true, "SANAD_REQUEST_TIMEOUT_S=1 SANAD_IDLE_TIMEOUT_S=600");
    gather(scene, 1, "\x16\x03\x01\x02");

    eventually(still_connected(scene) == 0);
}

static void unfinished_headers_starve_no_one(void **state G_GNUC_UNUSED)
{
    struct scene *scene = new_scene(false, "");
    const char *start = "POST /v1/payments HTTP/1.1\r\n";
    gather(scene, CROWD / 5, text("%s%s", start, repeated("a:b\r\n", 3000)));
    gather(scene, CROWD - CROWD / 5, text("%sPadding: %s", start, repeated("x", 16000)));
    eventually(still_connected(scene) <= CROWD - CROWD / 10); /* the heaviest came first */

    assert_no_one_starves(scene);
}

static void unfinished_bodies_starve_no_one(void **state G_GNUC_UNUSED)
{
    struct scene *scene = new_scene(false, "");
    const char *start = "POST /v1/sync HTTP/1.1\r\nHost: sanad\r\n";
    const char *most = repeated(" ", 1000000);
    struct request voucher = cash_from(scene->station, scene->payer, 1);
    struct raw *slow_phone = raw_connect(scene->ingress->port);
    raw_send(slow_phone, "%sContent-Length: %zu\r\n\r\n%.50000s", raw_head(voucher),
             50000 + strlen(voucher.body), most);
    gather(scene, 200, text("%sContent-Length: 1000001\r\n\r\n%s", start, most));
    gather(scene, 200, text("%sTransfer-Encoding: chunked\r\n\r\nf4240\r\n%s\r\n", start, most));
    eventually(still_connected(scene) < 100);

    raw_send(slow_phone, "%s", voucher.body);
    assert_applied(raw_answer(slow_phone));
    assert_no_one_starves(scene);
}

static const char *request_for_a_large_answer(const struct scene *scene)
{
    return text("POST /v1/sync HTTP/1.1\r\nHost: sanad\r\nAuthorization: Bearer %s\r\n"
                "Content-Length: %d\r\n\r\n{\"operations\":[{\"key\":\"%s\"}]}",
                scene->station->collector->token, 1000000 + 27, repeated("x", 1000000));
}

static void unread_answers_starve_no_one(void **state G_GNUC_UNUSED)
{
    struct scene *scene = new_scene(false, "");
    gather(scene, 300, request_for_a_large_answer(scene));
    eventually(count_with(scene, POLLIN) == scene->count);

    assert_no_one_starves(scene);
}

static void an_unread_answer_is_given_up(void **state G_GNUC_UNUSED)
{
    struct scene *scene = new_scene(false, "SANAD_REQUEST_TIMEOUT_S=2 SANAD_IDLE_TIMEOUT_S=600");
    gather(scene, 1, request_for_a_large_answer(scene));
    char start[sizeof "HTTP/1.1 200"] = "";
    assert_int_equal(recv(scene->crowd[0], start, sizeof start - 1, MSG_WAITALL), sizeof start - 1);
    assert_string_equal(start, "HTTP/1.1 200");

    eventually(metric(scene->ingress->name, "sanad_connections") == 0);
}

STORIES(STORY(idle_connections_are_all_kept),
        STORY(tls_connections_are_kept_while_idle_but_not_in_mid_record),
        STORY(a_burst_of_handshakes_waits_its_turn), STORY(stalled_handshakes_starve_no_one),
        STORY(a_stalled_handshake_is_ended), STORY(unfinished_headers_starve_no_one),
        STORY(unfinished_bodies_starve_no_one), STORY(unread_answers_starve_no_one),
        STORY(an_unread_answer_is_given_up))
