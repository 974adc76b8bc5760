#include "ingress/http/tls.h"

#include "base/log.h"
#include "base/settings.h"
#include "base/times.h"
#include "service/timer.h"

#include <openssl/err.h>
#include <sys/stat.h>

/* Of TLS 1.2, only what is forward secret and authenticated, as all of 1.3 is. */
#define CIPHERS "ECDHE+AESGCM:ECDHE+CHACHA20"

/* Changes when the file is written or replaced, or when a link to it is turned elsewhere. */
struct stamp {
    uint64_t inode;
    int64_t size, changed_s, changed_ns;
};

struct tls {
    const char *certificate, *key;
    struct stamp stamps[2];
    SSL_CTX *context; /* each connection keeps its own alive */
    bool outdated;    /* the files are newer than the context */
    struct timer *watch;
};

static struct stamp stamp_of(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return (struct stamp){0};
    return (struct stamp){file.st_ino, file.st_size, file.st_ctim.tv_sec, file.st_ctim.tv_nsec};
}

static bool files_have_changed(struct tls *tls)
{
    const struct stamp stamps[] = {stamp_of(tls->certificate), stamp_of(tls->key)};
    bool changed = memcmp(stamps, tls->stamps, sizeof stamps) != 0;
    memcpy(tls->stamps, stamps, sizeof stamps);
    return changed;
}

/* OpenSSL's default callback would prompt on the terminal, and block the loop. */
static int no_passphrase(G_GNUC_UNUSED char *buffer, G_GNUC_UNUSED int size,
                         G_GNUC_UNUSED int writing, G_GNUC_UNUSED void *unused)
{
    return -1;
}

static SSL_CTX *new_context(void)
{
    SSL_CTX *context = SSL_CTX_new(TLS_server_method());
    if (context == NULL || SSL_CTX_set_cipher_list(context, CIPHERS) != 1)
        log_fatal("this system's OpenSSL cannot serve TLS");
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_options(context, SSL_OP_IGNORE_UNEXPECTED_EOF | SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF); /* tickets resume at no cost */
    SSL_CTX_set_default_passwd_cb(context, no_passphrase);
    return context;
}

/* What is wrong with the files, or NULL. */
static const char *read_files(const struct tls *tls, SSL_CTX *context)
{
    if (SSL_CTX_use_PrivateKey_file(context, tls->key, SSL_FILETYPE_PEM) != 1)
        return "SANAD_TLS_KEY is not a readable PEM key without a passphrase";
    if (SSL_CTX_use_certificate_chain_file(context, tls->certificate) != 1)
        return "SANAD_TLS_CERT is not a readable PEM certificate chain";
    if (SSL_CTX_check_private_key(context) != 1)
        return "SANAD_TLS_KEY is not the key of SANAD_TLS_CERT";
    return NULL;
}

static void announce(const SSL_CTX *context)
{
    struct tm end = {0};
    ASN1_TIME_to_tm(X509_get0_notAfter(SSL_CTX_get0_certificate(context)), &end);
    int64_t expiry = timegm(&end) * SECOND;
    bool expired = expiry < g_get_real_time();
    log_line(expired ? LOG_LEVEL_ERROR : LOG_LEVEL_INFO,
             expired ? "serving a certificate that has expired" : "serving a certificate",
             "expires", time_text(expiry).text, NULL);
}

/* A renewal writes two files, so a pair that does not fit may only be half written. Since
 * a fault may also lie outside the files, loading is tried again until it succeeds. */
static void load_if_changed(void *pointer)
{
    struct tls *tls = pointer;
    bool changed = files_have_changed(tls) || tls->context == NULL;
    if (!changed && !tls->outdated)
        return;
    SSL_CTX *context = new_context();
    const char *fault = read_files(tls, context);
    tls->outdated = fault != NULL;
    if (fault == NULL) {
        SSL_CTX_free(tls->context);
        tls->context = context;
        announce(context);
        return;
    }
    unsigned long error = ERR_peek_error();
    if (changed)
        log_error(fault, "certificate", tls->certificate, "key", tls->key, "cause",
                  ERR_SYSTEM_ERROR(error) ? g_strerror(ERR_GET_REASON(error)) : NULL, "serving",
                  tls->context != NULL ? "the certificate from before" : NULL);
    if (tls->context == NULL)
        log_exit();
    ERR_clear_error(); /* or a connection would take it for its own */
    SSL_CTX_free(context);
}

struct tls *tls_new(void)
{
    if (setting_text(SETTING_TLS_CERT) == NULL && setting_text(SETTING_TLS_KEY) == NULL)
        return NULL;
    struct tls *tls = g_new(struct tls, 1);
    *tls = (struct tls){.certificate = setting_required(SETTING_TLS_CERT),
                        .key = setting_required(SETTING_TLS_KEY),
                        .watch = timer_every(SECOND, load_if_changed, tls)};
    load_if_changed(tls);
    return tls;
}

void tls_free(struct tls *tls)
{
    timer_free(tls->watch);
    SSL_CTX_free(tls->context);
    g_free(tls);
}

SSL *tls_session(const struct tls *tls)
{
    return SSL_new(tls->context);
}
