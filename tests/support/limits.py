"""Runs the command in a process that meets a full disk, or that file permissions hold back."""

import ctypes
import os
import resource
import subprocess

from tests.support.command import Outcome, spawn

PR_CAPBSET_DROP, CAP_DAC_OVERRIDE = 24, 1


def limited(*arguments, file_bytes=None, **options):
    def limit():
        if file_bytes:
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_bytes, file_bytes))
        if os.geteuid() == 0:  # root gives up writing to what is read-only
            ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE, 0, 0, 0)

    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    with spawn(*map(str, arguments), preexec_fn=limit, text=True, **options) as process:
        out, err = process.communicate(timeout=120)
    return Outcome(process.returncode, out, err)
