#include "documents/yaml_json.h"

#include <stdbool.h>
#include <string.h>
#include <yaml.h>

enum {
    LINE_WIDTH = 96,
    LONGEST_INLINE = 76, /* of a value that shares its key's line */
};

static int add_value(yaml_document_t *document, json_t *value);

/* Whether some reader would take it for a number, a date, a boolean or null. */
static bool needs_quotes(const char *text)
{
    static const char *const literals[] = {"true", "false", "null", "yes", "no",
                                           "on",   "off",   "y",    "n",   NULL};
    g_autofree char *lower = g_ascii_strdown(text, -1);
    return !(g_ascii_isalpha(*text) || *text == '/' || *text == '$') ||
           g_strv_contains(literals, lower);
}

static int add_scalar(yaml_document_t *document, const char *text, yaml_scalar_style_t style)
{
    return yaml_document_add_scalar(document, NULL, (const yaml_char_t *)text, -1, style);
}

static int add_text(yaml_document_t *document, const char *text)
{
    bool is_paragraph = strlen(text) > LONGEST_INLINE && strchr(text, ' ') != NULL;
    return add_scalar(document, text,
                      strchr(text, '\n') != NULL ? YAML_LITERAL_SCALAR_STYLE
                      : is_paragraph             ? YAML_FOLDED_SCALAR_STYLE
                      : needs_quotes(text)       ? YAML_SINGLE_QUOTED_SCALAR_STYLE
                                                 : YAML_PLAIN_SCALAR_STYLE);
}

static bool is_short(const json_t *value)
{
    return json_dumpb(value, NULL, 0, 0) <= LONGEST_INLINE;
}

static int add_array(yaml_document_t *document, json_t *array)
{
    int node = yaml_document_add_sequence(
        document, NULL, is_short(array) ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE);
    for (size_t i = 0; i < json_array_size(array); i++)
        yaml_document_append_sequence_item(document, node,
                                           add_value(document, json_array_get(array, i)));
    return node;
}

static bool holds_objects(json_t *object)
{
    for (void *at = json_object_iter(object); at != NULL; at = json_object_iter_next(object, at))
        if (json_is_object(json_object_iter_value(at)))
            return true;
    return false;
}

static int add_object(yaml_document_t *document, json_t *object)
{
    bool on_one_line = is_short(object) && !holds_objects(object);
    int node = yaml_document_add_mapping(
        document, NULL, on_one_line ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE);
    for (void *at = json_object_iter(object); at != NULL; at = json_object_iter_next(object, at)) {
        int key = add_text(document, json_object_iter_key(at));
        yaml_document_append_mapping_pair(document, node, key,
                                          add_value(document, json_object_iter_value(at)));
    }
    return node;
}

static int add_value(yaml_document_t *document, json_t *value)
{
    if (json_is_object(value))
        return add_object(document, value);
    if (json_is_array(value))
        return add_array(document, value);
    if (json_is_string(value))
        return add_text(document, json_string_value(value));
    char literal[32] = "";
    json_dumpb(value, literal, sizeof literal - 1, JSON_ENCODE_ANY);
    return add_scalar(document, literal, YAML_PLAIN_SCALAR_STYLE);
}

static int append(void *out, unsigned char *bytes, size_t size)
{
    g_string_append_len(out, (const char *)bytes, (gssize)size);
    return 1;
}

void json_to_yaml(json_t *value, GString *out)
{
    yaml_document_t document;
    yaml_document_initialize(&document, NULL, NULL, NULL, true, true);
    add_value(&document, value);

    yaml_emitter_t emitter;
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(&emitter, append, out);
    yaml_emitter_set_unicode(&emitter, true);
    yaml_emitter_set_width(&emitter, LINE_WIDTH);
    if (!yaml_emitter_dump(&emitter, &document)) /* which frees the document */
        g_error("libyaml cannot write: %s", emitter.problem);
    yaml_emitter_delete(&emitter);
}
