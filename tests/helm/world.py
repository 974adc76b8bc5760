"""The servers that tests/helm/run has started, and what an operator does with them."""
import json
import os
import ssl
import subprocess
import time
import urllib.request
import uuid
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CHART = ROOT / "deploy/helm/sanad"
DIR = Path(os.environ["SANAD_LOCAL_DIR"])
OFFSETS = dict(postgres=1, kafka=2, kafka_sasl=9, kubernetes=12, closed=13, pods=15)
PORTS = {name: int(os.environ["SANAD_LOCAL_PORT"]) + offset for name, offset in OFFSETS.items()}
PATIENCE_S = 120

# No test may reach a real provider by mistake.
CLOSED = f"http://127.0.0.1:{PORTS['closed']}"
NO_PROVIDERS = {f"SANAD_{name}_URL": CLOSED for name in ("STRIPE", "MOMO", "MOMO_SANDBOX")}


def secret(name):
    return (DIR / "secrets" / name).read_text()


def run(*command, stdin=None, env=None):
    """Returns its output. If it fails, the AssertionError has what it said."""
    result = subprocess.run(command, input=stdin, env={**os.environ, **(env or {})}, text=True,
                            capture_output=True, timeout=2 * PATIENCE_S)
    if result.returncode != 0:
        raise AssertionError(f"{command[0]} failed: {result.stderr}{result.stdout}")
    return result.stdout.strip()


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return result


def psql(connection, statements):
    return run("psql", "-XAtq", "--set=ON_ERROR_STOP=1", connection, stdin=statements)


def superuser(database="sanad"):
    return (f"host=127.0.0.1 port={PORTS['postgres']} dbname={database} user=sanad"
            f" password={secret('owner.password')}")


def drop_database():
    psql(superuser("postgres"), r"""
        DROP DATABASE sanad WITH (FORCE);
        SELECT format('DROP ROLE %I', rolname) FROM pg_roles WHERE rolname ~ '^sanad_' \gexec""")


_tls = ssl.create_default_context(cafile=DIR / "secrets/authority.pem")
_tls.check_hostname = False  # each pod has an address of its own
_web = urllib.request.build_opener(urllib.request.ProxyHandler({}),
                                   urllib.request.HTTPSHandler(context=_tls))


def request(url, method="GET", body=None, headers=None):
    data = None if body is None else json.dumps(body).encode()
    with _web.open(urllib.request.Request(url, data, headers or {}, method=method), timeout=40) as answer:
        return answer.status, answer.read()


def answers(url):
    try:
        return request(url)[0] == 200
    except OSError:
        return False


def take_a_payment(api, owners):
    """At a station that it makes in the container `owners`. Returns the payment's id."""
    station = owners.exec("sanad", "station", "create", "--name=Noor", "--currency=YER", "--country=YE",
                          "--timezone=Asia/Aden", "--json")

    def post(path, **body):
        key = str(uuid.uuid4())
        status, _ = request(api + path, "POST", body, {
            "Authorization": "Bearer " + json.loads(station)["token"], "Idempotency-Key": key,
            "Content-Type": "application/json", "Prefer": "wait=30"})
        assert status == 201, f"{path} gave {status}"
        return key

    post("/v1/provider-accounts", provider="stripe", secret_key="sk_test_sealed")
    fatima = post("/v1/subscribers", name="Fatima", phone="0771234567", opening_balance="1000")
    return post("/v1/payments", subscriber_id=fatima, amount="400", method="cash")
