"""Drives localstripe and Stripe's library for tests/integration/test_providers/outsiders.c."""
import sys
import time


def serve(port):
    """localstripe's own command listens on every interface and keeps its state in /tmp."""
    from aiohttp import web
    from localstripe import resources, server

    resources.Store.dump_to_disk = lambda self: None
    web.run_app(server.app, host="127.0.0.1", port=int(port), print=None, access_log=None)


def signatures(secret, payload, *headers):
    """Prints the library's own header for the payload, then its verdict on each of ours."""
    import stripe

    now = int(time.time())
    print(f"t={now},v1={stripe.WebhookSignature._compute_signature(f'{now}.{payload}', secret)}")
    for header in headers:
        try:
            stripe.Webhook.construct_event(payload, header, secret)
            print("accepted")
        except stripe.SignatureVerificationError:
            print("refused")


{"serve": serve, "signatures": signatures}[sys.argv[1]](*sys.argv[2:])
