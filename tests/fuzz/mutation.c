#include "mutation.h"

#include "api/values.h"

static const char oddities[] =
    "[null, true, 0, -1, 13, 0.001, 1e300, 9223372036854775807, -9223372036854775808, [], [0], {},"
    " [[]], [\"x\"], \"\", \" \", \"x\", \"0\", \"-1\", \"0.0001\", \"999999.999\", "
    "\"999999999.999999\","
    " \"999999999999\", \"-999999999999\", \"999999999999999999\", \"\\u200f\", \"\\u0663\","
    " \"0001-01-01\", \"9999-12-31T23:59:59-23:59\", \"00000000-0000-0000-0000-000000000000\"]";

/* A value's place in its parent. */
struct place {
    json_t *parent, *value;
    const char *name;
    size_t index;
};

static void list_places(json_t *parent, GArray *places)
{
    for (size_t i = 0; i < json_array_size(parent); i++) {
        g_array_append_vals(places, &(struct place){parent, json_array_get(parent, i), .index = i},
                            1);
        list_places(json_array_get(parent, i), places);
    }
    for (void *at = json_object_iter(parent); at != NULL; at = json_object_iter_next(parent, at)) {
        json_t *value = json_object_iter_value(at);
        g_array_append_vals(places, &(struct place){parent, value, json_object_iter_key(at), 0}, 1);
        list_places(value, places);
    }
}

static size_t below(GRand *random, size_t count)
{
    return g_rand_int(random) % count;
}

static json_t *mutated_string(const json_t *string)
{
    char text[256] = "";
    size_t length = MIN(g_strlcpy(text, json_string_value(string), sizeof text), sizeof text - 1);
    length = LLVMFuzzerMutate((uint8_t *)text, MAX(length, 1), sizeof text);
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
    return json_string(valid);
}

static void change_a_value(json_t *root, GRand *random)
{
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(struct place));
    g_autoptr(json_t) odd = json_loads(oddities, 0, NULL);
    list_places(root, places);
    struct place place = g_array_index(places, struct place, below(random, places->len));
    struct place other = g_array_index(places, struct place, below(random, places->len));
    size_t way = below(random, 5);
    json_t *value = way == 0 || way == 1 ? json_deep_copy(other.value)
                    : way == 2 && json_is_string(place.value)
                        ? mutated_string(place.value)
                        : json_incref(json_array_get(odd, below(random, json_array_size(odd))));
    if (place.name == NULL)
        (way == 0 ? json_array_insert_new : json_array_set_new)(place.parent, place.index, value);
    else
        json_object_set_new(place.parent, way == 0 && other.name != NULL ? other.name : place.name,
                            value);
}

size_t mutate(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) input = g_string_new_len((const char *)data, (gssize)size);
    const char *line = input->str + below(random, size + 1);
    while (line > input->str && line[-1] != '\n')
        line--;
    const char *start = line + strcspn(line, "{\n");
    size_t length = strcspn(start, "\n");
    g_autoptr(json_t) json = g_rand_boolean(random) ? json_loadb(start, length, 0, NULL) : NULL;
    if (json_object_size(json) == 0)
        return LLVMFuzzerMutate(data, size, most);

    change_a_value(json, random);
    g_autofree char *changed = json_dumps(json, JSON_COMPACT);
    gssize at = start - input->str;
    g_string_insert(g_string_erase(input, at, (gssize)length), at, changed);
    memcpy(data, input->str, MIN(input->len, most));
    return MIN(input->len, most);
}
