#include "sheets/records.h"

enum {
    BUFFER_STEP = 65536
};

struct records *records_new(const char *text, size_t size, char separator)
{
    struct records *records = g_new0(struct records, 1);
    csv_init(&records->parser, CSV_REPALL_NL);
    csv_set_delim(&records->parser, (unsigned char)separator);
    csv_set_realloc_func(&records->parser, g_realloc);
    csv_set_free_func(&records->parser, g_free);
    csv_set_blk_size(&records->parser, BUFFER_STEP);
    records->next = text;
    records->end = text + size;
    records->text = g_string_new(NULL);
    return records;
}

void records_free(struct records *records)
{
    csv_free(&records->parser);
    g_string_free(records->text, TRUE);
    g_free(records);
}

/* A quoted cell may hold a line break. But if it also holds a separator, and a later line seems to
 * open a quoted cell of its own, an unclosed quote has swallowed other rows. */
static bool holds_rows(const char *field, char separator)
{
    const char *second_line = strpbrk(field, "\r\n");
    if (second_line == NULL)
        return false;
    const char *quote = strchr(second_line, '"');
    return quote != NULL && (quote[-1] == separator || g_ascii_isspace(quote[-1])) &&
           memchr(field, separator, (size_t)(quote - field)) != NULL;
}

static void take_field(void *bytes, size_t size, void *pointer)
{
    struct records *records = pointer;
    if (records->count == MOST_FIELDS)
        return;
    size_t start = records->starts[records->count++] = records->text->len;
    g_string_append_c(g_string_append_len(records->text, bytes, (gssize)size), '\0');
    if (size > 0)
        records->filled = records->count;
    records->runaway |=
        holds_rows(records->text->str + start, (char)csv_get_delim(&records->parser));
}

static void end_record(G_GNUC_UNUSED int terminator, void *records)
{
    ((struct records *)records)->ended = true;
}

static void give_up(struct records *records, bool is_of_many_lines)
{
    records->overlong = records->ended = true;
    records->runaway = is_of_many_lines;
    records->count = records->filled = 0;
    records->next = records->end;
}

/* `start` is that of the record. */
static void feed_line(struct records *records, const char *start)
{
    const char *line = records->next;
    const char *next = line;
    while (next < records->end && *next != '\n' && *next != '\r')
        next++;
    next += next < records->end && *next == '\r';
    next += next < records->end && *next == '\n';
    records->next = next;
    if (next - start > LONGEST_RECORD)
        give_up(records, line > start);
    else
        csv_parse(&records->parser, line, (size_t)(next - line), take_field, end_record, records);
}

bool records_next(struct records *records)
{
    if (records->next == records->end)
        return false;
    records->row++;
    records->count = records->filled = 0;
    records->ended = records->runaway = false;
    g_string_truncate(records->text, 0);
    for (const char *start = records->next; !records->ended && records->next < records->end;)
        feed_line(records, start);
    if (!records->ended) {
        /* Strict only now: a quote within a name is no fault. */
        csv_set_opts(&records->parser, CSV_STRICT | CSV_STRICT_FINI);
        if (csv_fini(&records->parser, take_field, end_record, records) != 0)
            records->runaway = true;
    }
    return true;
}

const char *records_field(const struct records *records, size_t place)
{
    return place < records->count ? records->text->str + records->starts[place] : "";
}
