#include "request.h"

#include <stdarg.h>

static void append_list(GString *text, va_list parts)
{
    for (const char *part; (part = va_arg(parts, const char *)) != NULL;)
        g_string_append(text, part);
}

G_GNUC_NULL_TERMINATED static void append(GString *text, ...)
{
    va_list parts;
    va_start(parts, text);
    append_list(text, parts);
    va_end(parts);
}

struct request request_new(void)
{
    return (struct request){.head = g_string_new(NULL), .body = g_string_new(NULL)};
}

void request_free(struct request *request)
{
    g_string_free(request->head, TRUE);
    g_string_free(request->body, TRUE);
}

void request_begin(struct request *request, const char *token, gboolean is_upload)
{
    request->operations = 0;
    request->is_upload = is_upload;
    g_string_assign(request->body, is_upload ? "{\"operations\":[" : "");
    g_string_assign(request->head, is_upload ? "POST /v1/sync" : "POST ");
    append(request->head, " HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n",
           "Authorization: Bearer ", token, "\r\n", NULL);
}

void request_add(struct request *request, const char *path, const struct uuid *key, ...)
{
    if (request->is_upload) {
        append(request->body, request->operations > 0 ? "," : "", "{\"key\":\"", key->text,
               "\",\"path\":\"", path, "\",\"body\":", NULL);
    } else {
        g_string_insert(request->head, sizeof "POST " - 1, path);
        append(request->head, "Idempotency-Key: ", key->text, "\r\n", NULL);
    }
    va_list parts;
    va_start(parts, key);
    append_list(request->body, parts);
    va_end(parts);
    if (request->is_upload)
        g_string_append_c(request->body, '}');
    request->operations++;
}

void request_finish(struct request *request)
{
    if (request->is_upload)
        g_string_append(request->body, "]}");
    append(request->head, "Content-Length: ", DECIMAL(request->body->len), "\r\n\r\n", NULL);
}

const char *format_decimal(char buffer[DECIMAL_SIZE], guint64 number)
{
    char *digit = &buffer[DECIMAL_SIZE - 1];
    *digit = '\0';
    do {
        *--digit = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    return digit;
}
