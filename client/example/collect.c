/* The smallest app: takes 100 in cash, and syncs if it can. */
#include <sanad/outbox.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc != 5) {
        fputs("Usage: collect FILE URL TOKEN SUBSCRIBER_ID\n", stderr);
        return 2;
    }
    char body[128], key[SANAD_KEY_SIZE], *report = NULL;
    snprintf(body, sizeof body, "{\"subscriber_id\":\"%s\",\"amount\":\"100\",\"method\":\"cash\"}",
             argv[4]);

    sanad_outbox *outbox = NULL;
    int failed = sanad_outbox_open(argv[1], &outbox) ||
                 sanad_outbox_save(outbox, "/v1/payments", body, key) ||
                 sanad_outbox_set_server(outbox, argv[2], argv[3], "en") ||
                 sanad_outbox_sync(outbox, 0, 0, &report);
    if (failed)
        fprintf(stderr, "%s\n", sanad_outbox_error(outbox));
    else
        printf("voucher %s\n%s\n", key, report);
    sanad_free(report);
    sanad_outbox_close(outbox);
    return failed;
}
