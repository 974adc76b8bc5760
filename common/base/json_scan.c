#include "base/json_scan.h"

#include <stdbool.h>

const char *json_next_delimiter(const char *at, const char *end)
{
    for (bool in_string = false; at < end; at++) {
        if (*at == '"')
            in_string = !in_string;
        else if (in_string)
            at += *at == '\\' && at + 1 < end;
        else if (*at == '{' || *at == '}' || *at == '[' || *at == ']' || *at == ',')
            return at;
    }
    return end;
}
