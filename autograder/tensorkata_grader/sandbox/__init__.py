"""Run students' code in processes that hold no secret and can do no harm, here or on a cluster."""

from tensorkata_grader.program import Result, Results
from tensorkata_grader.sandbox.cluster import Cluster, ClusterError
from tensorkata_grader.sandbox.job import Limits, SandboxFailure, Setting
from tensorkata_grader.sandbox.launch import missing_isolation
from tensorkata_grader.sandbox.runner import Sandbox

__all__ = [
    "Cluster",
    "ClusterError",
    "Limits",
    "Result",
    "Results",
    "Sandbox",
    "SandboxFailure",
    "Setting",
    "missing_isolation",
]
