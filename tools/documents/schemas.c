#include "documents/schemas.h"

#include "documents/formats.h"

/* The message's own, unless a schema claims it with `x-message`. */
static const char *schema_name(const struct draft *draft, const ProtobufCMessageDescriptor *message)
{
    FOR_EACH_MEMBER (at, draft->schemas)
        if (g_strcmp0(member_text(json_object_iter_value(at), "x-message"), message->short_name) ==
            0)
            return json_object_iter_key(at);
    return message->short_name;
}

static json_t *field_format(const struct draft *draft, const ProtobufCFieldDescriptor *field,
                            enum message_use use)
{
    const struct term *term = field_term(field);
    json_t *format = use == AS_REQUEST
                         ? request_format(draft, term)
                         : answer_format(draft, term, field->label != PROTOBUF_C_LABEL_REQUIRED);
    if (term->type == TERM_LIST)
        json_object_set_new(format, "items",
                            describe_message(draft, field->descriptor,
                                             use == AS_REQUEST ? AS_REQUEST : AS_ANSWER_ITEM));
    return format;
}

/* What a feature's openapi.yaml says of a field is added to its format. If that has a `type` or a
 * `$ref`, it is the whole of it. */
static json_t *describe_field(const struct draft *draft, const ProtobufCFieldDescriptor *field,
                              enum message_use use, json_t *written)
{
    if (json_object_get(written, "type") != NULL || json_object_get(written, "$ref") != NULL)
        return json_incref(written);
    json_t *format = field_format(draft, field, use);
    const char *meaning = member_text(written, "description");
    const char *limits = member_text(format, "description");
    if (meaning != NULL && limits != NULL) {
        json_object_set_new(format, "description", json_sprintf("%s %s", meaning, limits));
        json_object_del(written, "description");
    }
    merge(format, json_incref(written), field->name, draft->faults);
    return format;
}

/* A request's `id` comes from its path. */
static bool is_in_body(const ProtobufCFieldDescriptor *field, enum message_use use)
{
    return use != AS_REQUEST || !g_str_equal(field->name, "id");
}

static json_t *describe_fields(const struct draft *draft, const ProtobufCMessageDescriptor *message,
                               enum message_use use, json_t *written)
{
    json_t *properties = json_object();
    if (use == AS_ANSWER)
        json_object_set_new(properties, "id", reference("schemas", "Id"));
    for (unsigned i = 0; i < message->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->fields[i];
        if (is_in_body(field, use))
            json_object_set_new(
                properties, field->name,
                describe_field(draft, field, use, json_object_get(written, field->name)));
    }
    FOR_EACH_MEMBER (at, written)
        if (json_object_get(properties, json_object_iter_key(at)) == NULL)
            add_fault(draft->faults, "%s has no field %s", message->short_name,
                      json_object_iter_key(at));
    return properties;
}

/* NULL if there are none. */
static json_t *required_fields(const ProtobufCMessageDescriptor *request)
{
    json_auto_t *names = json_array();
    for (unsigned i = 0; i < request->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &request->fields[i];
        if (field->label == PROTOBUF_C_LABEL_REQUIRED && is_in_body(field, AS_REQUEST))
            json_array_append_new(names, json_string(field->name));
    }
    return json_array_size(names) > 0 ? json_incref(names) : NULL;
}

/* Requests refuse unknown fields. Answers stay open, so that clients expect new ones. */
static json_t *object_schema(const ProtobufCMessageDescriptor *message, enum message_use use)
{
    return use == AS_REQUEST
               ? json_pack("{s:s, s:b, s:o*}", "type", "object", "additionalProperties", false,
                           "required", required_fields(message))
               : json_pack("{s:s}", "type", "object");
}

json_t *describe_message(const struct draft *draft, const ProtobufCMessageDescriptor *message,
                         enum message_use use)
{
    const char *name = schema_name(draft, message);
    json_t *schema = member_object(draft->schemas, name);
    const json_t *earlier_use = json_object_get(draft->described, name);
    if (earlier_use != NULL && json_integer_value(earlier_use) != use) {
        add_fault(draft->faults, "%s cannot describe both a request and an answer", name);
    } else if (earlier_use == NULL) {
        json_object_set_new(draft->described, name, json_integer(use));
        json_auto_t *written = json_incref(json_object_get(schema, "properties"));
        json_object_del(schema, "properties");
        merge(schema, object_schema(message, use), name, draft->faults);
        json_object_set_new(schema, "properties", describe_fields(draft, message, use, written));
    }
    return reference("schemas", name);
}

json_t *describe_page(const struct draft *draft, const char *item)
{
    g_autofree char *name = g_strconcat(item, "Page", NULL);
    json_t *items = json_pack("{s:s, s:o}", "type", "array", "items", reference("schemas", item));
    json_t *cursor = json_pack("{s:[s,s], s:s}", "type", "string", "null", "description",
                               "Null on the last page.");
    json_object_set_new(draft->schemas, name,
                        json_pack("{s:s, s:[s,s], s:{s:o, s:o}}", "type", "object", "required",
                                  "items", "next_cursor", "properties", "items", items,
                                  "next_cursor", cursor));
    return reference("schemas", name);
}

static const struct labels *label_set_named(const char *name)
{
    const struct labels *const *set = label_sets;
    while (*set != NULL && !g_str_equal((*set)->type, name))
        set++;
    return *set;
}

void describe_labels(const struct draft *draft)
{
    FOR_EACH_MEMBER (at, draft->schemas) {
        json_t *schema = json_object_iter_value(at);
        const char *name = member_text(schema, "x-labels");
        const struct labels *set = name == NULL ? NULL : label_set_named(name);
        if (set != NULL)
            merge(schema, json_pack("{s:s, s:o}", "type", "string", "enum", label_words(set)),
                  json_object_iter_key(at), draft->faults);
        else if (name != NULL)
            add_fault(draft->faults, "no labels.def has the set %s", name);
    }
}

void describe_problem_codes(const struct draft *draft)
{
    json_t *codes = json_array();
    json_t *statuses = json_object();
    for (enum problem problem = PROBLEM_NONE + 1; problem < PROBLEM_COUNT; problem++) {
        const struct problem_info *info = problem_info(problem);
        json_array_append_new(codes, json_string(info->code));
        json_object_set_new(statuses, info->code, json_integer(info->status));
    }
    merge(member_object(draft->schemas, "ProblemCode"),
          json_pack("{s:s, s:o, s:o}", "type", "string", "enum", codes, "x-statuses", statuses),
          "ProblemCode", draft->faults);
}
