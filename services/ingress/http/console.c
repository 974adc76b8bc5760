#include "ingress/http/console.h"

#include "base/digest.h"
#include "web_files.h"

#include <event2/http.h>

#define ROOT "/console/"
#define AS_FILE(name, bytes) {"/" name, bytes, sizeof(bytes) - 1},

static const struct file {
    const char *path, *bytes;
    size_t size;
} files[] = {WEB_FILES(AS_FILE)};

static const char *media_type(const char *name)
{
    return g_str_has_suffix(name, ".html")  ? "text/html; charset=utf-8"
           : g_str_has_suffix(name, ".js")  ? "text/javascript; charset=utf-8"
           : g_str_has_suffix(name, ".css") ? "text/css; charset=utf-8"
                                            : "image/svg+xml";
}

static void send_file(struct exchange *exchange, const struct file *file)
{
    g_autofree char *tag =
        g_strdup_printf("\"%.16s\"", digest_text(digest_of(file->bytes, file->size).bytes).text);
    const char *known =
        evhttp_find_header(evhttp_request_get_input_headers(exchange->request), "If-None-Match");
    bool unchanged = known != NULL && strstr(known, tag) != NULL;
    exchange_add_header(exchange, "Content-Type", media_type(file->path));
    exchange_add_header(exchange, "ETag", tag);
    exchange_add_header(exchange, "Cache-Control", "no-cache");
    exchange_add_header(exchange, "X-Content-Type-Options", "nosniff");
    exchange_add_header(exchange, "Referrer-Policy", "no-referrer");
    exchange_add_header(
        exchange, "Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'");
    exchange_send(exchange, (struct verdict){.status = unchanged ? 304 : 200}, file->bytes,
                  unchanged ? 0 : file->size);
}

bool serve_console(struct exchange *exchange, const char *path)
{
    if (g_str_equal(path, "/") || g_str_equal(path, "/console")) {
        exchange_add_header(exchange, "Location", ROOT);
        exchange_send(exchange, (struct verdict){.status = 302}, "", 0);
        return true;
    }
    if (g_str_equal(path, ROOT))
        path = ROOT "index.html";
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        if (g_str_equal(files[i].path, path)) {
            send_file(exchange, &files[i]);
            return true;
        }
    return false;
}
