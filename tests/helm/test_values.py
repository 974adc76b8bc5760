"""What the chart makes of its values, before any cluster sees them."""
import json
import re
import tarfile
import unittest

import yaml

from world import CHART, DIR, ROOT, run

LEAST = ["--set", "image.repository=sanad,database.host=db.example.org,database.connections=253",
         "--set", "kafka.brokers={kafka:9093}"]


def render(*settings, release="sanad"):
    arguments = [word for setting in settings for word in ("--set", setting)]
    return [item for item in yaml.safe_load_all(run("helm", "template", release, CHART, *LEAST, *arguments))
            if item]


def find(items, kind, name):
    (found,) = [item for item in items if (item["kind"], item["metadata"]["name"]) == (kind, name)]
    return found


def container_of(items, name):
    return find(items, "Deployment", name)["spec"]["template"]["spec"]["containers"][0]


def env_of(items, name):
    return {variable["name"]: variable.get("value") for variable in container_of(items, name)["env"]}


class Values(unittest.TestCase):
    def test_it_passes_lint_and_has_the_programs_version(self):
        run("helm", "lint", "--strict", CHART, *LEAST)
        chart = yaml.safe_load((CHART / "Chart.yaml").read_text())
        self.assertEqual(run("sanad-ingress", "--version"), f"sanad-ingress {chart['appVersion']}")

    def test_by_default_everything_is_encrypted_and_no_operator_is_needed(self):
        items = render()
        self.assertEqual({item["kind"] for item in items},
                         {"CronJob", "Deployment", "Job", "NetworkPolicy", "PodDisruptionBudget", "Service"})
        env = env_of(items, "sanad-ingress")
        self.assertIn("sslmode=verify-full", env["SANAD_DATABASE_URL"])
        self.assertEqual(env["SANAD_KAFKA_CONFIG"], "security.protocol=ssl")
        self.assertIn("SANAD_TLS_CERT", env)
        self.assertNotIn("SANAD_SECRET_KEYS", env_of(items, "sanad-sms"))

    def test_bad_values_are_refused_by_name(self):
        gateway = "services.sms-gateway.enabled=true"
        for setting, words in {
            "image.repository=": "image.repository is required",
            "database.host=": "database.host is required",
            "database.host=db sslmode=disable": "host",
            "database.host=db:5432": "host",
            "image.repository=example.org/sanad:1.0": "repository",
            "database.sslMode=prefer": "sslMode",
            "database.password=x": "password",
            "kafka.brokers={kafka}": "brokers",
            "kafka.tls.enabled=false,kafka.sasl.secret=kafka": "need kafka.tls.enabled",
            r"kafka.properties.sasl\.password=x": "sasl.password",
            "settings.SANAD_SECRET_KEYS=x": "SANAD_SECRET_KEYS",
            "services.billing.settings.SANAD_WRITERS=9": "SANAD_WRITERS",
            "services.biling.replicas=1": "biling",
            "services.billing.replicas=-1": "replicas",
            "services.billing.replicas=7": "billing.replicas is 7, but kafka.partitions gives work to only 6",
            "autoscaling.enabled=true,kafka.partitions=3": "payment.maxReplicas is 4",
            "autoscaling.enabled=true,services.sms.replicas=4": "sms.maxReplicas is less than",
            "autoscaling.enabled=true,services.ingress.resources.requests=null": "resources.requests.cpu",
            "autoscaling.enabled=true,services.ingress.maxReplicas=10": "database.connections is 253",
            "writers=30": "database.connections is 253",
            "database.connections=0": "database.connections is required",
            "database.connections=128": "could open 129 connections",
            "autoscaling.enabled=true,database.connections=252": "could open 253 connections",
            "autoscaling.enabled=true,database.ca.secret=ca": "set autoscaling.databaseSslMode",
            "strimzi.enabled=true": "strimzi.cluster is required",
            "monitoring.podMonitor=true": "networkPolicy.prometheus",
            gateway: "networkPolicy.kannel",
        }.items():
            with self.subTest(setting), self.assertRaisesRegex(AssertionError, re.escape(words)):
                render(setting)
        with self.assertRaisesRegex(AssertionError, "name is too long"):
            render(release="a" * 41)

    def test_the_budget_of_connections_counts_draining_pods_and_keda(self):
        others = ("ingress", "billing", "payment", "webhook", "monitor")
        sms_alone = "".join(f"services.{name}.enabled=false," for name in others) + "autoscaling.enabled=true,database.connections="
        needed = (3 + 3) * 2 + 2 + 5  # sanad-sms, KEDA and the sanad command
        render(sms_alone + str(needed))
        with self.assertRaisesRegex(AssertionError, f"could open {needed} connections"):
            render(sms_alone + str(needed - 1))

    def test_each_programs_role_and_connections_are_the_manuals(self):
        rows = re.findall(r"^\| (`sanad-.*) \| `sanad_(\w+)` \| (`SANAD_WRITERS` \+ )?(\d+) \|$",
                          (ROOT / "docs/operating.md").read_text(), re.MULTILINE)
        manual = {name: (role, bool(writes), int(count)) for names, role, writes, count in rows
                  for name in re.findall(r"`sanad-([\w-]+)`", names)}
        facts = yaml.safe_load((CHART / "facts/programs.yaml").read_text())
        self.assertEqual({name: (fact["role"], fact.get("writes", False), fact["connections"])
                          for name, fact in facts.items()}, manual)

    def test_a_services_own_setting_wins_and_a_large_number_stays_whole(self):
        values = {"settings": {"SANAD_RATE_LIMIT": 1000000, "SANAD_LOG_LEVEL": "error"},
                  "services": {"ingress": {"settings": {"SANAD_LOG_LEVEL": "warning"}}}}
        items = list(yaml.safe_load_all(run("helm", "template", "sanad", CHART, *LEAST, "--values", "-",
                                            stdin=json.dumps(values))))
        self.assertEqual(env_of(items, "sanad-ingress")["SANAD_RATE_LIMIT"], "1000000")
        self.assertEqual(env_of(items, "sanad-ingress")["SANAD_LOG_LEVEL"], "warning")
        self.assertEqual(env_of(items, "sanad-sms")["SANAD_LOG_LEVEL"], "error")

    def test_the_ingress_can_be_held_back_from_an_upgrade(self):
        items = render("image.tag=new,services.ingress.imageTag=old")
        self.assertEqual([container_of(items, name)["image"] for name in ("sanad-ingress", "sanad-billing")],
                         ["sanad:old", "sanad:new"])

    def test_a_stopped_service_keeps_its_address_and_loses_its_scaler(self):
        items = render("autoscaling.enabled=true,services.ingress.replicas=0")
        self.assertEqual(find(items, "Deployment", "sanad-ingress")["spec"]["replicas"], 0)
        self.assertEqual({item["kind"] for item in items if item["metadata"]["name"] == "sanad-ingress"},
                         {"Deployment", "NetworkPolicy", "PodDisruptionBudget", "Service"})

    def test_the_notices_scale_the_payment_worker(self):
        items = render("autoscaling.enabled=true")
        payment, webhook = (find(items, "ScaledObject", name)["spec"]["triggers"]
                            for name in ("sanad-payment", "sanad-webhook"))
        self.assertEqual({trigger["metadata"]["topic"]: trigger["metadata"]["consumerGroup"]
                          for trigger in payment if trigger["type"] == "kafka"},
                         {"sanad.commands.payment": "sanad-payment", "sanad.provider.notices": "sanad-webhook"})
        self.assertEqual([trigger["name"] for trigger in webhook], ["events", "webhooks"])

    def test_the_operators_pod_has_the_workers_settings(self):
        job = find(render("services.billing.settings.SANAD_BATCH_SIZE=9"), "CronJob", "sanad-admin")["spec"]
        (container,) = job["jobTemplate"]["spec"]["template"]["spec"]["containers"]
        self.assertIn({"name": "SANAD_BATCH_SIZE", "value": "9"}, container["env"])

    def test_only_the_api_is_open_and_only_two_services_reach_the_internet(self):
        policies = {item["metadata"]["name"]: item["spec"] for item in render() if item["kind"] == "NetworkPolicy"}
        self.assertEqual({name: spec["ingress"] for name, spec in policies.items() if spec["ingress"]},
                         {"sanad-ingress": [{"ports": [{"port": "api"}], "from": []}]})
        self.assertEqual({name for name, spec in policies.items() if "0.0.0.0/0" in str(spec["egress"])},
                         {"sanad-payment", "sanad-webhook"})
        self.assertEqual({port["port"] for rule in policies["sanad-billing"]["egress"] for port in rule["ports"]},
                         {53, 5432, 9093})

    def test_with_three_brokers_a_command_is_on_two(self):
        items = render("strimzi.enabled=true,strimzi.cluster=main")
        config = find(items, "KafkaTopic", "sanad.commands.payment")["spec"]["config"]
        self.assertEqual((config["min.insync.replicas"], config.get("flush.messages")), ("2", None))

    def test_the_alerts_and_the_dashboard_are_the_ones_in_deploy_monitoring(self):
        alerts, dashboard = ((ROOT / "deploy/monitoring" / name).read_text() for name in ("alerts.yaml", "dashboard.json"))
        items = render("monitoring.alerts=true,monitoring.dashboard=true")
        self.assertEqual(find(items, "PrometheusRule", "sanad-alerts")["spec"], yaml.safe_load(alerts))
        self.assertEqual(find(items, "ConfigMap", "sanad-dashboard")["data"]["sanad.json"], dashboard)

        run("helm", "package", CHART, "--destination", DIR)
        with tarfile.open(next(DIR.glob("sanad-*.tgz"))) as package:
            self.assertEqual(package.extractfile("sanad/facts/alerts.yaml").read().decode(), alerts)
