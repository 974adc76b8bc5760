#include "api/terms.h"

#include "api/feature.h"

struct index {
    GHashTable *by_name;  /* the usual terms */
    GHashTable *by_field; /* a field's descriptor -> the term of its message alone */
};

static void add_term(struct index *index, const struct term *term)
{
    bool is_new = false;
    if (term->only_in == NULL) {
        is_new = g_hash_table_insert(index->by_name, (void *)term->name, (void *)term);
    } else {
        const void *field =
            protobuf_c_message_descriptor_get_field_by_name(term->only_in, term->name);
        is_new = field != NULL && g_hash_table_insert(index->by_field, (void *)field, (void *)term);
    }
    if (!is_new)
        g_error("the term %s is declared twice, or for a message without that field", term->name);
}

static void *make_index(G_GNUC_UNUSED void *unused)
{
    static struct index index;
    index.by_name = g_hash_table_new(g_str_hash, g_str_equal);
    index.by_field = g_hash_table_new(NULL, NULL);
    for (const struct feature *const *feature = features; *feature != NULL; feature++)
        for (const struct term *term = (*feature)->terms; term != NULL && term->name != NULL;
             term++)
            add_term(&index, term);
    return &index;
}

static const struct index *term_index(void)
{
    static GOnce index = G_ONCE_INIT;
    return g_once(&index, make_index, NULL);
}

const struct term *term_named(const char *name)
{
    return g_hash_table_lookup(term_index()->by_name, name);
}

const struct term *field_term(const ProtobufCFieldDescriptor *field)
{
    const struct term *term = g_hash_table_lookup(term_index()->by_field, field);
    term = term != NULL ? term : term_named(field->name);
    if (term == NULL)
        g_error("no feature has a term for the field %s", field->name);
    return term;
}
