#include "fuzz.h"
#include "mutation.h"

#include "base/settings.h"
#include "base/times.h"
#include "ingress/http/answers.h"

#include <stdlib.h>

void fails(const char *property, const char *file, int line)
{
    (void)fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, property);
    abort();
}

char *next_line(struct input *input)
{
    const char *end = memchr(input->bytes, '\n', input->size);
    size_t length = end != NULL ? (size_t)(end - input->bytes) : input->size;
    g_autofree char *line = g_strndup(input->bytes, length);
    input->bytes += length + (end != NULL);
    input->size -= length + (end != NULL);
    return arena_text(input->arena, line);
}

char *next_text(struct input *input)
{
    g_autofree char *valid = g_utf8_make_valid(next_line(input), -1);
    return arena_text(input->arena, valid);
}

bool is_json(const char *text)
{
    g_autoptr(json_t) json = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
    return json != NULL;
}

void check_complaint(const struct complaint *complaint)
{
    HOLDS(problem_info(complaint->problem)->status / 100 == 4);
    for (enum language language = 0; language < LANGUAGE_COUNT; language++) {
        g_autoptr(GString) document = g_string_new(NULL);
        answer_complaint(document, complaint, language);
        HOLDS(is_json(document->str));
    }
}

static void *set_up(G_GNUC_UNUSED void *unused)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    g_unsetenv("SANAD_SECRET_KEYS_FILE");
    g_setenv("SANAD_SECRET_KEYS", "MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWY=", TRUE);
    settings_load();
    return NULL;
}

/* The input's size picks the station: between them these have every kind of currency and clock. */
static struct conventions conventions_for(size_t size)
{
    static const struct {
        int currency_digits;
        const char *zone;
    } stations[] = {{2, "Asia/Aden"}, {0, "America/Santiago"}, {3, "Pacific/Apia"}, {4, "UTC"}};
    size_t which = size % G_N_ELEMENTS(stations);
    return (struct conventions){
        stations[which].currency_digits, time_zone(stations[which].zone), {{1}}};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, set_up, NULL);
    g_autoptr(Arena) arena = arena_new(4096);
    struct complaint complaint = {0};
    fuzz(&(struct input){size == 0 ? "" : (const char *)data,
                         size,
                         arena,
                         {arena, conventions_for(size), &complaint}});
    return 0;
}

/* A target may have its own. */
__attribute__((weak)) size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most,
                                                     unsigned seed)
{
    return mutate(data, size, most, seed);
}
