#include "integration/test_gateway/kannel.h"

#include "support/harness.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

/* As offsets from the API's, above those of three extra services. */
enum {
    ADMIN_PORT = 16,
    BOX_PORT,
    SMSC_PORT,
    SEND_PORT
};

/* Places in a concatenation header. */
enum {
    PART_COUNT = 4,
    PART_NUMBER
};

static void end_process(void *pid)
{
    kill(GPOINTER_TO_INT(pid), SIGKILL);
    waitpid(GPOINTER_TO_INT(pid), NULL, 0);
}

static void spawn(const char *name, const char *arguments)
{
    const char *command = text("'%s/%s' %s", from_environment("SANAD_CHECKERS"), name, arguments);
    g_auto(GStrv) words = NULL;
    GPid pid = 0;
    int log =
        open(stack_path(text("log/%s.log", name)), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    bool spawned = g_shell_parse_argv(command, NULL, &words, NULL) &&
                   g_spawn_async_with_fds(NULL, words, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                                          &pid, -1, log, log, NULL);
    close(log);
    assert_that(spawned, "cannot run %s", command);
    keep(GINT_TO_POINTER(pid), end_process);
}

static const char *server_at(int offset)
{
    return text("http://127.0.0.1:%d", api_port() + offset);
}

static bool status_shows(const char *words)
{
    struct request request = {.server = server_at(ADMIN_PORT), .path = "/status.txt?password=test"};
    return strstr(ask(request)->body, words) != NULL;
}

const char *start_kannel(void)
{
    const char *path = stack_path("run/kannel.conf");
    const char *config =
        text("group = core\nadmin-port = %d\nadmin-password = test\nadmin-interface = 127.0.0.1\n"
             "smsbox-port = %d\nsmsbox-interface = 127.0.0.1\n\n"
             "group = smsc\nsmsc = fake\nsmsc-id = fake\nport = %d\nour-host = 127.0.0.1\n"
             "connect-allow-ip = 127.0.0.1\n\n"
             "group = smsbox\nbearerbox-host = 127.0.0.1\nsendsms-port = %d\n"
             "sendsms-interface = 127.0.0.1\nhttp-request-retry = 30\nhttp-queue-delay = 1\n\n"
             "group = sendsms-user\nusername = sanad\npassword = test\nmax-messages = 10\n"
             "concatenation = true\n",
             api_port() + ADMIN_PORT, api_port() + BOX_PORT, api_port() + SMSC_PORT,
             api_port() + SEND_PORT);
    assert_true(g_file_set_contents(path, config, -1, NULL));

    spawn("bearerbox", text("-v 1 '%s'", path));
    eventually(status_shows("Status: running"));
    spawn("fakesmsc", text("-H 127.0.0.1 -r %d -m 0 '1 2 text x'", api_port() + SMSC_PORT));
    spawn("smsbox", text("-v 1 '%s'", path));
    eventually(status_shows("(online") && status_shows("smsbox:"));
    return text("%s/cgi-bin/sendsms?username=sanad&password=test&from=Sanad", server_at(SEND_PORT));
}

static GBytes *decoded(char *escaped)
{
    return keep(g_uri_unescape_bytes(g_strdelimit(escaped, "+", ' '), -1, NULL, NULL),
                (GDestroyNotify)g_bytes_unref);
}

static char *from_utf16(GBytes *bytes)
{
    return keep(g_convert(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes), "UTF-8",
                          "UTF-16BE", NULL, NULL, NULL),
                g_free);
}

/* Each part is a line that ends "<FROM TO text TEXT>" or "<FROM TO udh HEADER data UTF-16>". */
char **texts_for(const char *recipient)
{
    char **lines = lines_of(log_of("fakesmsc"));
    char **texts = keep_new(char *, g_strv_length(lines) + 1);
    const char *start = text("<Sanad %s ", recipient);
    const char *joined = "";
    for (char **next = texts; *lines != NULL; lines++) {
        char *part = strstr(*lines, start);
        if (part == NULL || !g_str_has_suffix(part, ">"))
            continue;
        *strrchr(part, '>') = '\0';
        part += strlen(start);
        if (g_str_has_prefix(part, "text ")) {
            *next++ = part + strlen("text ");
            continue;
        }
        char **words = keep(g_strsplit(part, " ", 0), (GDestroyNotify)g_strfreev);
        assert_that(g_str_equal(words[0], "udh"), "fakesmsc got %s", part);
        const uint8_t *header = g_bytes_get_data(decoded(words[1]), NULL);
        joined =
            text("%s%s", header[PART_NUMBER] == 1 ? "" : joined, from_utf16(decoded(words[3])));
        if (header[PART_NUMBER] == header[PART_COUNT])
            *next++ = text("%d parts: %s", header[PART_COUNT], joined);
    }
    return texts;
}
