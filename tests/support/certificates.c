#include "support/certificates.h"

#include "support/stack.h"

static const char *file_of(const char *name, const char *extension)
{
    const char *directory = stack_path("secrets/certificates");
    if (!g_file_test(directory, G_FILE_TEST_EXISTS))
        run_ok("'%s/tests/tls/certify' '%s'", SANAD_SOURCE_DIR, directory);
    return text("%s/%s.%s", directory, name, extension);
}

const char *certificate(const char *name)
{
    return file_of(name, "pem");
}

const char *private_key(const char *name)
{
    return file_of(name, "key");
}

const char *serving_tls_as(const char *name)
{
    return text("SANAD_TLS_CERT='%s' SANAD_TLS_KEY='%s'", certificate(name), private_key(name));
}

const char *https_url(const char *host, int port)
{
    return text("https://%s:%d", host, port);
}
