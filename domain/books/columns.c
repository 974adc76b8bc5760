#include "books/columns.h"

#include "core/decimal.h"

#define AT(type, row) G_STRUCT_MEMBER(type, row, column->offset)

enum db_type column_wire_type(const struct column *column)
{
    static const enum db_type types[] = {
        [COLUMN_INT] = DB_INT8,    [COLUMN_TIME] = DB_TIMESTAMPTZ, [COLUMN_BOOL] = DB_BOOL,
        [COLUMN_ID] = DB_UUID,     [COLUMN_TEXT] = DB_TEXT,        [COLUMN_JSON] = DB_TEXT,
        [COLUMN_BYTES] = DB_BYTEA, [COLUMN_LABEL] = DB_TEXT,       [COLUMN_NUMBERS] = DB_TEXT,
    };
    return types[column->type];
}

const char *column_cast(const struct column *column)
{
    if (column->type == COLUMN_LABEL)
        return column->labels->type;
    if (column->type == COLUMN_NUMBERS)
        return "bigint[]"; /* as a literal, since arrays do not nest */
    return column->type == COLUMN_JSON ? "json" : NULL;
}

bool column_is_null(const struct column *column, const void *row)
{
    switch (column->type) {
    case COLUMN_INT:
    case COLUMN_TIME:
        return AT(int64_t, row) == NONE;
    case COLUMN_ID:
        return !id_is_set(AT(struct id, row));
    case COLUMN_TEXT:
    case COLUMN_JSON:
        return AT(const char *, row) == NULL;
    case COLUMN_BYTES:
        return AT(ProtobufCBinaryData, row).data == NULL;
    case COLUMN_LABEL:
        return AT(unsigned, row) == 0;
    case COLUMN_BOOL:
    case COLUMN_NUMBERS:
        break;
    }
    return false;
}

/* What a row points at is only ever replaced, so comparing the pointers is enough. */
bool column_differs(const struct column *column, const void *a, const void *b)
{
    return memcmp(&AT(char, a), &AT(char, b), column->size) != 0;
}

static void send_text(struct db_array *array, const char *text)
{
    db_array_add(array, text, strlen(text));
}

static void send_numbers(struct db_array *array, struct numbers numbers)
{
    g_autoptr(GString) literal = g_string_new("{");
    for (size_t i = 0; i < numbers.count; i++)
        g_string_append_printf(literal, "%s%s", i == 0 ? "" : ",",
                               decimal_fixed(numbers.at[i], 0).text);
    send_text(array, g_string_append_c(literal, '}')->str);
}

void column_send(const struct column *column, const void *row, struct db_array *array)
{
    if (column_is_null(column, row)) {
        db_array_add(array, NULL, 0);
        return;
    }
    switch (column->type) {
    case COLUMN_INT:
        db_array_add_int(array, AT(int64_t, row));
        break;
    case COLUMN_TIME:
        db_array_add_time(array, AT(int64_t, row));
        break;
    case COLUMN_BOOL:
    case COLUMN_ID:
        db_array_add(array, &AT(char, row), column->size);
        break;
    case COLUMN_TEXT:
    case COLUMN_JSON:
        send_text(array, AT(const char *, row));
        break;
    case COLUMN_BYTES:
        db_array_add(array, AT(ProtobufCBinaryData, row).data, AT(ProtobufCBinaryData, row).len);
        break;
    case COLUMN_LABEL:
        send_text(array, label_name(column->labels, AT(unsigned, row)));
        break;
    case COLUMN_NUMBERS:
        send_numbers(array, AT(struct numbers, row));
        break;
    }
}

static struct numbers receive_numbers(struct arena *arena, const PGresult *result, int tuple,
                                      int field)
{
    size_t count = db_ints_count(result, tuple, field);
    int64_t *numbers = ARENA_ARRAY(arena, int64_t, count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = db_ints_at(result, tuple, field, i);
    return (struct numbers){count, numbers};
}

/* The row starts as zeros, which is NULL for all but numbers and times. */
void column_receive(const struct column *column, void *row, struct arena *arena,
                    const PGresult *result, int tuple, int field)
{
    ProtobufCBinaryData bytes = db_bytes(result, tuple, field);
    if (bytes.data == NULL) {
        if (column->type == COLUMN_INT || column->type == COLUMN_TIME)
            AT(int64_t, row) = NONE;
        return;
    }
    switch (column->type) {
    case COLUMN_INT:
        AT(int64_t, row) = db_int(result, tuple, field);
        break;
    case COLUMN_TIME:
        AT(int64_t, row) = db_time(result, tuple, field);
        break;
    case COLUMN_BOOL:
    case COLUMN_ID:
        memcpy(&AT(char, row), bytes.data, column->size);
        break;
    case COLUMN_TEXT:
    case COLUMN_JSON:
        AT(const char *, row) = arena_copy(arena, bytes.data, bytes.len + 1);
        break;
    case COLUMN_BYTES:
        bytes.data = arena_copy(arena, bytes.data, bytes.len);
        AT(ProtobufCBinaryData, row) = bytes;
        break;
    case COLUMN_LABEL:
        AT(unsigned, row) = label_value(column->labels, (const char *)bytes.data);
        break;
    case COLUMN_NUMBERS:
        AT(struct numbers, row) = receive_numbers(arena, result, tuple, field);
        break;
    }
}
