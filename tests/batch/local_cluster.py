"""A Ray cluster that talks to loopback alone. Run as a script, it prints its address and lasts until its input ends."""

import os
import sys

ENVIRONMENT = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # use loopback, and not the address that leads to a public host
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USE_TLS": "0",  # its certificates name that address too
    "ORT_DISABLE_TELEMETRY": "1",
}

if __name__ == "__main__":
    os.environ.update(ENVIRONMENT)
    import ray
    from ray._private.node import Node

    # Even with statistics and the dashboard off, this process asks cloud metadata addresses where it runs.
    assert hasattr(Node, "start_api_server")
    Node.start_api_server = lambda *_, **__: None
    cluster = ray.init(
        address="local",
        num_cpus=2,
        num_gpus=1,  # in Ray's books alone
        resources={"TPU": 0},  # TPUs are described by a metadata address too
        object_store_memory=100_000_000,
        include_dashboard=False,
        log_to_driver=False,
        _node_ip_address="127.0.0.1",
        _temp_dir=sys.argv[1],
    )
    print(cluster.address_info["gcs_address"], flush=True)
    sys.stdin.read()
    ray.shutdown()
