from random import Random

import pytest

from benchmarks.kills import JOBS, Course


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return Course(tmp_path_factory.mktemp("kills"), students=110, handed_in=55)


@pytest.mark.parametrize("job", JOBS)
def test_a_killed_command_loses_nothing_and_is_finished_by_running_it_again(course, job):
    assert [failed for _, failed in course.kills(JOBS[job], 1, Random(job))] == [[]]
