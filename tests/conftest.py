import os
import signal

# The tests run a process on each core, so torch's own threads would only spin against each other.
os.environ["OMP_NUM_THREADS"] = "1"

# Some tests import onnxruntime before Eights, which would turn its usage reports off.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

# A shell starts a background job with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_configure():
    """Kernels are compiled at once, or what a test runs would depend on how long the earlier ones took."""
    from eights.engine.compiling import lone

    lone.PLAIN_SECONDS = 0
