"""Requests that Sanad's rules accept, so that generated ones have something real to refer to."""
import itertools
import os
import uuid

import requests

MANAGER = os.environ["SANAD_TEST_MANAGER"]
COLLECTOR = os.environ["SANAD_TEST_COLLECTOR"]
WEBHOOK_URL = os.environ["SANAD_TEST_WEBHOOK_URL"]

closes = itertools.count(1)
session = requests.Session()
session.trust_env = False

# A field's name means one thing throughout the API, so one good value serves every route.
VALUES = {
    "amount": "5", "opening_balance": "100000", "fixed_fee": "1", "minimum_balance": "1",
    "price_per_kwh": "2.5", "initial_reading": "0", "previous_reading": "0", "reading": "50",
    "final_reading": "10", "multiplier": "1", "digits": 6, "name": "علي", "reason": "A slip",
    "phone": "771234567", "payer_phone": "+256771234567", "method": "cash", "kind": "fee",
    "role": "collector", "decision": "dismiss", "outcome": "failed", "provider": "mtn_momo",
    "environment": "sandbox", "api_user": "user", "api_key": "key", "subscription_key": "key",
    "secret_key": "sk_test", "payment_method": "pm_1", "from": "2020-01-01",
    "occurred_at": "2024-01-01T10:00:00Z", "read_at": "2024-01-01", "date": "2024-01-01",
    "received_at": "2024-01-01", "effective_from": "2020-01-01", "effective_until": "2999-01-01",
    "quiet_from": "22:00", "quiet_until": "06:00", "occasion": "payment", "language": "ar",
    "text": "{name}: {amount}", "event_types": "payment.*", "from_event": 1, "through_event": 2,
    "signing_secret": "whsec_" + "c2Vj" * 8, "url": WEBHOOK_URL, "encoding": "utf-8",
    "cursor": "1000_1",
    "lines": [{"row": 2, "provider_reference": "R1", "amount": "5"}],
    "blocks": [{"up_to": "20", "price_per_kwh": "1"}, {"price_per_kwh": "2"}],
    "operations": [{"key": str(uuid.uuid4()), "path": "/v1/subscribers", "body": {"name": "Huda"}}],
    "externalId": str(uuid.uuid4()),
}
REFERS_TO = {"subscriber_id": "subscribers", "meter_id": "meters", "invoice_id": "invoices",
             "member_id": "members", "replaces": "review", "source_id": "payments"}

# The fields of a good body, beyond those that the specification requires.
ALSO_NEEDED = {
    "/v1/subscribers": "phone opening_balance",
    "/v1/tariffs": "blocks fixed_fee",
    "/v1/invoices": "price_per_kwh",
    "/v1/devices": "member_id token",
    "/v1/provider-accounts": "environment api_user api_key subscription_key",
    "/v1/provider-payments": "payer_phone",
    "/v1/provider-notices/{id}": "externalId",
    "/v1/statements": "lines",
}
SHEETS = {
    "/v1/imports/subscribers": "Account,Name,Meter,Last reading,Balance\nI1,Salem,I-1,10,500\n",
    "/v1/imports/readings": "Meter,Reading,Date\n{serial},20,2024-01-01\n",
    "/v1/statements": "Reference,Amount,Date\nR1,5,2024-01-01\n",
}
MADE_AT = {"periods": "periods/close", "provider-notices": "provider-accounts",
           "operations": "payments", "trace": "payments", "review": "payments"}


def ask(path, body=None, key=None):
    answer = session.request(
        "GET" if body is None else "POST", os.environ["SANAD_URL"] + path, json=body, timeout=90,
        headers={"Authorization": f"Bearer {MANAGER}", "Idempotency-Key": key or str(uuid.uuid4())})
    assert answer.status_code < 500, answer.text
    return answer.json()


class Samples:
    def __init__(self, specification):
        self.specification = specification

    def value(self, name):
        """None for a field that needs no help."""
        if name in REFERS_TO:
            return self.new(REFERS_TO[name])
        if name in ("serial", "token", "account_number", "provider_reference"):
            return uuid.uuid4().hex
        if name == "until":  # each close must come after the last
            return f"2021-01-01T00:00:00.{next(closes):06}Z"
        return VALUES.get(name)

    def body(self, path):
        content = self.specification["paths"][path]["post"]["requestBody"]["content"]
        name = content["application/json"]["schema"].get("$ref", "").rpartition("/")[2]
        required = self.specification["components"]["schemas"].get(name, {}).get("required", [])
        return {field: self.value(field) for field in required + ALSO_NEEDED.get(path, "").split()}

    def sheet(self, path):
        if "{serial}" not in SHEETS[path]:
            return SHEETS[path]
        self.new("tariffs")
        return SHEETS[path].format(serial=ask("/v1/meters", self.body("/v1/meters"))["serial"])

    def new(self, collection):
        """The id of a new member of the collection, or of nothing if the rules refuse one."""
        if collection == "provider-payments":
            self.new("provider-accounts")
        if collection == "webhooks":  # a station has only a few
            for webhook in ask("/v1/webhooks")["items"]:
                ask(f"/v1/webhooks/{webhook['id']}/remove", {})
        path = "/v1/" + MADE_AT.get(collection, collection)
        body = self.body(path)
        if collection == "review":
            body["amount"] = "999999999"
        key = str(uuid.uuid4())
        return ask(path, body, key).get("notice_path", key).rpartition("/")[2]
