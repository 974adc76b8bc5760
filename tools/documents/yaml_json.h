/* YAML as jansson's values, whose objects keep their keys in order. Comments are not kept. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* The caller owns the value. It is NULL, with a line in `faults`, if the file is not YAML. */
json_t *yaml_to_json(const char *path, GString *faults);

void json_to_yaml(json_t *value, GString *out);
