"""llama.cpp in this process."""

import os

# OpenMP reads these when llama.cpp loads. Its threads otherwise spin while they wait for each other,
# and as soon as a browser wants one of two cores, replies are written ten times more slowly.
os.environ.setdefault("GOMP_SPINCOUNT", "200")
os.environ.setdefault("KMP_BLOCKTIME", "0")
