#include "base/settings.h"

#include "base/log.h"
#include "base/text.h"

#include <glib.h>

#define AS_ROW(name, fallback, least, most, meaning) \
    {"SANAD_" #name, "SANAD_" #name "_FILE", fallback, least, most, meaning},

static const struct definition {
    const char *variable, *file_variable, *fallback;
    int64_t least, most;
    const char *meaning;
} definitions[SETTING_COUNT] = {SETTING_LIST(AS_ROW)};

static struct {
    char *text;
    int64_t number;
} values[SETTING_COUNT];

static char *read_text(const struct definition *definition)
{
    const char *direct = text_or_null(g_getenv(definition->variable));
    const char *path = text_or_null(g_getenv(definition->file_variable));
    if (path == NULL)
        return g_strdup(direct != NULL ? direct : definition->fallback);
    if (direct != NULL)
        log_fatal("set a setting or its _FILE form, not both", "setting", definition->variable);

    char *contents = NULL;
    GError *error = NULL;
    if (!g_file_get_contents(path, &contents, NULL, &error))
        log_fatal("cannot read a setting", "setting", definition->file_variable, "cause",
                  error->message);
    return g_strstrip(contents);
}

void settings_load(void)
{
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        const struct definition *definition = &definitions[setting];
        g_free(values[setting].text);
        values[setting].text = read_text(definition);
        GError *error = NULL;
        if (definition->most > 0 &&
            !g_ascii_string_to_signed(values[setting].text, 10, definition->least, definition->most,
                                      &values[setting].number, &error))
            log_fatal("a setting is not valid", "setting", definition->variable, "cause",
                      error->message);
    }
}

const char *setting_text(enum setting setting)
{
    return values[setting].text;
}

const char *setting_required(enum setting setting)
{
    if (values[setting].text == NULL)
        log_fatal("a required setting is missing", "setting", definitions[setting].variable,
                  "meaning", definitions[setting].meaning);
    return values[setting].text;
}

int64_t setting_number(enum setting setting)
{
    return values[setting].number;
}

void settings_print_help(FILE *out)
{
    (void)fputs("Settings (NAME_FILE reads any of them from a file):\n", out);
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        const struct definition *definition = &definitions[setting];
        (void)fprintf(out, "  %-24s %s", definition->variable, definition->meaning);
        if (definition->fallback != NULL)
            (void)fprintf(out, " [%s]", definition->fallback);
        (void)fputc('\n', out);
    }
}
