"""The compose file, as Compose reads it: its roles, commands and settings, on the tests' own stores."""
import base64
import json
import os
import re
import unittest

import world
from container import Container
from world import DIR, PORTS, ROOT, answers, eventually, psql, run, secret, superuser

FILE = ROOT / "deploy/docker/compose.yaml"
COMPOSE = ["docker-compose", "--file", FILE, "--env-file", os.devnull, "config", "--format", "json"]
HERE = {"PGHOST": "127.0.0.1", "PGPORT": str(PORTS["postgres"]),
        "SANAD_KAFKA_BROKERS": f"127.0.0.1:{PORTS['kafka']}", **world.NO_PROVIDERS,
        "SANAD_KAFKA_CONFIG": f"""security.protocol=ssl
                                  ssl.ca.location={DIR}/secrets/authority.pem
                                  ssl.certificate.location={DIR}/secrets/client.pem
                                  ssl.key.location={DIR}/secrets/client.key"""}


class Compose(unittest.TestCase):
    def test_it_has_no_default_password(self):
        with self.assertRaisesRegex(AssertionError, "required variable"):
            run(*COMPOSE)

    def start(self, name, service):
        container = Container(f"compose-{name}", service["command"], service["environment"] | HERE,
                              [9090, *(port["target"] for port in service.get("ports", []))])
        self.addCleanup(container.wait)
        self.addCleanup(container.terminate)
        return container

    def test_its_programs_take_a_payment(self):
        env = {name: os.urandom(8).hex() for name in re.findall(r"\$\{(\w+_PASSWORD)", FILE.read_text())}
        env |= {"OWNER_PASSWORD": secret("owner.password"), "SECRET_KEYS": base64.b64encode(os.urandom(32))}
        project = json.loads(run(*COMPOSE, env=env))
        programs = {name: service for name, service in project["services"].items() if service["image"] == "sanad"}
        psql(superuser("postgres"), "CREATE DATABASE sanad;" + project["configs"]["roles"]["content"])
        self.addCleanup(world.drop_database)

        migrate = self.start("migrate", programs.pop("migrate"))
        self.assertEqual(migrate.wait(), 0)
        running = {name: self.start(name, service) for name, service in programs.items()}
        for name, container in running.items():
            check = programs[name]["healthcheck"]["test"][-1].replace("127.0.0.1:9090", container.addresses[9090])
            eventually(lambda: answers(check))
        world.take_a_payment("http://" + running["ingress"].addresses[8080], migrate)
