"""One release's life, in order: installed with everything switched on, upgraded and removed."""
import base64
import json
import os
import unittest

import yaml
from confluent_kafka.admin import AdminClient, ConfigResource, ConfigSource

import world
from kubelet import NAMESPACE, Kubelet, read_secret
from world import CHART, PATIENCE_S, PORTS, eventually, psql, run, secret, superuser

PROGRAMS = yaml.safe_load((CHART / "facts/programs.yaml").read_text())
ROLES = {"owner", "scaler", *(facts["role"] for facts in PROGRAMS.values())}
NEIGHBOURS = [{"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "neighbours"}}}]
VALUES = {
    "image": {"repository": "registry.example.org/sanad", "pullSecrets": ["registry"]},
    "database": {"host": "127.0.0.1", "port": PORTS["postgres"], "owner": "sanad_owner", "connections": 300,
                 "ca": {"secret": "ca"}},
    "kafka": {"brokers": [f"127.0.0.1:{PORTS['kafka']}"], "partitions": 6, "replicas": 1,
              "tls": {"ca": {"secret": "ca"},
                      "client": {"secret": "kafka-user", "certificate": "user.crt", "key": "user.key"}},
              "properties": {"broker.address.family": "v4"}},
    "api": {"service": {"annotations": {"example.org/public": "true"}}},
    "settings": world.NO_PROVIDERS,
    "services": {"sms-gateway": {"enabled": True}},
    "pods": {"annotations": {"example.org/team": "billing"}, "nodeSelector": {"kubernetes.io/os": "linux"},
             "tolerations": [{"key": "billing", "operator": "Exists"}]},
    "deployments": {"annotations": {"example.org/reload": "true"}},
    "autoscaling": {"enabled": True, "databaseSslMode": "verify-full"},
    "networkPolicy": {"prometheus": NEIGHBOURS, "kannel": NEIGHBOURS, "database": NEIGHBOURS,
                      "moreEgress": [{"to": [{"ipBlock": {"cidr": "10.1.0.0/16"}}]}]},
    "strimzi": {"enabled": True, "cluster": "main"},
    "monitoring": {"podMonitor": True, "alerts": True, "dashboard": True, "labels": {"release": "prometheus"}},
}
BY_PASSWORD = (f"kafka.brokers={{127.0.0.1:{PORTS['kafka_sasl']}}},kafka.tls.client.secret=,"
               "kafka.sasl.secret=kafka-password")


def helm(verb, *arguments):
    return run("helm", verb, "sanad", CHART, "--values", "-", *arguments, stdin=json.dumps(VALUES))


def deploy(verb, *arguments):
    helm(verb, "--wait", "--timeout", f"{PATIENCE_S}s", *arguments)


def get(kind):
    items = json.loads(run("kubectl", "get", kind, "--output", "json"))["items"]
    return {item["metadata"]["name"]: item for item in items}


def create(version, kind, name, **fields):
    run("kubectl", "create", "--filename", "-",
        stdin=json.dumps({"apiVersion": version, "kind": kind, "metadata": {"name": name}, **fields}))


def create_secret(name, data):
    create("v1", "Secret", name, stringData=data)


def accept_any(group, kind):
    """In place of its maker's definition. The server then stores this kind, and checks only its metadata."""
    plural = kind.lower() + "s"
    anything = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    create("apiextensions.k8s.io/v1", "CustomResourceDefinition", f"{plural}.{group}", spec={
        "group": group, "scope": "Namespaced", "names": {"kind": kind, "plural": plural},
        "versions": [{"name": "v1", "served": True, "storage": True, "schema": anything}]})


def prepare_as_the_manual_says():
    run("kubectl", "create", "namespace", NAMESPACE)
    run("kubectl", "label", "namespace", NAMESPACE, "pod-security.kubernetes.io/enforce=restricted")
    passwords = {role: os.urandom(8).hex() + " '$(x)" for role in ROLES}
    psql(superuser("postgres"),
         "".join(f"CREATE ROLE sanad_{role} LOGIN PASSWORD $q${word}$q$;" for role, word in passwords.items())
         + "ALTER ROLE sanad_owner CREATEROLE; CREATE DATABASE sanad OWNER sanad_owner;")
    create_secret("sanad-database", passwords)
    create_secret("sanad-keys", {"keys": base64.b64encode(os.urandom(32)).decode()})
    create_secret("sanad-api-tls", {"tls.crt": secret("server.pem"), "tls.key": secret("server.key")})
    create_secret("sanad-kannel", {"url": world.CLOSED + "/?username=sanad", "report-key": os.urandom(16).hex()})
    create_secret("ca", {"ca.crt": secret("authority.pem")})
    create_secret("kafka-user", {"user.crt": secret("client.pem"), "user.key": secret("client.key")})
    create_secret("kafka-password", {"username": "sanad", "password": "sesame"})


def triggers_of(kind):
    """Each one's metadata, with the secrets that KEDA would be given."""
    authentications = get("triggerauthentications")
    for scaled in get("scaledobjects").values():
        for trigger in scaled["spec"]["triggers"]:
            if trigger["type"] == kind:
                sources = authentications[trigger["authenticationRef"]["name"]]["spec"]["secretTargetRef"]
                yield trigger["metadata"] | {source["parameter"]: read_secret(source["name"], source["key"])
                                             for source in sources}


def kafka_as_keda(trigger):
    names = {"bootstrapServers": "bootstrap.servers", "ca": "ssl.ca.pem", "cert": "ssl.certificate.location",
             "key": "ssl.key.pem", "username": "sasl.username", "password": "sasl.password"}
    if "cert" in trigger:  # only from a file does this client send the intermediates too
        (world.DIR / "keda.pem").write_text(trigger["cert"])
        trigger = trigger | {"cert": str(world.DIR / "keda.pem")}
    protocol = {("enable", "none"): "ssl", ("enable", "plaintext"): "sasl_ssl"}[trigger["tls"], trigger["sasl"]]
    return AdminClient({"security.protocol": protocol, "sasl.mechanisms": "PLAIN", "log_level": 0,
                        **{ours: trigger[theirs] for theirs, ours in names.items() if theirs in trigger}})


class Release(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        accept_any("kafka.strimzi.io", "KafkaTopic")
        accept_any("monitoring.coreos.com", "PodMonitor")
        accept_any("monitoring.coreos.com", "PrometheusRule")
        prepare_as_the_manual_says()
        cls.addClassCleanup(world.drop_database)
        cls.node = Kubelet()
        cls.node.start()
        cls.addClassCleanup(cls.node.stop)
        deploy("install")

    def pods(self):
        """Once there is one for each program, and no other."""
        def settled():
            pods = list(self.node.pods.values())
            by_name = {pod.spec["name"]: pod for pod in pods}
            return len(pods) == len(PROGRAMS) and by_name.keys() == PROGRAMS.keys() and by_name
        return eventually(settled)

    def assert_a_payment_reaches_the_gateway(self):
        port = get("services")["sanad-ingress"]["spec"]["ports"][0]["targetPort"]
        api = "https://" + self.pods()["ingress"].address(port)
        run("kubectl", "create", "job", "sanad-admin", "--from", "cronjob/sanad-admin")
        run("kubectl", "wait", "job/sanad-admin", "--for", "jsonpath={.status.ready}=1", f"--timeout={PATIENCE_S}s")
        (admin,) = [pod for pod in list(self.node.pods.values()) if pod.spec["name"] == "admin"]
        payment = world.take_a_payment(api, admin)
        run("kubectl", "delete", "job", "sanad-admin", "--cascade=foreground")
        eventually(lambda: psql(superuser(), f"SELECT id FROM gateway_messages WHERE id LIKE '%{payment}%'"))

    def assert_kafka_triggers_name_working_groups(self):
        triggers = list(triggers_of("kafka"))
        self.assertEqual(len(triggers), 4)
        for trigger in triggers:
            (group,) = kafka_as_keda(trigger).list_groups(trigger["consumerGroup"], timeout=30)
            self.assertTrue(any(trigger["topic"].encode() + b"\0" in member.metadata + b"\0"
                                for member in group.members), trigger["topic"])

    def test_1_the_namespace_admits_only_restricted_pods_and_no_field_is_unknown(self):
        with self.assertRaisesRegex(AssertionError, 'violates PodSecurity "restricted'):
            run("kubectl", "run", "lax", "--image", "sanad", "--dry-run=server")
        run("kubectl", "apply", "--server-side", "--force-conflicts", "--dry-run=server", "--validate=strict",
            "--filename", "-", stdin=helm("template"))

    def test_2_every_program_works_under_its_own_role_over_tls(self):
        self.assert_a_payment_reaches_the_gateway()
        for name, pod in self.pods().items():
            self.assertTrue(pod.passes("livenessProbe"), name)
            self.assertTrue(pod.spec["securityContext"]["readOnlyRootFilesystem"])
        sessions = psql(superuser(), "SELECT DISTINCT application_name, usename, ssl FROM pg_stat_activity"
                                     " JOIN pg_stat_ssl USING (pid) WHERE application_name ~ '^sanad-'")
        self.assertCountEqual(sessions.split(),
                              [f"sanad-{name}|sanad_{facts['role']}|t" for name, facts in PROGRAMS.items()])

    def test_3_budgets_policies_and_the_monitor_find_their_pods(self):
        def selected(selector):
            labels = ",".join(f"{name}={value}" for name, value in selector["matchLabels"].items())
            return run("kubectl", "get", "pods", "--selector", labels, "--output", "name").split()

        eventually(lambda: [budget["status"]["currentHealthy"] for budget in get("pdb").values()]
                   == [1] * len(PROGRAMS))
        policies = get("networkpolicies")
        for name in PROGRAMS:
            (pod,) = selected(policies[f"sanad-{name}"]["spec"]["podSelector"])
            self.assertTrue(pod.startswith(f"pod/sanad-{name}-"), pod)
        monitor = get("podmonitors")["sanad-metrics"]["spec"]
        self.assertEqual(len(selected(monitor["selector"])), len(PROGRAMS))
        for pod in self.pods().values():
            _, metrics = world.request(f"http://{pod.address(monitor['podMetricsEndpoints'][0]['port'])}/metrics")
            self.assertIn(b"# TYPE sanad_", metrics)

    def test_4_each_trigger_can_be_answered_with_what_keda_is_given(self):
        self.assertLessEqual({scaled["spec"]["scaleTargetRef"]["name"] for scaled in get("scaledobjects").values()},
                             get("deployments").keys())
        self.assert_kafka_triggers_name_working_groups()
        triggers = list(triggers_of("postgresql"))
        self.assertEqual(len(triggers), 4)
        for trigger in triggers:
            connection = "host={host} port={port} dbname={dbName} user={userName} sslmode={sslmode}".format(**trigger)
            count = run("psql", "-XAt", connection, "--command", trigger["query"],
                        env={"PGPASSWORD": trigger["password"], "PGSSLROOTCERT": world.DIR / "secrets/authority.pem"})
            self.assertRegex(count, r"^\d+$")

    def test_5_strimzi_would_change_nothing_that_the_migration_made(self):
        kafka = kafka_as_keda(next(triggers_of("kafka")))
        made = {}
        for name, topic in kafka.list_topics(timeout=30).topics.items():
            if name.startswith("sanad."):
                (answer,) = kafka.describe_configs([ConfigResource("topic", name)]).values()
                self.assertEqual(len(topic.partitions), VALUES["kafka"]["partitions"])
                made[name] = {"replicas": len(topic.partitions[0].replicas),
                              "config": {key: entry.value for key, entry in answer.result().items()
                                         if entry.source == ConfigSource.DYNAMIC_TOPIC_CONFIG.value}}
        self.assertEqual({name: topic["spec"] for name, topic in get("kafkatopics").items()}, made)

    def test_6_an_upgrade_whose_migration_fails_touches_no_service(self):
        before = {name: deployment["spec"] for name, deployment in get("deployments").items()}
        with self.assertRaisesRegex(AssertionError, "pre-upgrade hooks failed"):
            helm("upgrade", "--set", "database.name=absent", "--timeout", "3s")
        self.assertEqual({name: deployment["spec"] for name, deployment in get("deployments").items()}, before)
        eventually(lambda: any("absent" in pod.log.read_text() for pod in list(self.node.pods.values())))

    def test_7_an_upgrade_replaces_each_pod_and_the_old_ones_drain(self):
        old = [pod for pod in list(self.node.pods.values()) if pod.ports]
        deploy("upgrade", "--set", BY_PASSWORD)
        self.assertEqual([pod.wait() for pod in old], [0] * len(PROGRAMS))
        self.assert_a_payment_reaches_the_gateway()
        self.assert_kafka_triggers_name_working_groups()

    def test_8_removing_it_keeps_the_topics(self):
        topics = get("kafkatopics").keys()
        run("helm", "uninstall", "sanad")
        eventually(lambda: not get("pods,deployments,services,networkpolicies,scaledobjects"))
        self.assertEqual(get("kafkatopics").keys(), topics)
