import gc

import pytest
from filelock import FileLock

from support.site import PAGES_ALONE, build
from support.submissions import save
from tensorkata_course import language, learner
from tensorkata_course.grading.batch import grade_files
from tensorkata_course.sources.catalogue import find_lesson


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers(config):
    """One more than there are cores, since a worker often waits for a kernel or a page. Slow tests fill the cores."""
    cores = yield
    return cores if config.option.markexpr == "slow" else cores + 1


def pytest_collection_finish():
    gc.freeze()  # or every full garbage collection walks all the tests, and PyTorch


@pytest.fixture(autouse=True)
def english_outside_any_notebook(monkeypatch):
    """Whatever the machine's language, and whatever an earlier test passed to `setup`."""
    monkeypatch.setattr(language, "_of_notebook", language.ENGLISH)
    monkeypatch.setattr(learner, "_notebook", learner._Notebook())


@pytest.fixture(scope="session")
def grade_all(tmp_path_factory):
    """Grades notebooks, given by name, in one batch: starting the sandbox is most of a test's cost."""

    def grade(notebooks, lesson="03_view", **options):
        folder = tmp_path_factory.mktemp("batch")
        names = {save(notebook, folder / f"{at}.ipynb"): name for at, (name, notebook) in enumerate(notebooks.items())}
        lesson = find_lesson(lesson) if isinstance(lesson, str) else lesson
        results = {names[result.path]: result for result in grade_files(lesson, names, **{"seed": "secret"} | options)}
        assert results.keys() == notebooks.keys()
        return results

    return grade


@pytest.fixture(scope="session")
def whole_site(tmp_path_factory, worker_id):
    """Every lesson's page in every language, built once for all workers."""
    own = tmp_path_factory.getbasetemp()
    folder = own if worker_id == "master" else own.parent
    site = folder / PAGES_ALONE[1]
    with FileLock(folder / "site.lock"):
        return site if (site / ".nojekyll").exists() else build(PAGES_ALONE, folder)
