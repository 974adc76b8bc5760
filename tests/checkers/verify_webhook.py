"""Exits with 0 if the Standard Webhooks reference library accepts one delivery."""
import sys

from standardwebhooks import Webhook

secret, message_id, timestamp, signature, body = sys.argv[1:]
headers = {"webhook-id": message_id, "webhook-timestamp": timestamp, "webhook-signature": signature}
Webhook(secret).verify(body, headers)
