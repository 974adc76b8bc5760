#include "db/values.h"

#include "base/times.h"

/* How an array of one dimension starts. Like every integer here, these are big-endian. */
struct array_header {
    uint32_t dimensions, has_nulls, element, count, lower_bound;
};

static struct db_param inline_param(enum db_type type, const void *bytes, size_t size)
{
    struct db_param param = {.type = type, .length = (int)size, .is_inline = true};
    memcpy(param.small, bytes, size);
    return param;
}

struct db_param db_int_param(int64_t value)
{
    return inline_param(DB_INT8, &(int64_t){GINT64_TO_BE(value)}, sizeof value);
}

struct db_param db_time_param(int64_t instant)
{
    struct db_param param = db_int_param(instant - YEAR_2000);
    param.type = DB_TIMESTAMPTZ;
    return param;
}

struct db_param db_id_param(struct id id)
{
    return inline_param(DB_UUID, id.bytes, ID_BYTES);
}

struct db_param db_literal_param(enum db_type type, const char *text)
{
    return (struct db_param){.type = type, .bytes = text, .is_text = true};
}

struct db_array db_array_in(GString *buffer, enum db_type element)
{
    g_string_set_size(buffer, sizeof(struct array_header));
    return (struct db_array){buffer, element, 0};
}

void db_array_add(struct db_array *array, const void *bytes, size_t size)
{
    uint32_t length = GUINT32_TO_BE(bytes == NULL ? UINT32_MAX : (uint32_t)size);
    size_t start = array->buffer->len;
    g_string_set_size(array->buffer, start + sizeof length + (bytes == NULL ? 0 : size));
    memcpy(array->buffer->str + start, &length, sizeof length);
    if (bytes != NULL)
        memcpy(array->buffer->str + start + sizeof length, bytes, size);
    array->count++;
}

void db_array_add_int(struct db_array *array, int64_t value)
{
    db_array_add(array, &(int64_t){GINT64_TO_BE(value)}, sizeof value);
}

void db_array_add_time(struct db_array *array, int64_t instant)
{
    db_array_add_int(array, instant - YEAR_2000);
}

static Oid array_type(enum db_type element)
{
    static const Oid arrays[][2] = {
        {DB_BOOL, 1000}, {DB_BYTEA, 1001}, {DB_INT4, 1007},        {DB_TEXT, 1009}, {DB_TID, 1010},
        {DB_XID, 1011},  {DB_INT8, 1016},  {DB_TIMESTAMPTZ, 1185}, {DB_UUID, 2951},
    };
    size_t i = 0;
    while (arrays[i][0] != element)
        i++;
    return arrays[i][1];
}

struct db_param db_array_param(const struct db_array *array)
{
    struct array_header header = {
        .dimensions = GUINT32_TO_BE(1),
        .has_nulls = GUINT32_TO_BE(1), /* it may have; the server finds out for itself */
        .element = GUINT32_TO_BE(array->element),
        .count = GUINT32_TO_BE(array->count),
        .lower_bound = GUINT32_TO_BE(1),
    };
    memcpy(array->buffer->str, &header, sizeof header);
    return (struct db_param){.type = array_type(array->element),
                             .bytes = array->buffer->str,
                             .length = (int)array->buffer->len};
}

static int64_t big_endian(const char *bytes, size_t size)
{
    uint64_t value = (bytes[0] & 0x80) != 0 ? UINT64_MAX : 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | (uint8_t)bytes[i];
    return (int64_t)value;
}

int64_t db_int(const PGresult *result, int row, int column)
{
    return big_endian(PQgetvalue(result, row, column), (size_t)PQgetlength(result, row, column));
}

int64_t db_time(const PGresult *result, int row, int column)
{
    return db_int(result, row, column) + YEAR_2000;
}

bool db_bool(const PGresult *result, int row, int column)
{
    return *PQgetvalue(result, row, column) != 0;
}

struct id db_id(const PGresult *result, int row, int column)
{
    return id_of(db_bytes(result, row, column));
}

const char *db_text(const PGresult *result, int row, int column)
{
    return PQgetisnull(result, row, column) ? NULL : PQgetvalue(result, row, column);
}

ProtobufCBinaryData db_bytes(const PGresult *result, int row, int column)
{
    return (ProtobufCBinaryData){(size_t)PQgetlength(result, row, column),
                                 (uint8_t *)db_text(result, row, column)};
}

enum {
    INT_ELEMENT_BYTES = sizeof(uint32_t) + sizeof(int64_t)
};

size_t db_ints_count(const PGresult *result, int row, int column)
{
    size_t size = (size_t)PQgetlength(result, row, column); /* an empty array's header is shorter */
    return size < sizeof(struct array_header)
               ? 0
               : (size - sizeof(struct array_header)) / INT_ELEMENT_BYTES;
}

int64_t db_ints_at(const PGresult *result, int row, int column, size_t index)
{
    const char *elements = PQgetvalue(result, row, column) + sizeof(struct array_header);
    return big_endian(elements + index * INT_ELEMENT_BYTES + sizeof(uint32_t), sizeof(int64_t));
}
