"""Schemathesis's hooks: they lead its requests as far as the rules, and add one check.

Of each operation's requests, the first is a known good one. Of the rest, a quarter go as they were
generated, and in the others most fields are made good, so that the remaining ones meet a rule.
"""
import atexit
import collections
import json
import os
import random
import uuid

import schemathesis
import yaml
from api_samples import COLLECTOR, MANAGER, WEBHOOK_URL, Samples

with open(os.environ["SANAD_TEST_SPECIFICATION"], encoding="utf-8") as file:
    SPECIFICATION = yaml.load(file, yaml.CSafeLoader)

samples = Samples(SPECIFICATION)
chance = random.Random(os.environ["SANAD_TEST_SEED"])
answers = collections.defaultdict(collections.Counter)


def collection_of(path):
    return path.removeprefix("/v1/").partition("/{")[0]


def make_good(case):
    path = case.operation.path
    case.query = {}
    case.headers = {"Idempotency-Key": str(uuid.uuid4())}
    if case.operation.method.upper() == "GET":
        return
    is_sheet = path.startswith("/v1/imports/")
    case.media_type = "text/csv" if is_sheet else "application/json"
    case.body = samples.sheet(path) if is_sheet else samples.body(path)


def mend_most(fields):
    for name in fields if isinstance(fields, dict) else ():
        good = samples.value(name) if chance.random() < 0.8 else None
        fields[name] = fields[name] if good is None else good


def make_plausible(case):
    case.headers["Idempotency-Key"] = str(uuid.uuid4())
    mend_most(case.query)
    mend_most(case.body)
    if case.media_type == "text/csv":
        case.body = f"{samples.sheet(case.operation.path)}{case.body}"


def keep_webhooks_at_home(value):
    """A generated URL could be anyone's."""
    if isinstance(value, dict) and isinstance(value.get("url"), str):
        value["url"] = WEBHOOK_URL
    if isinstance(value, (dict, list)):
        for inner in value.values() if isinstance(value, dict) else value:
            keep_webhooks_at_home(inner)


@schemathesis.hook
def before_call(_context, case, _arguments):
    path = case.operation.path
    first = not answers[case.operation.label] and case.method == case.operation.method.upper()
    helped = first or chance.random() < 0.75
    if first:
        make_good(case)
    elif helped:
        make_plausible(case)
    if helped or path.endswith("/revoke"):  # which could otherwise learn our own device's id
        case.path_parameters = {name: samples.new(collection_of(path))
                                for name in case.path_parameters}
    keep_webhooks_at_home(case.body)
    token = MANAGER if first or chance.random() < 0.9 else COLLECTOR
    case.headers["Authorization"] = f"Bearer {token}"


@schemathesis.hook
def after_call(_context, case, response):
    if case.method == case.operation.method.upper():
        refused = "problem" in response.headers.get("content-type", [""])[0]
        answers[case.operation.label][response.json()["code"] if refused else "OK"] += 1


@atexit.register
def write_answers():
    with open(os.environ["SANAD_TEST_ANSWERS"], "w", encoding="utf-8") as file:
        json.dump(answers, file, indent=1)


def resolved(node):
    """The node, and every schema that it includes."""
    yield node
    if "$ref" in node:
        _, _, kind, name = node["$ref"].split("/")
        yield from resolved(SPECIFICATION["components"][kind][name])
    for part in node.get("allOf", []) + node.get("anyOf", []) + node.get("oneOf", []):
        yield from resolved(part)


def strays(value, schemas, place):
    """The fields of a value that its schemas, where they list any, do not name."""
    parts = [part for schema in schemas for part in resolved(schema)]
    listed = [part["properties"] for part in parts if "properties" in part]
    if isinstance(value, list):
        for item in value:
            yield from strays(item, [part["items"] for part in parts if "items" in part], place)
    elif isinstance(value, dict) and listed:
        for name, inner in value.items():
            described = [properties[name] for properties in listed if name in properties]
            yield from strays(inner, described, f"{place}.{name}") if described else [f"{place}.{name}"]


@schemathesis.check
def every_field_is_specified(_context, response, case):
    """Answers' schemas are open, so that clients expect new fields. Ours must still be in them."""
    media_type = response.headers.get("content-type", [""])[0]
    responses = SPECIFICATION["paths"][case.operation.path][case.operation.method]["responses"]
    described = list(resolved(responses.get(str(response.status_code), responses["default"])))[-1]
    if media_type.endswith("json") and media_type in described["content"]:
        found = set(strays(response.json(), [described["content"][media_type]["schema"]], ""))
        assert not found, f"not in the specification: {' '.join(sorted(found))}"
