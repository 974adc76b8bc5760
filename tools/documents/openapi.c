#include "documents/openapi.h"

#include "documents/routes.h"
#include "documents/schemas.h"
#include "documents/yaml_json.h"

#define HEADING                                                                          \
    "# Do not edit. `cmake --build build --target documents` makes this file from the\n" \
    "# features' declarations and domain/*/openapi.yaml.\n"

static const char *const folders[] = {
    "api",
#define FEATURE(name) #name,
#include "all_features.def"
#undef FEATURE
    "sheets",
};

json_t *openapi_fragments(const char *root, GString *faults)
{
    json_t *document = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *path = g_build_filename(root, "domain", folders[i], "openapi.yaml", NULL);
        merge(document, yaml_to_json(path, faults), path, faults);
    }
    return document;
}

static bool has_component(const json_t *document, const char *pointer)
{
    g_auto(GStrv) keys = g_strsplit(pointer, "/", -1);
    const json_t *found = g_strcmp0(keys[0], "#") == 0 ? document : NULL;
    for (size_t i = 1; found != NULL && keys[i] != NULL; i++)
        found = json_object_get(found, keys[i]);
    return found != NULL;
}

static void check_references(const json_t *document, json_t *value, GString *faults)
{
    const char *pointer = member_text(value, "$ref");
    if (pointer != NULL && !has_component(document, pointer))
        add_fault(faults, "there is no %s", pointer);
    if (pointer != NULL && json_object_get(value, "properties") != NULL)
        add_fault(faults, "generators drop the properties beside %s: use allOf", pointer);
    FOR_EACH_MEMBER (at, value)
        check_references(document, json_object_iter_value(at), faults);
    for (size_t i = 0; i < json_array_size(value); i++)
        check_references(document, json_array_get(value, i), faults);
}

/* A generator makes a class and a file of each schema, and some systems ignore a name's case. */
static void check_schema_names(json_t *schemas, GString *faults)
{
    json_auto_t *seen = json_object();
    FOR_EACH_MEMBER (at, schemas) {
        const char *name = json_object_iter_key(at);
        g_autofree char *lower = g_ascii_strdown(name, -1);
        if (member_text(seen, lower) != NULL)
            add_fault(faults, "%s and %s differ only in case: rename one with x-message",
                      member_text(seen, lower), name);
        json_object_set_new(seen, lower, json_string(name));
    }
}

void openapi_complete(json_t *document, GString *faults)
{
    json_auto_t *described = json_object();
    const struct draft draft = {member_object(document, "paths"),
                                member_object(member_object(document, "components"), "schemas"),
                                described, faults};
    describe_labels(&draft);
    describe_problem_codes(&draft);
    for (unsigned kind = 0; kind < OPERATION_KINDS; kind++) {
        const struct operation *operation = operation_of_kind(kind);
        if (operation != NULL && !operation_is_internal(operation))
            describe_write(&draft, operation);
    }
    for (const struct read_route *read = read_routes(); read->path != NULL; read++)
        describe_read(&draft, read);
    finish_routes(&draft);
    check_references(document, document, faults);
    check_schema_names(draft.schemas, faults);
}

char *make_openapi(const char *root, GString *faults)
{
    json_auto_t *document = openapi_fragments(root, faults);
    if (faults->len == 0)
        openapi_complete(document, faults);
    if (faults->len > 0)
        return NULL;
    GString *text = g_string_new(HEADING);
    json_to_yaml(document, text);
    return g_string_free(text, false);
}
