"""Set a process up for training on a CPU, and end it cleanly."""

import gc
import os
import socket

import torch

from ...readers.cpu_cores import usable_cores


def use_cores(threads: int | None = None) -> None:
    """Give torch `threads`, or this process's share of the cores, though `accelerate launch` asks for one thread."""
    asked = os.environ.get("OMP_NUM_THREADS", "1")
    share = usable_cores() // int(os.getenv("LOCAL_WORLD_SIZE", "1"))
    torch.set_num_threads(threads or (int(asked) if asked.isdigit() and int(asked) > 1 else max(1, share)))
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "6144")  # an epoch's shapes overflow the usual 1,024


def use_loopback() -> None:
    """Let processes that meet at 127.0.0.1 talk there. Gloo would look up the host's name, which need not resolve."""
    if os.environ.get("MASTER_ADDR") in ("127.0.0.1", "localhost"):
        for _, name in socket.if_nameindex():
            if name in ("lo", "lo0"):  # Linux, macOS
                os.environ.setdefault("GLOO_SOCKET_IFNAME", name)


def leave_process_group() -> None:
    """Call this when nothing refers to the Trainer any more.

    Gloo's threads need the GIL to free their last tensors. Left running, they can abort the interpreter's exit. If the
    DDP wrapper outlives the group, it waits for them with the GIL held, and can hang. So the wrapper must go first.
    """
    if torch.distributed.is_available() and torch.distributed.is_initialized():
        gc.collect()
        torch.distributed.destroy_process_group()
