"""Run students' code in processes that hold no secret and can do no harm, here or on a cluster."""

from tensorkata_grader.program import Result as Result
from tensorkata_grader.program import Results as Results
from tensorkata_grader.sandbox.cluster import Cluster as Cluster
from tensorkata_grader.sandbox.cluster import ClusterError as ClusterError
from tensorkata_grader.sandbox.job import Limits as Limits
from tensorkata_grader.sandbox.job import SandboxFailure as SandboxFailure
from tensorkata_grader.sandbox.job import Setting as Setting
from tensorkata_grader.sandbox.launch import missing_isolation as missing_isolation
from tensorkata_grader.sandbox.runner import Sandbox as Sandbox
