#include "books/limits.h"

struct row_count *count_of(struct decision *decision, enum table counts, struct id owner_id)
{
    struct row_count *stored = books_find(decision->books, counts, key_in(decision, owner_id));
    if (stored != NULL)
        return stored;
    return books_add(decision->books, counts,
                     &(struct row_count){.station = decision->station->station, .id = owner_id});
}
