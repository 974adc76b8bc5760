#include "payment/adapter.h"

char *call_printf(struct provider_call *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_text(call->arena, text);
}
