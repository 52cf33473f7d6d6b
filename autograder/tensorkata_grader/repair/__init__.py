"""Search for a change of a few lines to a learner's own code, with which every case passes."""

from tensorkata_grader.repair.repairing import Repair as Repair
from tensorkata_grader.repair.repairing import Search as Search
from tensorkata_grader.repair.repairing import find_repair as find_repair
from tensorkata_grader.repair.repairing import mended_answer as mended_answer
