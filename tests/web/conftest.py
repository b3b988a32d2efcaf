import pytest

from tests.web.school import ANN, BANK, BO, INSTRUCTOR, School


@pytest.fixture
def bank_folder(write_bank):
    return write_bank(BANK)


@pytest.fixture
def school(db, bank_folder):
    """List `each_database` before it to run on both kinds."""
    made = School(db, bank_folder)
    with made.client:
        yield made


@pytest.fixture
def ann(school):
    return school.visitor(ANN)


@pytest.fixture
def bo(school):
    return school.visitor(BO)


@pytest.fixture
def teacher(school):
    return school.visitor(INSTRUCTOR)
