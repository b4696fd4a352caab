from threading import Event

import pytest
from PySide6.QtCore import QObject
from shiboken6 import delete

from backscope.gui.state.jobs import Jobs
from backscope.model.errors import BackscopeError


@pytest.fixture
def jobs(qapp):
    parent = QObject()
    jobs = Jobs(parent)
    yield jobs
    jobs.close()


@pytest.mark.parametrize(("streaming", "delivered"), [(False, [3]), (True, [1, 3])])
def test_the_newest_request_wins(jobs, qtbot, streaming, delivered):
    released, answers = Event(), []
    for number in (1, 2, 3):
        jobs.submit("key", lambda _, number=number: released.wait() and number, answers.append, streaming=streaming)
    released.set()
    qtbot.waitUntil(lambda: not jobs.is_busy())
    assert answers == delivered


def test_an_answer_for_a_deleted_owner_is_dropped(jobs, qtbot):
    owner, answers = QObject(), []
    jobs.submit("key", lambda _: 1, answers.append, owner=owner)
    delete(owner)
    qtbot.waitUntil(lambda: not jobs.is_busy())
    assert not answers


def test_bad_input_becomes_a_message(jobs, qtbot):
    def refuse(_report):
        raise BackscopeError("no such column")

    with qtbot.waitSignal(jobs.refused) as refusal:
        jobs.submit("key", refuse, print)
    assert refusal.args == ["no such column"]
