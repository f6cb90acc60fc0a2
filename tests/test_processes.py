import subprocess
import sys

KILLED_PARENT = """
import os, time
from hf_mpcn.processes import process_pool

with process_pool(1, "spawn", os.getpid, "--workers") as pool:
    print(pool.submit(os.getpid).result(), flush=True)
    time.sleep(60)
"""


def test_a_spawned_worker_ends_with_its_killed_parent():
    with subprocess.Popen([sys.executable, "-c", KILLED_PARENT], stdout=subprocess.PIPE) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        parent.kill()
        parent.communicate(timeout=30)  # a living worker would keep the pipe open
