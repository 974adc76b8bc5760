#include "outbox/handle.h"

#include "outbox/store.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void call_begin(sanad_outbox *outbox, char **json)
{
    if (json != NULL)
        *json = NULL;
    if (outbox->db == NULL) /* it never opened, and that failure stays */
        return;
    outbox->result = SANAD_OK;
    outbox->error[0] = '\0';
}

int32_t call_fail(sanad_outbox *outbox, enum sanad_result result, const char *why)
{
    if (call_is_sound(outbox)) {
        outbox->result = result;
        (void)snprintf(outbox->error, sizeof outbox->error, "%s", why);
    }
    return (int32_t)outbox->result;
}

int32_t call_answer(sanad_outbox *outbox, const json_t *document, char **json)
{
    if (call_is_sound(outbox) && json != NULL) {
        *json = json_dumps(document, JSON_COMPACT);
        if (*json == NULL)
            call_fail(outbox, SANAD_STORAGE, "out of memory");
    }
    return (int32_t)outbox->result;
}

static int64_t read_clock(const sanad_outbox *outbox, clockid_t which)
{
    if (outbox->clock != NULL)
        return outbox->clock(outbox->clock_context);
    struct timespec now;
    clock_gettime(which, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

int64_t now_ms(const sanad_outbox *outbox)
{
    return read_clock(outbox, CLOCK_REALTIME);
}

int64_t steady_ms(const sanad_outbox *outbox)
{
    return read_clock(outbox, CLOCK_MONOTONIC);
}

int32_t sanad_outbox_open(const char *file, sanad_outbox **outbox)
{
    *outbox = calloc(1, sizeof **outbox);
    if (*outbox == NULL)
        return SANAD_STORAGE;
    if (file == NULL || *file == '\0' || strcmp(file, ":memory:") == 0)
        return call_fail(*outbox, SANAD_INVALID, "an outbox needs a file");
    store_open(*outbox, file);
    return (int32_t)(*outbox)->result;
}

void sanad_outbox_close(sanad_outbox *outbox)
{
    if (outbox == NULL)
        return;
    store_close(outbox);
    free(outbox->url);
    free(outbox->token);
    free(outbox->language);
    free(outbox);
}

const char *sanad_outbox_error(const sanad_outbox *outbox)
{
    return outbox == NULL ? "out of memory" : outbox->error;
}

void sanad_free(char *json)
{
    free(json);
}

static bool is_one_word(const char *text)
{
    for (; text != NULL && *text != '\0'; text++)
        if (*text <= ' ' || *text > '~')
            return false;
    return true;
}

static void remember(sanad_outbox *outbox, char **setting, const char *text)
{
    bool given = text != NULL && *text != '\0';
    free(*setting);
    *setting = given ? strdup(text) : NULL;
    if (given && *setting == NULL)
        call_fail(outbox, SANAD_STORAGE, "out of memory");
}

int32_t sanad_outbox_set_server(sanad_outbox *outbox, const char *url, const char *token,
                                const char *language)
{
    call_begin(outbox, NULL);
    if (url == NULL || (strncmp(url, "https://", 8) != 0 && strncmp(url, "http://", 7) != 0))
        return call_fail(outbox, SANAD_INVALID, "the URL must begin with https:// or http://");
    if (!is_one_word(url) || !is_one_word(token) || !is_one_word(language))
        return call_fail(outbox, SANAD_INVALID,
                         "the URL, token and language must be ASCII without spaces");
    remember(outbox, &outbox->url, url);
    remember(outbox, &outbox->token, token);
    remember(outbox, &outbox->language, language);
    if (outbox->url != NULL && url[strlen(url) - 1] == '/')
        outbox->url[strlen(url) - 1] = '\0';
    return (int32_t)outbox->result;
}

void sanad_outbox_set_transport(sanad_outbox *outbox, sanad_transport transport, void *context)
{
    outbox->transport = transport;
    outbox->transport_context = context;
}

void sanad_outbox_set_clock(sanad_outbox *outbox, sanad_clock clock, void *context)
{
    outbox->clock = clock;
    outbox->clock_context = context;
}

void sanad_outbox_set_jitter(sanad_outbox *outbox, sanad_jitter jitter, void *context)
{
    outbox->jitter = jitter;
    outbox->jitter_context = context;
}
