#include "ingress/http/gzip.h"

#include <string.h>
#include <zlib.h>

bool gzip_is_accepted(const char *encodings)
{
    g_autofree char *lowered = g_ascii_strdown(encodings == NULL ? "" : encodings, -1);
    g_auto(GStrv) codings = g_strsplit(lowered, ",", -1);
    bool any = false;
    for (char **coding = codings; *coding != NULL; coding++) {
        const char *weight = strstr(*coding, "q=");
        bool wanted = weight == NULL || g_ascii_strtod(weight + 2, NULL) > 0;
        const char *name = g_strstrip(g_strdelimit(*coding, ";", '\0'));
        if (g_str_equal(name, "gzip"))
            return wanted;
        any |= wanted && g_str_equal(name, "*");
    }
    return any;
}

void gzip_compress(GString *body)
{
    const int gzip_framing = 16, usual_memory = 8;
    z_stream stream = {.next_in = (Bytef *)body->str, .avail_in = (uInt)body->len};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + gzip_framing,
                     usual_memory, Z_DEFAULT_STRATEGY) != Z_OK)
        g_error("zlib has no memory");
    stream.avail_out = (uInt)deflateBound(&stream, body->len);
    g_autofree Bytef *packed = g_malloc(stream.avail_out);
    stream.next_out = packed;
    if (deflate(&stream, Z_FINISH) != Z_STREAM_END)
        g_error("zlib passed its own bound");
    g_string_append_len(g_string_truncate(body, 0), (char *)packed, (gssize)stream.total_out);
    deflateEnd(&stream);
}
