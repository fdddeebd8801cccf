"""Times the kernel beside ipykernel, by turns, through jupyter_client."""

import statistics
import subprocess
import time
from contextlib import contextmanager

from jupyter_client import KernelManager

LAUNCHES, CELLS, INTERRUPTS = 21, 50, 10


def finish(client, request):
    """Waits for a request's idle status and reply, and returns its last value or error."""
    outcome = None
    while True:
        message = client.get_iopub_msg(timeout=60)
        content = message["content"]
        if message["parent_header"].get("msg_id") != request:
            continue
        if content.get("execution_state") == "idle":
            break
        outcome = content.get("data", {}).get("text/plain") or content.get("ename") or outcome
    while client.get_shell_msg(timeout=60)["parent_header"]["msg_id"] != request:
        pass
    return outcome


def timed(client, code, want):
    start = time.perf_counter()
    outcome = finish(client, client.execute(code))
    assert outcome == want, (code, outcome)
    return time.perf_counter() - start


@contextmanager
def launched(name):
    """Yields a kernel that has given its first result, and the time that took."""
    manager = KernelManager(kernel_name=name)
    start = time.perf_counter()
    manager.start_kernel(stderr=subprocess.DEVNULL)
    client = manager.client()
    client.start_channels()
    try:
        # Any message shows that iopub is connected. wait_for_ready would add 200 ms of its own.
        client.kernel_info()
        client.get_iopub_msg(timeout=60)
        timed(client, "1 + 1", "2")
        yield manager, client, time.perf_counter() - start
    finally:
        client.stop_channels()
        manager.shutdown_kernel()


def main():
    launches, cells = {"bezout": [], "python3": []}, {"bezout": [], "python3": []}
    for _ in range(LAUNCHES):
        for name in launches:
            with launched(name) as (_, client, seconds):
                launches[name].append(seconds)
                cells[name] += [timed(client, f"{i} + 1", str(i + 1)) for i in range(CELLS)]
    for what, times in ("launch to first result", launches), ("trivial cell", cells):
        ours, theirs = (1000 * statistics.median(times[name]) for name in times)
        spread = f"{1000 * min(times['bezout']):.1f} to {1000 * max(times['bezout']):.1f}"
        print(f"{what}: median {ours:.1f} ms ({spread}), ipykernel {theirs:.1f} ms, ratio {ours / theirs:.2f}")

    with launched("bezout") as (manager, client, _):
        timed(client, "x := 7", None)
        for code in "for {}", "H(1e16)":
            times = []
            for i in range(INTERRUPTS):
                request = client.execute(code)
                time.sleep(0.1 + 0.15 * i)
                start = time.perf_counter()
                manager.interrupt_kernel()
                assert finish(client, request) == "interrupted"
                times.append(1000 * (time.perf_counter() - start))
                timed(client, "x", "7")
            print(f"interrupt of {code}: median {statistics.median(times):.1f} ms, worst {max(times):.1f} ms")


if __name__ == "__main__":
    main()
