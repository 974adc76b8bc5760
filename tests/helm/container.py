"""Runs a container's command as an engine would: as process 1, with only its own environment and
files, a read-only root and no privileges. This computer's files stand in for the image."""
import itertools
import json
import os
import signal
import subprocess

from world import DIR, PATIENCE_S, PORTS

_numbers = itertools.count(2)


class Container:
    def __init__(self, name, command, env, ports=(), mounts=None, user=65532):
        """Each of `ports` that it opens to the network is opened at `self.addresses[port]` instead."""
        number = next(_numbers)
        self.addresses = {port: f"127.0.0.{number}:{PORTS['pods'] + i}" for i, port in enumerate(ports)}
        moved = {f"0.0.0.0:{port}": address for port, address in self.addresses.items()}
        env = {"PATH": os.environ["PATH"], **{key: moved.get(value, value) for key, value in env.items()}}
        assert not any("0.0.0.0" in value for value in env.values()), f"{name} has an undeclared port"

        self.sandbox = ["bwrap", "--die-with-parent", "--unshare-user", "--unshare-pid", "--as-pid-1",
                        "--uid", str(user), "--gid", str(user), "--cap-drop", "ALL", "--ro-bind", "/", "/",
                        "--chdir", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/run"]
        for target, source in (mounts or {}).items():
            self.sandbox += ["--ro-bind", source, target]
        self.sandbox += ["--remount-ro", "/run"]
        self.env = env
        self.log = DIR / "log" / f"{name}.log"
        self.start(command)

    def start(self, command):
        info, info_for_child = os.pipe()
        with self.log.open("a") as log:
            self.process = subprocess.Popen([*self.sandbox, "--info-fd", str(info_for_child), *command],
                                            env=self.env, stdout=log, stderr=log, pass_fds=[info_for_child])
        os.close(info_for_child)
        with os.fdopen(info) as report:
            self.pid = json.load(report)["child-pid"]

    def exec(self, *command):
        return subprocess.check_output([*self.sandbox, *command], env=self.env, timeout=PATIENCE_S)

    def terminate(self, gently=True):
        if self.process.poll() is None:
            os.kill(self.pid, signal.SIGTERM if gently else signal.SIGKILL)

    def wait(self):
        return self.process.wait(PATIENCE_S)
