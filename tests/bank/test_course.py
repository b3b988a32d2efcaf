"""The bundled bank as a course."""

from graphlib import TopologicalSorter

import pytest

from quizzer.bank.catalogue import Bank, bundled_folder

BANK = Bank([bundled_folder()])


def test_the_fourteen_topics_can_be_learnt_in_order():
    order = list(TopologicalSorter({name: BANK.topic(name).after for name in BANK.topics}).static_order())
    assert sorted(order) == sorted(BANK.topics)
    assert len(order) == 14


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("name", BANK.topics)
def test_each_topic_has_a_revision_sheet(cli, name, language):
    shown = cli("--lang", language, "learn", name).stdout
    assert BANK.topic(name).titles[language] in shown
    assert not set("\\$") & set(shown)
