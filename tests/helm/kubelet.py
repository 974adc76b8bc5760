"""Stands in for a node: runs each Pod that the real controllers make, and reports on it."""
import base64
import json
import re
import threading
import urllib.error

from container import Container
from world import DIR, PORTS, answers, request, secret

NAMESPACE = "billing"


def api(path, method="GET", body=None):
    return json.loads(request(
        f"https://127.0.0.1:{PORTS['kubernetes']}/api/v1/namespaces/{NAMESPACE}/{path}", method, body,
        {"Authorization": "Bearer " + secret("kubernetes.password"),
         "Content-Type": "application/merge-patch+json"})[1])


def read_secret(name, key):
    return base64.b64decode(api(f"secrets/{name}")["data"][key]).decode()


def environment(container):
    env = {}
    for variable in container["env"]:
        if "valueFrom" in variable:
            env[variable["name"]] = read_secret(**variable["valueFrom"]["secretKeyRef"])
        else:  # only an earlier variable can be named
            env[variable["name"]] = re.sub(r"\$\((\w+)\)", lambda named: env.get(named[1], named[0]),
                                           variable.get("value", ""))
    return env


def write_volume(directory, source):
    directory.mkdir(parents=True)
    for item in source["items"]:
        (directory / item["path"]).write_text(read_secret(source["secretName"], item["key"]))
        (directory / item["path"]).chmod(source["defaultMode"])
    return directory


class Pod(Container):
    def __init__(self, pod):
        name, spec = pod["metadata"]["name"], pod["spec"]
        (self.spec,) = spec["containers"]
        self.has_grace = spec["terminationGracePeriodSeconds"] > 1
        self.ports = {port["name"]: port["containerPort"] for port in self.spec.get("ports", [])}
        volumes = {volume["name"]: write_volume(DIR / "pods" / name / volume["name"], volume["secret"])
                   for volume in spec.get("volumes", [])}
        mounts = {mount["mountPath"]: volumes[mount["name"]] for mount in self.spec.get("volumeMounts", [])}
        super().__init__(name, self.spec["command"], environment(self.spec), self.ports.values(), mounts,
                         spec["securityContext"]["runAsUser"])

    def address(self, port_name):
        return self.addresses[self.ports[port_name]]

    def passes(self, probe):
        target = self.spec[probe]["httpGet"]
        return answers(f"http://{self.address(target['port'])}{target['path']}")

    def status(self):
        phase = {None: "Running", 0: "Succeeded"}.get(self.process.poll(), "Failed")
        ready = phase == "Running" and ("readinessProbe" not in self.spec or self.passes("readinessProbe"))
        return {"phase": phase, "conditions": [{"type": "Ready", "status": str(ready)}]}


class Kubelet(threading.Thread):
    def __init__(self):
        super().__init__(daemon=True)
        self.pods, self.ended, self.reported = {}, [], {}
        self.stopping = threading.Event()

    def run(self):
        while not self.stopping.wait(0.2):
            self.reconcile({pod["metadata"]["name"]: pod for pod in api("pods")["items"]})
        self.reconcile({})
        for pod in self.ended:
            pod.wait()

    def reconcile(self, wanted):
        for name in self.pods.keys() - wanted.keys():
            pod = self.pods.pop(name)
            pod.terminate(gently=pod.has_grace)
            self.ended.append(pod)
        for name in wanted:
            if name not in self.pods:
                self.pods[name] = Pod(wanted[name])
            self.report(name, self.pods[name].status())

    def report(self, name, status):
        try:
            if status != self.reported.get(name):
                api(f"pods/{name}/status", "PATCH", {"status": status})
                self.reported[name] = status
        except urllib.error.HTTPError as error:
            if error.code != 404:  # it has just been deleted
                raise

    def stop(self):
        self.stopping.set()
        self.join()
