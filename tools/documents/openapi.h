/* proto/openapi.yaml is each folder's domain/NAME/openapi.yaml, merged, and then completed from the
 * features' declarations. docs/openapi.md says what is written and what is derived. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* The caller owns what these two return. `faults` gains a line for each thing to mend. */
json_t *openapi_fragments(const char *root, GString *faults);
/* NULL if there are faults. */
char *make_openapi(const char *root, GString *faults);

/* Adds all that is derived to the merged fragments, and checks the result. */
void openapi_complete(json_t *document, GString *faults);
