from random import Random

from tensorkata_course import explore
from tensorkata_course.skills import Problem, Skill, run

FORMAT = 1


def summed_shape(random: Random, level: int) -> Problem:
    shape = tuple(random.sample(range(2, 10), level + 1))
    axis = random.randrange(len(shape))
    start = f"x = tk.zeros{shape}"
    return Problem(
        f"{start}\nanswer = x.sum(dim={axis}).shape",
        # The answer that each misconception gives. A draw on which two answers agree is thrown away.
        mistakes={
            "keeps_the_axis": run(f"{start}\nanswer = x.sum(dim={axis}, keepdim=True).shape").answer,
            "keeps_only_the_axis": (shape[axis],),
        },
        working=["x.shape", f"x.shape[{axis}]"],
        picture=lambda: explore.broadcast(shape, (*shape[:axis], 1, *shape[axis + 1 :])),
    )


SKILLS = [
    Skill("summed_shape", summed_shape, section="opening", mistakes=["keeps_the_axis", "keeps_only_the_axis"], words=())
]
