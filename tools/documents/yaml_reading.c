#include "documents/yaml_json.h"

#include <yaml.h>

struct source {
    const char *path;
    yaml_document_t document;
    GString *faults;
};

static json_t *read_node(struct source *source, int index);

/* Without quotes, whatever JSON takes for a number, a boolean or null is one. */
static json_t *read_scalar(const yaml_node_t *node)
{
    const char *text = (const char *)node->data.scalar.value;
    json_t *literal = node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE
                          ? json_loads(text, JSON_DECODE_ANY, NULL)
                          : NULL;
    return literal != NULL ? literal : json_string(text);
}

static json_t *read_sequence(struct source *source, const yaml_node_t *node)
{
    json_t *array = json_array();
    for (const yaml_node_item_t *item = node->data.sequence.items.start;
         item < node->data.sequence.items.top; item++)
        json_array_append_new(array, read_node(source, *item));
    return array;
}

static json_t *read_mapping(struct source *source, const yaml_node_t *node)
{
    json_t *object = json_object();
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = yaml_document_get_node(&source->document, pair->key);
        const char *name = (const char *)key->data.scalar.value;
        if (key->type == YAML_SCALAR_NODE && json_object_get(object, name) == NULL)
            json_object_set_new(object, name, read_node(source, pair->value));
        else
            g_string_append_printf(source->faults, "%s:%zu: the key is repeated, or is no text\n",
                                   source->path, key->start_mark.line + 1);
    }
    return object;
}

static json_t *read_node(struct source *source, int index)
{
    const yaml_node_t *node = yaml_document_get_node(&source->document, index);
    if (node == NULL) /* an empty file */
        return json_object();
    return node->type == YAML_MAPPING_NODE    ? read_mapping(source, node)
           : node->type == YAML_SEQUENCE_NODE ? read_sequence(source, node)
                                              : read_scalar(node);
}

json_t *yaml_to_json(const char *path, GString *faults)
{
    g_autofree char *text = NULL;
    size_t size = 0;
    if (!g_file_get_contents(path, &text, &size, NULL)) {
        g_string_append_printf(faults, "%s cannot be read\n", path);
        return NULL;
    }
    struct source source = {.path = path, .faults = faults};
    json_t *value = NULL;
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, size);
    if (yaml_parser_load(&parser, &source.document)) {
        value = read_node(&source, 1); /* libyaml numbers the root 1 */
        yaml_document_delete(&source.document);
    } else {
        g_string_append_printf(faults, "%s:%zu: %s\n", path, parser.problem_mark.line + 1,
                               parser.problem);
    }
    yaml_parser_delete(&parser);
    return value;
}
